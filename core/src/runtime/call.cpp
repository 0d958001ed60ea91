#include "runtime/call.h"

#include <algorithm>
#include <cstring>

namespace kernlet {

Error::Error(std::string_view function, std::string_view reason)
    : std::runtime_error(runtime::text(function, ": ", reason)), reason_offset_(function.size() + 2) {}

namespace runtime {

void Call::raise(std::initializer_list<TextPart> parts) const { throw Error(function_, join_parts(parts)); }

void Call::require_defined(const Tensor& tensor, const char* name) const {
  require(tensor.defined(), "expected ", name, " to be a tensor, got an undefined one");
}

void Call::require_floating(const Tensor& tensor, const char* name) const {
  require_defined(tensor, name);
  require(tensor.dtype() == kFloat32 || tensor.dtype() == kFloat64, "expected ", name,
          " to be float32 or float64, got ", tensor.dtype(), "; convert it with to('float32'), or to(kFloat32) in C++");
}

void Call::require_same_dtype(const Tensor& tensor, const char* name, const Tensor& model,
                              const char* model_name) const {
  require_defined(tensor, name);
  require(tensor.dtype() == model.dtype(), "expected ", name, " to be ", model.dtype(), " like ", model_name, ", got ",
          tensor.dtype(), "; convert it with to('", model.dtype(), "')");
}

void Call::require_images(const Tensor& tensor, const char* name) const {
  require_floating(tensor, name);
  const Shape& shape = tensor.sizes();
  require(shape.size() == 3 || shape.size() == 4, "expected ", name, " to be [N, C, H, W] or [C, H, W], got ", shape);
  require(std::find(shape.begin() + 1, shape.end(), 0) == shape.end(), "expected ", name,
          " to have a size of 0 in its first dimension at most, got ", shape);
}

void Call::require_at_least(const Pair& option, const char* name, std::int64_t least) const {
  require(std::min(option[0], option[1]) >= least, "expected ", name, " to be at least ", least, ", got ", option);
  require(std::max(option[0], option[1]) <= kMaxOption, "expected ", name, " to be at most ", kMaxOption, ", got ",
          option);
}

std::int64_t Call::checked_numel(const Shape& shape, DType dtype) const {
  require(std::ssize(shape) <= kMaxRank, "expected at most ", kMaxRank, " dimensions, got ", shape.size());
  // An empty tensor's other sizes are bounded too, so that no product of sizes can overflow.
  constexpr std::int64_t kMaxExtent = 1LL << 40;
  std::int64_t extent = 1;
  bool is_empty = false;
  bool too_large = false;
  for (const std::int64_t size : shape) {
    require(size >= 0, "expected sizes of 0 or more, got ", shape);
    is_empty |= size == 0;
    too_large = too_large || __builtin_mul_overflow(extent, std::max<std::int64_t>(size, 1), &extent);
  }
  const std::int64_t limit = is_empty ? kMaxExtent : kMaxTensorBytes / static_cast<std::int64_t>(element_size(dtype));
  require(!too_large && extent <= limit, "a ", dtype, " tensor of shape ", shape, " is too large: the limit is ",
          kMaxTensorBytes, " bytes");
  return is_empty ? 0 : extent;
}

Tensor Call::empty(Shape shape, DType dtype) const {
  try {
    return kernlet::empty(std::move(shape), dtype);
  } catch (const Error& error) {
    refuse(error.reason());
  }
}

Tensor Call::zeros(Shape shape, DType dtype) const {
  Tensor result = empty(std::move(shape), dtype);
  std::memset(result.data_ptr(), 0, result.nbytes());
  return result;
}

}  // namespace runtime
}  // namespace kernlet
