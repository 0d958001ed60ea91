#pragma once

#include <kernlet/tensor.h>

#include "ops/pool/windows.h"

namespace kernlet::pool {

struct Pooling {
  PoolAxis rows;
  PoolAxis columns;

  std::int64_t input_plane() const { return rows.input * columns.input; }
  std::int64_t output_plane() const { return rows.output * columns.output; }
};

/// Fills `values`, and `indices` if it is defined, for every plane of `input`.
void max_pool(const Pooling& pooling, const Tensor& input, const Tensor& values, const Tensor& indices);

}  // namespace kernlet::pool
