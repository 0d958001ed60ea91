#pragma once

#include <kernlet/ordered_dict.h>
#include <kernlet/tensor.h>

#include <functional>

namespace kernlet {

/// How many sets of input shapes a compiled function or a model keeps a plan for. The one used longest ago makes way.
inline constexpr std::size_t kMaxPlans = 8;

/// One call of an operator, as `inspect` has run it.
struct Step {
  std::string name;
  /// The operator's name, such as "conv2d".
  std::string op;
  /// The arguments that are not tensors, as text.
  OrderedDict<std::string, std::string> options;
  /// In the order of the arguments, with any bias last. Each name is a step's or an input's, or empty for a constant.
  std::vector<Tensor> inputs;
  std::vector<std::string> input_names;
  Tensor output;
  double ms = 0;
};

namespace graph {
class Plans;
}

namespace detail {

using Tensors = std::vector<Tensor>;
using Traceable = std::function<Tensors(const Tensors&)>;

std::shared_ptr<graph::Plans> new_plans();
Tensors run_compiled(graph::Plans& plans, const Tensors& inputs, const Traceable& function);
std::vector<Step> inspect(const Tensors& inputs, const Traceable& function);

}  // namespace detail

/// What `compile` gives. Copies share their plans, and calls from several threads take turns.
template <class Function>
class Compiled {
 public:
  explicit Compiled(Function function) : function_(std::move(function)) {}

  /// Gives what the function gives: a tensor, or a vector, a tuple or a pair of them.
  template <std::same_as<Tensor>... Inputs>
  auto operator()(const Inputs&... inputs) const {
    using Result = std::remove_cvref_t<std::invoke_result_t<Function&, const Inputs&...>>;
    detail::Tensors outputs =
        detail::run_compiled(*plans_, {inputs...}, traceable(std::index_sequence_for<Inputs...>()));
    if constexpr (std::same_as<Result, Tensor>) {
      return outputs[0];
    } else if constexpr (std::same_as<Result, detail::Tensors>) {
      return outputs;
    } else {
      return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return Result{outputs[Index]...};
      }(std::make_index_sequence<std::tuple_size_v<Result>>());
    }
  }

  /// Runs unfused, and gives each step that depends on an input.
  template <std::same_as<Tensor>... Inputs>
  std::vector<Step> inspect(const Inputs&... inputs) const {
    return detail::inspect({inputs...}, traceable(std::index_sequence_for<Inputs...>()));
  }

  /// Frees the plans and their memory. The next call traces again.
  void dispose() { plans_ = detail::new_plans(); }

 private:
  template <std::size_t... Index>
  detail::Traceable traceable(std::index_sequence<Index...> /*indices*/) const {
    return [this]([[maybe_unused]] const detail::Tensors& inputs) -> detail::Tensors {
      auto result = function_(inputs[Index]...);
      if constexpr (requires { std::tuple_size<decltype(result)>::value; }) {
        return std::apply([](const auto&... tensors) { return detail::Tensors{tensors...}; }, result);
      } else {
        return {result};
      }
    };
  }

  mutable Function function_;
  std::shared_ptr<graph::Plans> plans_ = detail::new_plans();
};

/// Records the calls that `function` makes for each set of input shapes, and replays them fused, in memory that is
/// planned once. It notices a weight that changes. The function takes tensors, and may not read their values.
template <class Function>
Compiled<Function> compile(Function function) {
  return Compiled<Function>(std::move(function));
}

}  // namespace kernlet
