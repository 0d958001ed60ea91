#include "call.h"

#include <cctype>
#include <set>

#include "harness.h"

namespace kernlet::fuzz {
namespace {

constexpr int kMostTries = 200;

/// Gives the result's tensors, or the letters of the refusal, which tell one check from another.
std::string check(const AnyOperator& op, ArgumentList arguments, std::optional<Tensors>& results) {
  const Object result(op.signature->result);
  try {
    run_as(op.name, [&] { op.signature->check(op, arguments, result->value); });
  } catch (const Error& error) {
    std::string letters = error.reason();
    if (letters.empty()) fail("a refusal gives no reason");
    letters.resize(std::min(letters.size(), letters.find(", got")));
    std::erase_if(letters, [](unsigned char character) { return std::isalpha(character) == 0; });
    return letters;
  }
  results = tensors_in(*result);
  return {};
}

/// Draws one argument again, in the likeness of the first tensor from `first` on that comes before it.
void redraw(Source& source, const Arguments& defaults, std::size_t first, std::size_t index, Call& call) {
  Tensor model;
  for (std::size_t other = first; other < index && !model.defined(); ++other) {
    if (const Tensors tensors = tensors_in(*call.arguments[other]); !tensors.empty()) model = tensors.front();
  }
  const bool is_left_out = defaults.is_optional(index) && source.below(3) == 0;
  call.arguments[index] = is_left_out ? Object(defaults[index].type) : source.object(defaults[index].type, model);
  call.is_moderate[index] = source.was_moderate();
}

/// Starts a call of a `*_backward` function with a tensor like its operator's result.
void fit_grad_output(Source& source, const Tensor& output, Call& call) {
  if (output.numel() > 1 << 14) return;
  const Tensor grad_output = source.tensor(output.sizes(), output.dtype());
  visit(*call.arguments[0], [&]<class T>(T&& value) {
    if constexpr (std::is_same_v<T, Tensor&> || std::is_same_v<T, TensorOrScalar&>) value = grad_output;
  });
  call.is_moderate[0] = source.was_moderate();
}

}  // namespace

Tensors tensors_in(Slot slot) {
  Tensors tensors;
  for_each_tensor(slot, [&](const Tensor& tensor) { tensors.push_back(tensor); });
  return tensors;
}

std::vector<const void*> Call::list() const {
  std::vector<const void*> addresses;
  for (const Object& argument : arguments) addresses.push_back(argument->value);
  return addresses;
}

Call draw_call(Source& source, const AnyOperator& op, const AnyOperator* forward) {
  const Arguments defaults(op);
  const std::size_t count = defaults.size(), first = forward != nullptr ? 1 : 0;
  Call best{{}, std::vector<bool>(count, true), {}};
  for (const Type* type : op.signature->parameters) best.arguments.emplace_back(type);

  // Few drawn calls are legal. A new refusal most likely comes from a later check, so the search goes on from there.
  std::set<std::string> seen;
  std::string latest;
  for (int tries = 0; tries < kMostTries && !best.results; ++tries) {
    Call call = best;
    const std::size_t from = tries == 0 || source.flag() ? first : first + source.below(count - first);
    for (std::size_t index = from; index < count; ++index) redraw(source, defaults, first, index, call);
    std::optional<Tensors> outputs;
    std::string refusal = forward != nullptr ? check(*forward, call.list().data() + 1, outputs) : "";
    if (outputs) fit_grad_output(source, outputs->front(), call);
    if (forward != nullptr && source.below(8) == 7) redraw(source, defaults, first, 0, call);
    const std::string own = check(op, call.list().data(), call.results);
    if (refusal.empty()) refusal = own;
    if (call.results || seen.insert(refusal).second || refusal == latest) {
      best = std::move(call);
      latest = refusal;
    }
  }
  return best;
}

}  // namespace kernlet::fuzz
