// The only ways in which C++ changes a tensor, other than through its pointer.
#include <kernlet/tensor_methods.h>

#include "base/operator.h"
#include "base/recorder.h"
#include "ops/tensor/convert.h"

namespace kernlet {

const Tensor& Tensor::copy_(const Tensor& source) const& {
  run_as("copy_", [&] {
    require_defined(*this, "the target");
    if (Recorder::active != nullptr && source.defined() && (storage_->traced || Storage::of(source)->traced)) {
      const Tensor values = source.to(dtype_);
      return Recorder::active->overwrite(*this, values.sizes() == shape_ ? values : values.expand(shape_));
    }
    require_values(*this);
    require_values(source);
    // A copy of its own, if it may overlap.
    const bool is_apart = Storage::of(source) != storage_.get() && !storage_->is_exposed();
    const Tensor values = is_apart && source.defined() && source.sizes() == shape_ ? source : source.expand(shape_);
    if (numel_ > 0) convert(bytes_of(values), values.dtype(), bytes_of(*this), dtype_, numel_);
    storage_->touch();
  });
  return *this;
}

Tensor& detail::update(Tensor& target, const Tensor& result) {
  run_as("in place", [&] {
    require(result.sizes() == target.sizes(), "expected a result of shape ", target.sizes(), ", got ", result.sizes());
    require(is_floating_point(target.dtype()) || !is_floating_point(result.dtype()), "a ", result.dtype(),
            " result does not fit a tensor of ", target.dtype());
  });
  // With no one else to see the elements, the result can simply take their place.
  if (Storage::is_shared(target) || Storage::of(target)->is_exposed() || Recorder::active != nullptr) {
    target.copy_(result);
  } else {
    target = result.to(target.dtype());
  }
  return target;
}

}  // namespace kernlet
