#pragma once

#include <mutex>

#include "graph/layout.h"
#include "graph/recording.h"

namespace kernlet::graph {

/// What one compiled function keeps: a plan for each of its last sets of input shapes, and one arena for them all.
class Plans {
 public:
  /// A graph that is ready to replay.
  struct Plan {
    explicit Plan(Graph fused);

    Graph graph;
    Layout layout;
    std::vector<std::int64_t> states;
    std::uint64_t last_run = 0;
  };

  /// Null if there is none for such inputs. If a weight has changed, there is none at all.
  Plan* find(const Tensors& inputs);
  void clear();
  /// For a recording.
  const Recording::Flag& is_stale() const { return is_stale_; }
  /// Fuses the graph, and gives the one of the kMaxPlans places that it has taken.
  std::size_t add(Graph graph);
  Tensors run(Plan& plan, const Tensors& inputs);

  /// All of these, with a trace if one is needed.
  Tensors call(const Tensors& inputs, const detail::Traceable& function);

 private:
  /// Makes the graph read another plan's copy of any constant that they both have.
  void share_constants(Graph& graph) const;

  std::array<std::unique_ptr<Plan>, kMaxPlans> plans_;
  Recording::Flag is_stale_ = std::make_shared<std::atomic<bool>>(false);
  std::uint64_t runs_ = 0;
  Tensor arena_;
  std::mutex mutex_;
};

}  // namespace kernlet::graph
