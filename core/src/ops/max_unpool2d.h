#pragma once

#include <kernlet/max_unpool2d.h>

#include "runtime/call.h"

namespace kernlet::ops {

/// Checks an unpooling's arguments, its indices included, and gives the shape of its result.
Shape check_max_unpool2d(const runtime::Call& call, const Tensor& input, const Tensor& indices,
                         const nn::functional::MaxUnpool2dFuncOptions& options);

/// Calls `body(pointer)` with the elements of int64 or int32 indices.
template <class Body>
void with_indices(const Tensor& indices, const Body& body) {
  if (indices.dtype() == kInt64) {
    body(indices.data_ptr<std::int64_t>());
  } else {
    body(indices.data_ptr<std::int32_t>());
  }
}

}  // namespace kernlet::ops
