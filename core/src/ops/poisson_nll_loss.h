#pragma once

#include "ops/read_converted.h"
#include "runtime/call.h"

namespace kernlet::ops {

/// Checks the Poisson loss's arguments, and gives the shape they broadcast to.
Shape check_poisson_nll_loss(const runtime::Call& call, const Tensor& input, const Tensor& target);

}  // namespace kernlet::ops
