#pragma once

#include "base/storage.h"

// The one matrix product.
namespace kernlet {

/// output = left right + bias, for each matrix of a batch.
struct MatrixProduct {
  /// [..., rows, depth].
  const Tensor& left;
  /// [..., depth, columns], or [columns, depth] if it is transposed. Leading dimensions broadcast to `batch`.
  const Tensor& right;
  bool is_transposed;
  /// [columns], or undefined.
  const Tensor& bias;
  Shape left_batch;
  Shape right_batch;
  Shape batch;
  std::int64_t rows;
  std::int64_t depth;
  std::int64_t columns;

  void compute(const Tensor& output) const;
};

}  // namespace kernlet
