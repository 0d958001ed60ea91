// Part of the module that runtime/relaxed_simd.h describes.
#include "kernels/poisson_losses.h"

namespace kernlet::kernels::KERNLET_TARGET {

[[clang::export_name("losses0"), gnu::flatten]] Floats of_rates(const PoissonBlock& block) {
  return sum_losses<Form::kOrdinaryRate, Abreast<Floats>>(block, block.full);
}

[[clang::export_name("losses1"), gnu::flatten]] Floats of_log_rates(const PoissonBlock& block) {
  return sum_losses<Form::kOrdinaryLogRate, Abreast<Floats>>(block, block.full);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
