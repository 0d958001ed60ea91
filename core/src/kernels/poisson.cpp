#include "kernels/poisson.h"

#include "kernels/poisson_losses.h"
#include "runtime/relaxed_simd.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

#ifdef KERNLET_TARGET_SIMD128
// Here vectors abreast gain nothing. In the module with relaxed SIMD, which wasm-opt does not reorder, they do.
using Usual = Floats;
#else
using Usual = Abreast<Floats>;
#endif

template <Form Input>
Floats sum_usual(const PoissonBlock& block) {
  // Stirling's term is a second chain of steps already.
  return block.full ? sum_losses<Input, Floats>(block, true) : sum_losses<Input, Usual>(block, false);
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
  runtime::prefer_relaxed_simd<kByForm>("losses");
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

extern const PoissonKernels kPoisson{.loss = loss};

}  // namespace kernlet::kernels::KERNLET_TARGET
