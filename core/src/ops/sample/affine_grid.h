#pragma once

#include <kernlet/ops/sample.h>

#include "base/operator.h"

namespace kernlet::sample {

using nn::functional::AffineGridFuncOptions;

/// grid_sample of float32 images at the grid of `theta`, which is never made. `grid` is a placeholder for it, at least
/// kernels::kFewestSamplePoints wide.
void sample_affinely(const Tensor& output, const Tensor& input, const Tensor& theta, bool align_corners,
                     const Tensor& grid, const nn::functional::GridSampleFuncOptions& options);

Tensor check_affine_grid(const Tensor& theta, const AffineGridFuncOptions& options);

}  // namespace kernlet::sample
