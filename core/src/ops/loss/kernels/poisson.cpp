#include "ops/loss/kernels/kernels.h"
#include "simd/math.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// t log t - t + log(2 pi t) / 2 with its two logarithms merged, where t > 1.
KERNLET_INLINE Floats stirling_term(Floats t, Floats log_t) {
  constexpr float kHalfLogTwoPi = 0.918938533F;
  const Floats term = multiply_add(t + constant<0.5F>(), log_t, constant<kHalfLogTwoPi>() - t);
  return term & ones_where(t > constant<1.0F>());
}

/// Inputs are taken to be ordinary, which needs no branch in the loop. If one is not, the sum is NaN.
enum class Form : std::uint8_t { kOrdinaryRate, kOrdinaryLogRate, kAnyRate, kAnyLogRate };

constexpr ptrdiff_t kLossesAtOnce = kLanesOf<Interleaved<Floats>>;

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

template <Form Input>
Floats sum_usual(const PoissonBlock& block) {
  // Stirling's term is a second chain of steps already.
  return block.full ? sum_losses<Input, Floats>(block, true) : sum_losses<Input, Interleaved<Floats>>(block, false);
}

template <Form Input>
Floats sum_unusual(const PoissonBlock& block) {
  return sum_losses<Input, Floats>(block, block.full);
}

constexpr Floats (*kByForm[])(const PoissonBlock&) = {sum_usual<Form::kOrdinaryRate>, sum_usual<Form::kOrdinaryLogRate>,
                                                      sum_unusual<Form::kAnyRate>, sum_unusual<Form::kAnyLogRate>};

Floats sum_in_any_form(const PoissonBlock& block) {
  const auto as = [&](Form form) { return kByForm[static_cast<int>(form)](block); };
  const Floats sums = as(block.log_input ? Form::kOrdinaryLogRate : Form::kOrdinaryRate);
  return has_nan(sums) ? as(block.log_input ? Form::kAnyLogRate : Form::kAnyRate) : sums;
}

float loss(const PoissonBlock& block) {
  const ptrdiff_t rest = block.count % kLossesAtOnce;
  const ptrdiff_t whole = block.count - rest;
  PoissonBlock part = block;
  part.count = whole;
  const float sum = xsimd::reduce_add(sum_in_any_form(part));
  if (rest == 0) return sum;

  float last[3][kLossesAtOnce];
  for (ptrdiff_t i = 0; i < kLossesAtOnce; ++i) {
    last[0][i] = block.input[whole + lesser(i, rest - 1)];
    last[1][i] = block.target[whole + lesser(i, rest - 1)];
  }
  sum_in_any_form({last[0], last[1], last[2], kLossesAtOnce, block.eps, block.log_input, block.full});
  double total = sum;
  for (ptrdiff_t i = 0; i < rest; ++i) {
    if (block.losses != nullptr) block.losses[whole + i] = last[2][i];
    total += last[2][i];
  }
  return static_cast<float>(total);
}

}  // namespace

void poisson_backward(const PoissonGradientBlock& block);

}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(LossKernels, .poisson = own::loss, .poisson_backward = own::poisson_backward);
