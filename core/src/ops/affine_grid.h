#pragma once

#include <kernlet/affine_grid.h>

#include "runtime/call.h"

namespace kernlet::ops {

/// Checks affine_grid's arguments, and gives the shape of the grid.
Shape check_affine_grid(const runtime::Call& call, const Tensor& theta,
                        const nn::functional::AffineGridFuncOptions& options);

}  // namespace kernlet::ops
