#include "support/float64.h"

namespace kernlet::test {
namespace {

/// The element of `tensor` that element `flat` of `shape` is broadcast from.
float broadcast_from(const Tensor& tensor, const Shape& shape, int64_t flat) {
  int64_t at = 0;
  for (int64_t back = 1, step = 1; back <= tensor.dim(); step *= tensor.size(-back++)) {
    at += flat % shape.end()[-back] % tensor.size(-back) * step;
    flat /= shape.end()[-back];
  }
  return tensor.data<float>()[at];
}

TEST(Elementwise, BroadcastingCrossesBlocks) {
  Random random(1);
  for (int round = 0; round < 150; ++round) {
    const Shape shape{random.integer(1, 3), random.integer(1, 4), width_near_a_boundary(random)};
    const auto operand = [&] {
      Shape own(shape.begin() + random.integer(0, 1), shape.end());
      for (int64_t& side : own) side = random.one_in(3) ? 1 : side;
      return random.reals(own, -9, 9);
    };
    const Tensor a = operand(), b = operand();
    const Tensor want = empty(sub(a, b).sizes());
    for (int64_t i = 0; i < want.numel(); ++i) {
      want.data<float>()[i] = broadcast_from(a, want.sizes(), i) - broadcast_from(b, want.sizes(), i);
    }
    ASSERT_TRUE(on_every_instruction_set([&] { return identical(sub(a, b), want); })) << describe(a) << describe(b);
    const Tensor whole_a = a.to(kInt32), whole_b = b.to(kInt32);
    ASSERT_TRUE(identical(sub(whole_a, whole_b), sub(whole_a.to(kFloat32), whole_b.to(kFloat32)).to(kInt32)));
  }
}

TEST(Elementwise, ActivationsKeepTheirRelativeAccuracy) {
  Random random(2);
  for (const double reach : {1e-20, 1e-3, 0.5, 5.0, 80.0}) {
    const Tensor x = random.reals({4001}, -reach, reach);
    for (const auto function : {kernlet::exp, kernlet::tanh, kernlet::sigmoid}) {
      const Tensor want = function(x.to(kFloat64));
      EXPECT_TRUE(on_every_instruction_set([&] {
        return close(div(function(x).to(kFloat64), want), ones({4001}, kFloat64), 5e-7);
      })) << reach;
    }
  }
}

TEST(Elementwise, IntegerScalarsKeepAllTheirBits) {
  constexpr int64_t kOdd = (int64_t{1} << 60) + 1;
  EXPECT_EQ(sub(full({}, kOdd, kInt64), kOdd - 2).item<int64_t>(), 2);
}

}  // namespace
}  // namespace kernlet::test
