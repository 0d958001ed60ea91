#pragma once

#include "kernels/elementary.h"
#include "kernels/poisson.h"

// The Poisson loss's loop.
namespace kernlet::kernels::KERNLET_TARGET {

/// t log t - t + log(2 pi t) / 2 with its two logarithms merged, where t > 1.
KERNLET_INLINE Floats stirling_term(Floats t, Floats log_t) {
  constexpr float kHalfLogTwoPi = 0.918938533F;
  const Floats term = multiply_add(t + constant<0.5F>(), log_t, constant<kHalfLogTwoPi>() - t);
  return term & ones_where(t > constant<1.0F>());
}

/// Inputs are taken to be ordinary, which needs no branch in the loop. If one is not, the sum is NaN.
enum class Form : std::uint8_t { kOrdinaryRate, kOrdinaryLogRate, kAnyRate, kAnyLogRate };

inline constexpr ptrdiff_t kLossesAtOnce = kLanesOf<Abreast<Floats>>;

/// The block's count is a multiple of kLossesAtOnce. Returns the sum of each lane's losses.
template <Form Input, class Values>
KERNLET_INLINE Floats sum_losses(const PoissonBlock& job, bool full) {
  constexpr bool kOfRates = Input == Form::kOrdinaryRate || Input == Form::kAnyRate;
  const PoissonBlock block = job;
  const Floats eps(block.eps);
  // In two levels, since a long run of like terms makes a float sum drift.
  constexpr ptrdiff_t kGroup = 16 * kLanesOf<Values>;
  Floats total(0.0F);
  Ints least_rank(INT32_MAX);
  Unsigneds largest_size(0);
  const auto least = [](Ints a, Ints b) { return xsimd::min(a, b); };
  const auto largest = [](Unsigneds a, Unsigneds b) { return xsimd::max(a, b); };
  for (ptrdiff_t i = 0; i < block.count;) {
    Floats sum(0.0F);
    for (const ptrdiff_t end = lesser(i + kGroup, block.count); i < end; i += kLanesOf<Values>) {
      const auto x = load_as<Values>(block.input + i);
      Values curve;
      if constexpr (Input == Form::kOrdinaryRate) {
        const Values rate = x + eps;
        least_rank = least(least_rank, joined(normal_rank(rate), least));
        curve = log_of_normal(rate);
      } else if constexpr (Input == Form::kOrdinaryLogRate) {
        largest_size = largest(largest_size, joined(size_rank(x), largest));
        curve = exp_of_ordinary(x);
      } else {
        curve = kOfRates ? log(x + eps) : exp(x);
      }
      const auto t = load_as<Values>(block.target + i);
      const auto less_product = [](Floats a, Floats b, Floats c) { return a - b * c; };
      Values loss = kOfRates ? in_step(less_product, x, t, curve) : in_step(less_product, curve, t, x);
      // The logarithm may be anything where t is at most 1, and an infinite t ends as NaN whatever it is.
      if (full) loss = loss + in_step([](auto... v) { return stirling_term(v...); }, t, log_of_normal(t));
      if (block.losses != nullptr) store(block.losses + i, loss);
      sum += joined(loss, [](Floats a, Floats b) { return a + b; });
    }
    total += sum;
  }
  if constexpr (Input == Form::kOrdinaryRate) {
    total |= ones_where(xsimd::batch_bool_cast<float>(least_rank < Ints(kLeastNormalRank)));
  } else if constexpr (Input == Form::kOrdinaryLogRate) {
    total |= ones_where(xsimd::batch_bool_cast<float>(largest_size >= size_rank(Floats(kOrdinaryExpLimit))));
  }
  return total;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
