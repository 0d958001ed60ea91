// Part of the module that runtime/relaxed_simd.h describes.
#include "kernels/poisson_losses.h"

namespace kernlet::kernels::KERNLET_TARGET {

[[clang::export_name("losses0"), gnu::flatten]] Floats of_rates(const float* input, const float* target, float* losses,
                                                                ptrdiff_t count, float eps) {
  return sum_losses<Form::kOrdinaryRate, false>(input, target, losses, count, eps);
}

[[clang::export_name("losses1"), gnu::flatten]] Floats of_rates_in_full(const float* input, const float* target,
                                                                        float* losses, ptrdiff_t count, float eps) {
  return sum_losses<Form::kOrdinaryRate, true>(input, target, losses, count, eps);
}

[[clang::export_name("losses2"), gnu::flatten]] Floats of_log_rates(const float* input, const float* target,
                                                                    float* losses, ptrdiff_t count, float eps) {
  return sum_losses<Form::kOrdinaryLogRate, false>(input, target, losses, count, eps);
}

[[clang::export_name("losses3"), gnu::flatten]] Floats of_log_rates_in_full(const float* input, const float* target,
                                                                            float* losses, ptrdiff_t count, float eps) {
  return sum_losses<Form::kOrdinaryLogRate, true>(input, target, losses, count, eps);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
