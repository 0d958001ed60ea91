#include "ops/elementwise/kernels/kernels.h"

#include "ops/elementwise/kernels/math.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

template <class Formula>
[[gnu::flatten]] void apply(const ElementwiseBlock<float>& job) {
  const ElementwiseBlock<float> block = job;
  const auto formula = [](auto... operands) { return Formula::template of<VectorMath>(operands...); };
  // For a cheap formula, finding the operands is most of the work, so several vectors share that.
  constexpr ptrdiff_t kAtOnce = Formula::kIsSlow ? kLanes : ElementwiseBlock<float>::kWidth;
  for (ptrdiff_t i = 0; i < block.count; i += kAtOnce) {
    KERNLET_UNROLL
    for (ptrdiff_t lane = 0; lane < kAtOnce; lane += kLanes) {
      const auto operand = [&](int k) { return load(block.operands[k] + (i & block.masks[k]) + lane); };
      store(block.results + i + lane, formulas::with_operands<Formula>(formula, operand));
    }
  }
}

void logic(Formula formula, const std::uint8_t* x, const std::uint8_t* y, std::uint8_t* results, std::ptrdiff_t count) {
  // The three are one loop, which the compiler vectorises: "and" is "or" with its operands and its result inverted.
  const bool inverts_operands = formula == Formula::logical_and;
  const bool inverts_result = formula != Formula::logical_or;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const bool first = (x[i] != 0) != inverts_operands;
    const bool second = (y[i] != 0) != inverts_operands;
    results[i] = (first || second) != inverts_result ? 1 : 0;
  }
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

#define KERNLET_KERNEL(name) own::apply<formulas::name>,
KERNLET_EXPORT_KERNELS(ElementwiseKernels, own::logic, {KERNLET_FORMULAS(KERNLET_KERNEL)});
