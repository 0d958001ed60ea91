#pragma once

#include <kernlet/ops/pool.h>

#include "base/operator.h"
#include "ops/pool/max_pool.h"

// What the pools share with their gradients.
namespace kernlet::pool {

using nn::functional::MaxUnpool2dFuncOptions;

/// Checks an adaptive pooling's arguments, and describes it.
Pooling adaptive_pooling(const Tensor& input, const OptionalPair& output_size);

inline Tensor pooled(const Tensor& input, const Pooling& pooling, DType dtype) {
  return placeholder(with_sides(input, pooling.rows.output, pooling.columns.output), dtype);
}

Tensor check_max_unpool2d(const Tensor& input, const Tensor& indices, const MaxUnpool2dFuncOptions& options);

/// Refuses an index that lies outside a plane of `unpooled`.
void require_indices_within(const Tensor& indices, const Tensor& unpooled);

/// Calls `body(pointer)` with the elements of int64 or int32 indices.
template <class Body>
void with_indices(const Tensor& indices, const Body& body) {
  if (indices.dtype() == kInt64) {
    body(elements<std::int64_t>(indices));
  } else {
    body(elements<std::int32_t>(indices));
  }
}

}  // namespace kernlet::pool
