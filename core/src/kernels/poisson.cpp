#include "kernels/poisson.h"

#include "kernels/elementary.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// t log t - t + log(2 pi t) / 2 with its two logarithms merged, where t > 1.
KERNLET_INLINE Floats stirling_term(Floats t) {
  constexpr float kHalfLogTwoPi = 0.918938533F;
  // Masked lanes may hold anything, and an infinite t ends as NaN whatever its logarithm.
  const Floats log_t = log_of_normal(t, Ints(0));
  const Floats term = xsimd::fma(t + constant<0.5F>(), log_t, constant<kHalfLogTwoPi>() - t);
  return term & ones_where(t > constant<1.0F>());
}

/// Log rates are taken to be ordinary, which needs no test in the loop. A block in which one is not is done again.
enum class Form : std::uint8_t { kRate, kOrdinaryLogRate, kAnyLogRate };

/// `count` is a multiple of kLanes. Returns the sum of each lane's losses.
template <Form Input, bool Full>
Floats sum_losses(const float* input, const float* target, float* losses, ptrdiff_t count, float eps) {
  const Floats epsilons(eps);
  // In two levels, since a long run of like terms makes a float sum drift.
  constexpr ptrdiff_t kGroup = 16 * kLanes;
  Floats total(0.0F);
  Floats largest_square(0.0F);
  for (ptrdiff_t i = 0; i < count;) {
    Floats sum(0.0F);
    for (const ptrdiff_t end = lesser(i + kGroup, count); i < end; i += kLanes) {
      const Floats x = load(input + i);
      const Floats t = load(target + i);
      Floats loss;
      if constexpr (Input == Form::kRate) {
        loss = x - t * log(x + epsilons);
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
  if constexpr (Input == Form::kOrdinaryLogRate) {
    if (xsimd::any(largest_square >= Floats(kOrdinaryExpSquared))) {
      return sum_losses<Form::kAnyLogRate, Full>(input, target, losses, count, eps);
    }
  }
  return total;
}

constexpr decltype(&sum_losses<Form::kRate, false>) kByForm[2][2] = {
    {sum_losses<Form::kRate, false>, sum_losses<Form::kRate, true>},
    {sum_losses<Form::kOrdinaryLogRate, false>, sum_losses<Form::kOrdinaryLogRate, true>}};

float loss(const PoissonBlock& block) {
  const auto sum_of = kByForm[block.log_input][block.full];
  const ptrdiff_t rest = block.count % kLanes;
  const ptrdiff_t whole = block.count - rest;
  float sum = xsimd::reduce_add(sum_of(block.input, block.target, block.losses, whole, block.eps));
  if (rest == 0) return sum;

  float last[3][kLanes];
  store(last[0], load_first(block.input + whole, rest));
  store(last[1], load_first(block.target + whole, rest));
  sum_of(last[0], last[1], last[2], kLanes, block.eps);
  for (ptrdiff_t i = 0; i < rest; ++i) {
    if (block.losses != nullptr) block.losses[whole + i] = last[2][i];
    sum += last[2][i];
  }
  return sum;
}

}  // namespace

extern const PoissonKernels kPoisson{.loss = loss};

}  // namespace kernlet::kernels::KERNLET_TARGET
