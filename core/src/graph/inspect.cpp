#include "graph/inspect.h"

#include <chrono>

#include "graph/recording.h"

namespace kernlet::graph {
namespace {

/// Times the second run, since the first may pack a weight. The best of several would be 0 on a browser's coarse clock.
double milliseconds_of(const Node& node) {
  const auto run = [&] { run_as(node.call.op().name, [&] { node.run(); }); };
  run();
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void add_options(const Arguments& call, TypedStep& step) {
  const auto add = [&](std::string_view name, Slot slot) {
    bool has_tensors = slot.type == type_of<Tensor>;
    for_each_tensor(slot, [&](const Tensor& /*tensor*/) { has_tensors = true; });
    if (has_tensors) return;
    step.option_names.emplace_back(name);
    step.option_values.emplace_back(slot.type, slot.value);
  };
  for (std::size_t index = 0; index < call.size(); ++index) {
    const Slot slot = call[index];
    if (slot.type->kind != Type::Kind::kRecord) {
      add(call.name(index), slot);
    } else {
      Record{static_cast<const RecordType&>(*slot.type), slot.value}.for_each_field(
          [&](const Field& field) { add(field.name, field.slot); });
    }
  }
}

/// A weight itself may give up its elements again, and would change if the caller wrote to it.
Tensor copy_of_constant(const Tensor& tensor) {
  Storage& storage = *Storage::of(tensor);
  storage.restore();
  Tensor copy = tensor.clone();
  storage.shed();
  return copy;
}

}  // namespace

std::vector<TypedStep> inspect(Graph graph, const Tensors& inputs) {
  const Recorder::Swap pause(nullptr);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    require_values(inputs[index]);
    const Tensor& own = graph.inputs[index];
    Storage::allocate(own);
    std::copy_n(bytes_of(inputs[index]), own.nbytes(), bytes_of(own));
    graph.names.emplace(Storage::of(own), text("input", index));
  }
  std::vector<TypedStep> steps;
  for (const Node& node : graph.nodes) {
    TypedStep& step = steps.emplace_back();
    step.op = node.call.op().name;
    step.output = node.writes[0];
    step.name = graph.names.emplace(Storage::of(step.output), text(step.op, "#", steps.size())).first->second;
    for (const Tensor& result : node.writes) {
      Storage::allocate(result);
      // Only the first result is shown, so the others go by the step's name.
      graph.names[Storage::of(result)] = step.name;
    }
    step.ms = milliseconds_of(node);
    add_options(node.call, step);
    for (const Tensor& input : node.reads) {
      const bool is_named = !step.input_names.emplace_back(graph.names[Storage::of(input)]).empty();
      step.inputs.push_back(is_named ? input : copy_of_constant(input));
    }
  }
  return steps;
}

std::vector<Step> with_options_as_text(const std::vector<TypedStep>& steps) {
  std::vector<Step> result;
  for (const TypedStep& step : steps) {
    Step& own = result.emplace_back(Step{step.name, step.op, {}, step.inputs, step.input_names, step.output, step.ms});
    for (std::size_t index = 0; index < step.option_names.size(); ++index)
      own.options.insert(step.option_names[index], text_of(*step.option_values[index]));
  }
  return result;
}

}  // namespace kernlet::graph

std::vector<kernlet::Step> kernlet::detail::inspect(const Tensors& inputs, const Traceable& function) {
  return graph::with_options_as_text(graph::inspect(graph::trace(inputs, function), inputs));
}
