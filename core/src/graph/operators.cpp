// compile() for JavaScript, which calls the traced function itself, between `begin_trace` and one of the ends.
#include "graph/handles.h"
#include "graph/inspect.h"
#include "graph/plans.h"

namespace kernlet::graph {
namespace {

Handles<Plans> compiled;
std::optional<Recording> recording;

std::int64_t new_plans() { return compiled.add(detail::new_plans()); }

Nothing free_plans(std::int64_t handle) {
  compiled.remove(handle);
  return {};
}

/// Nothing if a trace is needed first.
std::optional<Tensors> replay(std::int64_t handle, const Tensors& inputs) {
  Plans& plans = compiled[handle];
  Plans::Plan* const plan = plans.find(inputs);
  if (plan == nullptr) return {};
  return plans.run(*plan, inputs);
}

/// It `forgets` every plan if JavaScript has found one stale.
Tensors begin_trace(std::int64_t handle, const Tensors& inputs, bool forgets) {
  require(!recording, "another function is being traced");
  Plans& plans = compiled[handle];
  if (forgets || *plans.is_stale()) plans.clear();
  return recording.emplace(inputs, plans.is_stale()).placeholders();
}

Nothing stop_trace() {
  recording.reset();
  return {};
}

Graph finish(const Tensors& outputs) {
  require(recording.has_value(), "no function is being traced");
  Graph graph = recording->finish(outputs);
  stop_trace();
  return graph;
}

std::int64_t add_plan(std::int64_t handle, const Tensors& outputs) {
  return static_cast<std::int64_t>(compiled[handle].add(finish(outputs)));
}

std::vector<TypedStep> inspect_trace(const Tensors& outputs, const Tensors& inputs) {
  return inspect(finish(outputs), inputs);
}

Nothing label(const Tensors& tensors, const std::string& name) {
  for (const Tensor& tensor : tensors) {
    if (recording && !name.empty()) recording->label(tensor, name);
  }
  return {};
}

constexpr Operator kNewPlans{{"new_plans", "", Gives::kOther}, new_plans};
constexpr Operator kFreePlans{{"free_plans", "handle", Gives::kOther}, free_plans};
constexpr Operator kReplay{{"replay", "handle inputs", Gives::kOther}, replay};
constexpr Operator kBeginTrace{{"begin_trace", "handle inputs forgets", Gives::kOther}, begin_trace};
constexpr Operator kStopTrace{{"stop_trace", "", Gives::kOther}, stop_trace};
constexpr Operator kAddPlan{{"add_plan", "handle outputs", Gives::kOther}, add_plan};
constexpr Operator kInspectTrace{{"inspect_trace", "outputs inputs", Gives::kOther}, inspect_trace};
constexpr Operator kLabel{{"label", "tensors name", Gives::kOther}, label};
const Registration kRegistration("graph", {&kNewPlans, &kFreePlans, &kReplay, &kBeginTrace, &kStopTrace, &kAddPlan,
                                           &kInspectTrace, &kLabel});

}  // namespace
}  // namespace kernlet::graph
