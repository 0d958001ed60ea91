#include "base/checks.h"

#include <algorithm>

namespace kernlet {

Error::Error(std::string_view function, std::string_view reason)
    : std::runtime_error(text(function, ": ", reason)), reason_offset_(function.size() + 2) {}

void refuse_parts(std::initializer_list<TextPart> parts) { throw Error("kernlet", join_parts(parts)); }

void run_as(std::string_view function, Callback<> body) {
  try {
    body();
  } catch (const Error& error) {
    throw Error(function, error.reason());
  }
}

void require_defined(const Tensor& tensor, const char* name) {
  require(tensor.defined(), "expected ", name, " to be a tensor, got an undefined one");
}

void require_floating(const Tensor& tensor, const char* name) {
  require_defined(tensor, name);
  require(is_floating_point(tensor.dtype()), "expected ", name, " to be float32 or float64, got ", tensor.dtype(),
          "; convert it with to('float32'), or to(kFloat32) in C++");
}

void require_same_dtype(const Tensor& tensor, const char* name, const Tensor& model, const char* model_name) {
  require_defined(tensor, name);
  require(tensor.dtype() == model.dtype(), "expected ", name, " to be ", model.dtype(), " like ", model_name, ", got ",
          tensor.dtype(), "; convert it with to('", model.dtype(), "')");
}

void require_images(const Tensor& tensor, const char* name) {
  require_floating(tensor, name);
  const Shape& shape = tensor.sizes();
  require(shape.size() == 3 || shape.size() == 4, "expected ", name, " to be [N, C, H, W] or [C, H, W], got ", shape);
  require(std::find(shape.begin() + 1, shape.end(), 0) == shape.end(), "expected the sizes of ", name,
          " after the first to be above 0, got ", shape);
}

void require_per_channel(const Tensor& values, const char* name, const Tensor& input, std::int64_t channels) {
  require_same_dtype(values, name, input, "input");
  require(values.dim() == 1 && values.numel() == channels, "expected ", name, " to be [", channels,
          "], one value for each output channel, got ", values.sizes());
}

void require_at_least(const Pair& option, const char* name, std::int64_t least) {
  require(std::min(option[0], option[1]) >= least, "expected ", name, " to be at least ", least, ", got ", option);
  require(std::max(option[0], option[1]) <= kMaxOption, "expected ", name, " to be at most ", kMaxOption, ", got ",
          option);
}

std::int64_t checked_numel(const Shape& shape, DType dtype) {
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

std::size_t checked_dim(const Shape& shape, std::int64_t dim) {
  const std::int64_t rank = std::ssize(shape);
  require(dim >= -rank && dim < rank, "shape ", shape, " has no dimension ", dim);
  return static_cast<std::size_t>(dim < 0 ? dim + rank : dim);
}

unsigned checked_dims(const Shape& shape, const Shape& dims) {
  unsigned listed = 0;
  for (const std::int64_t dim : dims) {
    const unsigned bit = shape.empty() && (dim == 0 || dim == -1) ? 1 : 1U << checked_dim(shape, dim);
    require((listed & bit) == 0, "expected each dimension at most once, got ", dims);
    listed |= bit;
  }
  return listed;
}

}  // namespace kernlet
