#pragma once

#include "runtime/call.h"

namespace kernlet::ops {

/// `dim` counted from the start, once `shape` is known to have it.
std::size_t check_dim(const runtime::Call& call, const Shape& shape, std::int64_t dim);

/// Requires `values` to be [channels], of the dtype of `input`.
void check_per_channel(const runtime::Call& call, const Tensor& values, const char* name, const Tensor& input,
                       std::int64_t channels);

/// The product of the sizes [first, end).
std::int64_t product(const Shape& shape, std::size_t first, std::size_t end);

}  // namespace kernlet::ops
