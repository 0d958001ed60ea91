#pragma once

#include <kernlet/ops/loss.h>

#include "base/operator.h"

namespace kernlet::loss {

using nn::functional::PoissonNLLLossFuncOptions;

Tensor check_poisson_nll_loss(const Tensor& input, const Tensor& target, const PoissonNLLLossFuncOptions& options);

}  // namespace kernlet::loss
