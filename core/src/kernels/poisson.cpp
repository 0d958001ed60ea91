#include "kernels/poisson.h"

#include "kernels/elementary.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// t log t - t + log(2 pi t) / 2 with its two logarithms merged, where t > 1.
KERNLET_INLINE Floats stirling_term(Floats t) {
  constexpr float kHalfLogTwoPi = 0.918938533F;
  // Masked lanes may hold anything, and an infinite t ends as NaN whatever its logarithm.
  const Floats log_t = log_of_normal(t, Ints(0));
  const Floats term = xsimd::fma(t + Floats(0.5F), log_t, Floats(kHalfLogTwoPi) - t);
  return term & ones_where(t > Floats(1.0F));
}

template <bool LogInput>
float loss_of_form(const PoissonBlock& block) {
  const auto [input, target, losses, count, eps, log_input, full] = block;
  const auto loss_at = [full = full, eps = Floats(eps)](Floats x, Floats t) __attribute__((always_inline)) {
    const Floats loss = LogInput ? exp(x) - t * x : x - t * log(x + eps);
    return full ? loss + stirling_term(t) : loss;
  };

  Floats sum(0.0F);
  ptrdiff_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const Floats loss = loss_at(load(input + i), load(target + i));
    if (losses != nullptr) store(losses + i, loss);
    sum += loss;
  }
  if (const ptrdiff_t rest = count - i; rest > 0) {
    const Floats loss = loss_at(load_first(input + i, rest), load_first(target + i, rest));
    if (losses != nullptr) store_first(losses + i, loss, rest);
    sum += loss & ones_where(xsimd::to_float(lane_numbers()) < Floats(static_cast<float>(rest)));
  }
  return xsimd::reduce_add(sum);
}

float loss(const PoissonBlock& block) {
  return block.log_input ? loss_of_form<true>(block) : loss_of_form<false>(block);
}

}  // namespace

extern const PoissonKernels kPoisson{.loss = loss};

}  // namespace kernlet::kernels::KERNLET_TARGET
