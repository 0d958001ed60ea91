#include "kernels/poisson.h"

#include "kernels/poisson_losses.h"
#include "runtime/relaxed_simd.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr decltype(&sum_losses<Form::kAnyRate, false>) kByForm[] = {
    sum_losses<Form::kOrdinaryRate, false>,    sum_losses<Form::kOrdinaryRate, true>,
    sum_losses<Form::kOrdinaryLogRate, false>, sum_losses<Form::kOrdinaryLogRate, true>,
    sum_losses<Form::kAnyRate, false>,         sum_losses<Form::kAnyRate, true>,
    sum_losses<Form::kAnyLogRate, false>,      sum_losses<Form::kAnyLogRate, true>};

float loss(const PoissonBlock& block) {
  runtime::prefer_relaxed_simd<kByForm>("losses");
  const auto sum_of = [&](const float* input, const float* target, float* losses, ptrdiff_t count) {
    const auto as = [&](Form form) {
      return kByForm[2 * static_cast<int>(form) + (block.full ? 1 : 0)](input, target, losses, count, block.eps);
    };
    const Floats sums = as(block.log_input ? Form::kOrdinaryLogRate : Form::kOrdinaryRate);
    return has_nan(sums) ? as(block.log_input ? Form::kAnyLogRate : Form::kAnyRate) : sums;
  };
  const ptrdiff_t rest = block.count % kLanes;
  const ptrdiff_t whole = block.count - rest;
  float sum = xsimd::reduce_add(sum_of(block.input, block.target, block.losses, whole));
  if (rest == 0) return sum;

  float last[3][kLanes];
  store(last[0], load_first(block.input + whole, rest));
  store(last[1], load_first(block.target + whole, rest));
  sum_of(last[0], last[1], last[2], kLanes);
  for (ptrdiff_t i = 0; i < rest; ++i) {
    if (block.losses != nullptr) block.losses[whole + i] = last[2][i];
    sum += last[2][i];
  }
  return sum;
}

}  // namespace

extern const PoissonKernels kPoisson{.loss = loss};

}  // namespace kernlet::kernels::KERNLET_TARGET
