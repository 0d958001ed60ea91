#pragma once

#include "kernels/elementary.h"

// The Poisson loss's loop.
namespace kernlet::kernels::KERNLET_TARGET {

/// t log t - t + log(2 pi t) / 2 with its two logarithms merged, where t > 1.
KERNLET_INLINE Floats stirling_term(Floats t) {
  constexpr float kHalfLogTwoPi = 0.918938533F;
  // Masked lanes may hold anything, and an infinite t ends as NaN whatever its logarithm.
  const Floats log_t = log_of_normal(t, Ints(0));
  const Floats term = multiply_add(t + constant<0.5F>(), log_t, constant<kHalfLogTwoPi>() - t);
  return term & ones_where(t > constant<1.0F>());
}

/// Inputs are taken to be ordinary, which needs no branch in the loop. If one is not, the sum is NaN.
enum class Form : std::uint8_t { kOrdinaryRate, kOrdinaryLogRate, kAnyRate, kAnyLogRate };

/// `count` is a multiple of kLanes. Returns the sum of each lane's losses.
template <Form Input, bool Full>
Floats sum_losses(const float* input, const float* target, float* losses, ptrdiff_t count, float eps) {
  const Floats epsilons(eps);
  // In two levels, since a long run of like terms makes a float sum drift.
  constexpr ptrdiff_t kGroup = 16 * kLanes;
  Floats total(0.0F);
  Floats largest_square(0.0F);
  Ints least_rank(INT32_MAX);
  for (ptrdiff_t i = 0; i < count;) {
    Floats sum(0.0F);
    for (const ptrdiff_t end = lesser(i + kGroup, count); i < end; i += kLanes) {
      const Floats x = load(input + i);
      const Floats t = load(target + i);
      Floats loss;
      if constexpr (Input == Form::kOrdinaryRate || Input == Form::kAnyRate) {
        const Floats rate = x + epsilons;
        loss = x - t * (Input == Form::kAnyRate ? log(rate) : log_of_normal(rate, Ints(0)));
        least_rank = xsimd::min(least_rank, normal_rank(rate));
      } else {
        loss = (Input == Form::kAnyLogRate ? exp(x) : exp_of_ordinary(x)) - t * x;
      }
      if constexpr (Full) loss += stirling_term(t);
      if (losses != nullptr) store(losses + i, loss);
      sum += loss;
      largest_square = keep_max(largest_square, x * x);
    }
    total += sum;
  }
  if constexpr (Input == Form::kOrdinaryRate) {
    total |= ones_where(xsimd::batch_bool_cast<float>(least_rank < Ints(kLeastNormalRank)));
  } else if constexpr (Input == Form::kOrdinaryLogRate) {
    total |= ones_where(largest_square >= Floats(kOrdinaryExpSquared));
  }
  return total;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
