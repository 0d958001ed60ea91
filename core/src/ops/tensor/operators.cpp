// What every build has, since a tensor's own methods need it.
#include "base/operator.h"
#include "base/parallel.h"
#include "ops/tensor/convert.h"

namespace kernlet {
namespace {

void convert_all(const Tensor& output, const Tensor& input) {
  const auto at = [](const Tensor& tensor, std::int64_t index) {
    return bytes_of(tensor) + index * static_cast<std::int64_t>(element_size(tensor.dtype()));
  };
  parallel_blocks(input.numel(), kL2Floats / 2, 0.2, [&](std::int64_t first, std::int64_t count) {
    convert(at(input, first), input.dtype(), at(output, first), output.dtype(), count);
  });
}

Tensor check_to(const Tensor& input, AnyDType dtype) {
  require_defined(input, "input");
  return placeholder(input.sizes(), dtype);
}

void run_to(const Tensor& output, const Tensor& input, AnyDType /*dtype*/) { convert_all(output, input); }

Tensor check_clone(const Tensor& input) { return check_to(input, input.dtype()); }

constexpr Operator kTo{{"to", "input dtype", Gives::kChosen, each_element}, check_to, run_to};
constexpr Operator kClone{{"clone", "input", Gives::kSame}, check_clone, convert_all};
const Registration kRegistration("tensor", {&kTo, &kClone});

}  // namespace

Tensor Tensor::to(DType dtype) const { return defined() && dtype == dtype_ ? *this : kTo(*this, dtype); }

Tensor Tensor::clone() const { return defined() ? kClone(*this) : Tensor(); }

Tensor Tensor::scalar_as(DType dtype) const {
  run_as("item", [&] {
    require(numel_ == 1, "expected a tensor of one element, got shape ", shape_);
    require_values(*this);
  });
  return to(dtype);
}

}  // namespace kernlet
