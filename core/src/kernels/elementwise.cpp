#include "kernels/elementwise.h"

#include "kernels/elementary.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

KERNLET_INLINE Floats tanh(Floats x) {
  const Floats size = xsimd::abs(x);
  const Floats decay = exp(keep_min(size, constant<10.0F>()) * constant<-2.0F>());
  const Floats far = (constant<1.0F>() - decay) / (constant<1.0F>() + decay);
  // Near 0 that difference cancels, and the Taylor series is short.
  const Floats near = size * polynomial<62.0F / 2835, -17.0F / 315, 2.0F / 15, -1.0F / 3, 1.0F>(x * x);
  return xsimd::select(size < constant<0.25F>(), near, far) | (x & constant<-0.0F>());
}

/// The loads of operands that `formula` ignores are optimised away.
template <class Function>
KERNLET_INLINE void map(const ElementwiseBlock<float>& job, const Function& formula) {
  const ElementwiseBlock<float> block = job;
  const auto operand = [&](int k, ptrdiff_t i) { return load(block.operands[k] + (i & block.masks[k])); };
  for (ptrdiff_t i = 0; i < block.count; i += kLanes) {
    store(block.results + i, formula(operand(0, i), operand(1, i), operand(2, i)));
  }
}

void apply(const ElementwiseBlock<float>& block) {
  switch (block.formula) {
    case Formula::kAdd:
      return map(block, [](Floats x, Floats y, Floats) { return x + y; });
    case Formula::kSubtract:
      return map(block, [](Floats x, Floats y, Floats) { return x - y; });
    case Formula::kMultiply:
      return map(block, [](Floats x, Floats y, Floats) { return x * y; });
    case Formula::kDivide:
      return map(block, [](Floats x, Floats y, Floats) { return x / y; });
    case Formula::kClamp:
      return map(block, [](Floats x, Floats y, Floats z) { return keep_min(keep_max(x, y), z); });
    case Formula::kLeak:
      return map(block, [](Floats x, Floats y, Floats) { return xsimd::select(x > Floats(0.0F), x, x * y); });
    case Formula::kScaleAndShift:
      return map(block, [](Floats x, Floats y, Floats z) { return xsimd::fma(x, y, z); });
    case Formula::kExp:
      return map(block, [](Floats x, Floats, Floats) { return exp(x); });
    case Formula::kTanh:
      return map(block, [](Floats x, Floats, Floats) { return tanh(x); });
    case Formula::kSigmoid:
      return map(block, [](Floats x, Floats, Floats) { return constant<1.0F>() / (constant<1.0F>() + exp(-x)); });
  }
}

}  // namespace

extern const ElementwiseKernels kElementwise{.apply = apply};

}  // namespace kernlet::kernels::KERNLET_TARGET
