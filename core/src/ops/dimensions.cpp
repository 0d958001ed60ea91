#include "ops/dimensions.h"

namespace kernlet::ops {

using runtime::Call;

std::size_t check_dim(const Call& call, const Shape& shape, std::int64_t dim) {
  const std::int64_t rank = std::ssize(shape);
  call.require(dim >= -rank && dim < rank, "shape ", shape, " has no dimension ", dim);
  return static_cast<std::size_t>(dim < 0 ? dim + rank : dim);
}

std::int64_t product(const Shape& shape, std::size_t first, std::size_t end) {
  std::int64_t result = 1;
  for (; first < end; ++first) result *= shape[first];
  return result;
}

void check_per_channel(const Call& call, const Tensor& values, const char* name, const Tensor& input,
                       std::int64_t channels) {
  call.require_same_dtype(values, name, input, "input");
  call.require(values.dim() == 1 && values.numel() == channels, "expected ", name, " to be [", channels,
               "], one value for each output channel, got ", values.sizes());
}

}  // namespace kernlet::ops
