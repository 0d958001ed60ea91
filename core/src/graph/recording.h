#pragma once

#include <set>

#include "base/recorder.h"
#include "graph/graph.h"

namespace kernlet::graph {

/// Makes a graph of the calls that this thread makes while it lives. What depends on no input runs at once.
class Recording final : public Recorder {
 public:
  using Flag = std::shared_ptr<std::atomic<bool>>;

  /// `is_stale` is set when a tensor that the graph has read changes. It may be null.
  Recording(const Tensors& inputs, Flag is_stale);

  /// What the traced function is to be given.
  Tensors placeholders() const;
  Graph finish(const Tensors& outputs);

  bool record(const AnyOperator& op, ArgumentList arguments, void* result) override;
  void watch(const Tensor& tensor) override;
  void watch(std::function<std::int64_t()> state) override { graph_.states.push_back(std::move(state)); }
  void overwrite(const Tensor& target, const Tensor& values) override;
  void label(const Tensor& tensor, const std::string& name) override;

 private:
  /// A new value of the graph. The function gets a placeholder of its own for it, so that no pointer of a replay's
  /// can reach the function's variables, and so that they can tell whether they share a tensor with each other.
  Tensor add_value(const Tensor& handed_out);
  /// The value that a placeholder stands for, or a constant as it is.
  Tensor value_of(const Tensor& tensor) const;
  void ask_for_reports(const Tensor& tensor) const;

  Graph graph_;
  Flag is_stale_;
  std::set<Value> values_;
  /// Those that nodes read, and how often each had changed by then.
  std::map<Value, std::uint32_t> constants_;
  /// Those whose values the function has read itself.
  Tensors read_;
  bool records_constants_ = false;
  Swap swap_{this};
};

/// Gives the graph of `function` for inputs like these.
Graph trace(const Tensors& inputs, const detail::Traceable& function, Recording::Flag is_stale = nullptr);

}  // namespace kernlet::graph
