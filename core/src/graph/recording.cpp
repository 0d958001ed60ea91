#include "graph/recording.h"

namespace kernlet::graph {

Recording::Recording(const Tensors& inputs, Flag is_stale) : is_stale_(std::move(is_stale)) {
  for (const Tensor& input : inputs) {
    require_defined(input, "each input");
    graph_.inputs.push_back(add_value(placeholder_like(input)));
  }
}

Tensors Recording::placeholders() const {
  Tensors handed_out;
  for (const Tensor& input : graph_.inputs)
    Storage::of(handed_out.emplace_back(placeholder_like(input)))->traced = Storage::share(input);
  return handed_out;
}

Tensor Recording::add_value(const Tensor& handed_out) {
  Tensor value = placeholder_like(handed_out);
  Storage::of(handed_out)->traced = Storage::share(value);
  values_.insert(Storage::of(value));
  return value;
}

Tensor Recording::value_of(const Tensor& tensor) const {
  const std::shared_ptr<Storage>& traced = Storage::of(tensor)->traced;
  if (traced == nullptr) return tensor;
  // It comes from another trace.
  if (!values_.contains(traced.get())) require_values(tensor);
  return Storage::with(tensor, traced);
}

void Recording::ask_for_reports(const Tensor& tensor) const {
  if (is_stale_ != nullptr) Storage::of(tensor)->report_to(is_stale_);
}

void Recording::watch(const Tensor& tensor) {
  ask_for_reports(tensor);
  read_.push_back(tensor);
}

void Recording::overwrite(const Tensor& target, const Tensor& values) {
  const Value before = Storage::of(value_of(target));
  const auto is_target = [&](const Tensor& input) { return Storage::of(input) == before; };
  require(values_.contains(before) && std::ranges::none_of(graph_.inputs, is_target),
          "a compiled function cannot write to an input, or write what depends on one to a constant; write "
          "`x = x + y` in place of `x += y`");
  const bool recorded = std::exchange(records_constants_, true);
  const Tensor own = Storage::of(values)->traced != nullptr ? values : values.clone();
  records_constants_ = recorded;
  Storage::of(target)->traced = Storage::share(value_of(own));
}

void Recording::label(const Tensor& tensor, const std::string& name) {
  if (const auto& traced = Storage::of(tensor)->traced) graph_.names.emplace(traced.get(), name);
}

bool Recording::record(const AnyOperator& op, ArgumentList arguments, void* result) {
  const Tensor* out = op.signature->out(arguments);
  require(out == nullptr || !out->defined(), "expected no out inside a compiled function, which plans its own memory");
  Arguments call(op, arguments);
  bool varies = op.is_random || records_constants_;
  Tensors reads;
  for (std::size_t index = 0; index < call.size(); ++index) {
    for_each_tensor(call[index], [&](Tensor& tensor) {
      // The user can write through a pointer at any time, so such a tensor is read at each replay.
      varies |= Storage::of(tensor)->traced != nullptr || Storage::of(tensor)->is_exposed();
      ask_for_reports(tensor);
      reads.push_back(tensor = value_of(tensor));
    });
  }
  if (!varies) return false;

  for (const Tensor& tensor : reads) {
    if (!values_.contains(Storage::of(tensor))) constants_.emplace(Storage::of(tensor), Storage::of(tensor)->changes());
  }
  Object own_result(op.signature->result, result);
  Tensors writes;
  for_each_tensor(*own_result, [&](Tensor& tensor) { writes.push_back(tensor = add_value(tensor)); });
  if (!writes.empty())
    graph_.nodes.push_back({std::move(call), std::move(own_result), std::move(reads), std::move(writes)});
  return true;
}

Graph Recording::finish(const Tensors& outputs) {
  std::set<Value> taken;
  for (const Tensor& input : graph_.inputs) taken.insert(Storage::of(input));
  records_constants_ = true;
  for (const Tensor& output : outputs) {
    require_defined(output, "each result");
    const Tensor value = value_of(output);
    // Each result needs elements of its own.
    const bool is_own = values_.contains(Storage::of(value)) && taken.insert(Storage::of(value)).second;
    graph_.outputs.push_back(is_own ? value : value_of(output.clone()));
  }
  for (const auto& [constant, changes] : constants_) {
    require(constant->changes() == changes,
            "the function wrote to a tensor that an earlier call of it reads, which a replay could not repeat");
  }
  for (const Tensor& tensor : read_) {
    // Nothing reports a write through a pointer.
    if (Storage::of(tensor)->is_exposed()) watch([tensor] { return state_of({bytes_of(tensor), tensor.nbytes()}); });
  }
  return std::move(graph_);
}

Graph trace(const Tensors& inputs, const detail::Traceable& function, Recording::Flag is_stale) {
  Recording recording(inputs, std::move(is_stale));
  const Tensors outputs = function(recording.placeholders());
  return compute_as("compile", [&] { return recording.finish(outputs); });
}

}  // namespace kernlet::graph
