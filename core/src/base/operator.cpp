#include "base/operator.h"

#include <functional>

#include "base/recorder.h"

namespace kernlet {
namespace {

std::vector<Registration::Entry>& registry() {
  static std::vector<Registration::Entry> entries;
  return entries;
}

bool overlap(const Tensor& a, const Tensor& b) {
  if (Storage::of(a) == Storage::of(b)) return true;
  if (bytes_of(a) == nullptr || bytes_of(b) == nullptr) return false;
  return std::less()(bytes_of(a), bytes_of(b) + b.nbytes()) && std::less()(bytes_of(b), bytes_of(a) + a.nbytes());
}

/// A placeholder may have outlived its trace.
void require_all_values(const AnyOperator& op, ArgumentList arguments) {
  for (const Type* type : op.signature->parameters) {
    for_each_tensor({type, const_cast<void*>(*arguments++)}, [](const Tensor& input) {
      if (Storage::of(input)->traced != nullptr) require_values(input);
    });
  }
}

void require_out_fits(const AnyOperator& op, ArgumentList arguments, const Tensor& out, const Tensor& result) {
  require(out.dtype() == result.dtype() && out.sizes() == result.sizes(), "expected out to be ", result.dtype(), " ",
          result.sizes(), " like the result, got ", out.dtype(), " ", out.sizes());
  for (const Type* type : op.signature->parameters) {
    for_each_tensor({type, const_cast<void*>(*arguments++)}, [&](const Tensor& input) {
      require(&input == &out || !overlap(input, out), "expected out to have memory of its own, got that of an input");
    });
  }
}

}  // namespace

void AnyOperator::describe(ArgumentList arguments, void* result) const {
  signature->check(*this, arguments, result);
  const Tensor* out = signature->out(arguments);
  if (out == nullptr || !out->defined()) return;
  // Only the first tensor of a result can be given.
  for_each_tensor({signature->result, result}, [&](Tensor& tensor) {
    if (out == nullptr) return;
    require_out_fits(*this, arguments, *out, tensor);
    tensor = *std::exchange(out, nullptr);
  });
}

void AnyOperator::call(ArgumentList arguments, void* result) const {
  run_as(name, [&] {
    if (!has_run) return signature->check(*this, arguments, result);
    describe(arguments, result);
    if (Recorder::active != nullptr && Recorder::active->record(*this, arguments, result)) return;
    // The calls that it makes itself are no steps of a graph.
    const Recorder::Swap pause(nullptr);
    require_all_values(*this, arguments);
    bool has_elements = false;
    for_each_tensor({signature->result, result}, [&](const Tensor& tensor) {
      if (bytes_of(tensor) == nullptr) Storage::allocate(tensor);
      Storage::of(tensor)->touch();
      has_elements |= tensor.numel() > 0;
    });
    if (has_elements) signature->run(*this, arguments, result);
  });
}

Registration::Registration(const char* family, std::initializer_list<const AnyOperator*> operators) {
  for (const AnyOperator* op : operators) registry().push_back({family, op});
}

const std::vector<Registration::Entry>& Registration::all() { return registry(); }

Arguments::Arguments(const AnyOperator& op, ArgumentList models) : op_(&op) {
  objects_.reserve(op.signature->parameters.size());
  for (const Type* type : op.signature->parameters)
    list_.push_back(objects_.emplace_back(type, models != nullptr ? *models++ : nullptr)->value);
}

std::string_view Arguments::name(std::size_t index) const {
  std::string_view rest = op_->parameters;
  for (; index > 0; --index) rest.remove_prefix(rest.find(' ') + 1);
  return rest.substr(0, rest.find_first_of("? "));
}

bool Arguments::is_optional(std::size_t index) const {
  const std::string_view own = name(index);
  return *(own.data() + own.size()) == '?';
}

Object Arguments::call() const {
  Object result(op_->signature->result);
  op_->call(list(), result->value);
  return result;
}

}  // namespace kernlet
