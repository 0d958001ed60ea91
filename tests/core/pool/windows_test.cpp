#include <algorithm>

#include "support/float64.h"

namespace kernlet::test {
namespace {

TEST(PoolWindows, PaddedPoolingOfManySmallPlanes) {
  Random random(14);
  for (int round = 0; round < 200; ++round) {
    const Pair kernel{random.integer(1, 9), random.integer(4, 12)};
    const Shape shape{random.integer(8, 19), random.integer(kernel[0], 32), random.integer(kernel[1], 32)};
    const Tensor x = random.sprinkle(random.multiples(shape, -90, 9, 1), {-kInf, -0.0}, 40);
    const auto options = F::MaxPool2dFuncOptions(kernel)
                             .stride({kernel[0] + random.integer(0, 1), kernel[1] + random.integer(-1, 1)})
                             .padding({random.integer(0, kernel[0] / 2), random.integer(0, kernel[1] / 2)})
                             .ceil_mode(random.one_in(2));
    ASSERT_TRUE(agrees_with_float64([&](auto& t) { return F::max_pool2d(t, options); }, x, 0));
  }
}

AssertionResult pools_as_float64_does(const Tensor& x, const F::MaxPool2dFuncOptions& options) {
  const auto [values, indices] = F::max_pool2d_with_indices(x.to(kFloat64), options);
  const Tensors want{values.to(kFloat32), values.to(kFloat32), indices};
  return on_every_kernel([&] {
    const auto [got, where] = F::max_pool2d_with_indices(x, options);
    return all_identical({F::max_pool2d(x, options), got, where}, want);
  });
}

TEST(PoolWindows, PoolingOfSmallKernels) {
  Random random(14);
  for (int round = 0; round < 300; ++round) {
    const Tensor ties = random.multiples({2, random.integer(4, 30), random.integer(8, 70)}, -2, 0, 1);
    const Tensor x = random.sprinkle(ties, {-kInf, -0.0}, random.pick({1, 2, 40}));
    const Pair kernel{random.integer(1, 4), random.pick({1, 2, 3, 3, 4})};
    const auto dilation = [&](int64_t side) { return side > 2 ? 1 : random.integer(1, 3); };
    const auto options = F::MaxPool2dFuncOptions(kernel)
                             .dilation({dilation(kernel[0]), dilation(kernel[1])})
                             .stride({random.integer(1, 5), random.pick({1, 2, 2, 3, 5})})
                             .padding({random.integer(0, kernel[0] / 2), random.integer(0, kernel[1] / 2)})
                             .ceil_mode(random.one_in(2));
    ASSERT_TRUE(pools_as_float64_does(x, options)) << "in round " << round;
  }
}

// A stride of 2 or 3 has loops of its own for windows that share a cell, and 2 for those that tile an odd side too.
TEST(PoolWindows, PoolingOfTheUsualKernels) {
  Random random(15);
  for (const auto& [kernel, stride] : {std::pair{2, 2}, {3, 2}, {4, 3}}) {
    for (int round = 0; round < 100; ++round) {
      const Tensor ties = random.multiples({2, random.integer(4, 60), random.integer(15, 80)}, -2, 0, 1);
      const Tensor x = random.sprinkle(ties, {-kInf, -0.0}, random.pick({1, 2, 40}));
      if (random.one_in(4)) x.data<float>()[random.integer(0, x.numel() - 1)] = kNaN;
      const auto options =
          F::MaxPool2dFuncOptions(kernel).stride(stride).padding(random.pick({0, 0, 1})).ceil_mode(random.one_in(3));
      ASSERT_TRUE(pools_as_float64_does(x, options)) << "kernel " << kernel << " in round " << round;
    }
  }
}

TEST(PoolWindows, OnlyTheWindowsThatHoldANaNGiveIt) {
  Random random(5);
  // The wider input is pooled in two strips.
  for (const int64_t width : {90, 2100}) {
    for (const int64_t dilation : {1, 2}) {
      const Tensor x = random.sprinkle(random.multiples({2, 30, width}, -9, 9, 1), {kNaN, kInf, -kInf}, 400);
      const auto options = F::MaxPool2dFuncOptions({7, 15}).stride(1).padding({3, 4}).dilation(dilation);
      ASSERT_TRUE(agrees_with_float64([&](auto& t) { return F::max_pool2d(t, options); }, x, 0));
      ASSERT_TRUE(
          agrees_with_float64([&](auto& t) { return std::get<1>(F::max_pool2d_with_indices(t, options)); }, x, 0));
    }
  }
}

TEST(PoolWindows, PoolingAndArgmaxOfRandomShapes) {
  Random random(4);
  for (int round = 0; round < 400; ++round) {
    const Tensor ties =
        random.multiples({random.integer(1, 13), random.integer(1, 12), width_near_a_boundary(random)}, -3, 3, 1);
    const Tensor x = random.one_in(2) ? random.sprinkle(ties, {kNaN, -kInf, -0.0}, 40) : ties;
    const Pair dilation = random.one_in(2) ? Pair(1) : Pair{random.integer(1, 3), random.integer(1, 3)};
    const Pair kernel{random.integer(1, (x.size(1) - 1) / dilation[0] + 1),
                      random.integer(1, std::min<int64_t>(random.pick({3, 50}), (x.size(2) - 1) / dilation[1] + 1))};
    const auto options = F::MaxPool2dFuncOptions(kernel)
                             .stride({random.integer(1, 3), random.integer(1, 4)})
                             .padding({random.integer(0, kernel[0] / 2), random.integer(0, kernel[1] / 2)})
                             .dilation(dilation)
                             .ceil_mode(random.one_in(2));
    const Pair sides{random.integer(1, 11), random.integer(1, 40)};
    ASSERT_TRUE(agrees_with_float64([&](auto& t) { return F::max_pool2d(t, options); }, x, 0));
    ASSERT_TRUE(
        agrees_with_float64([&](auto& t) { return std::get<1>(F::max_pool2d_with_indices(t, options)); }, x, 0));
    ASSERT_TRUE(
        agrees_with_float64([&](auto& t) { return F::adaptive_avg_pool2d(t, {{sides[0], sides[1]}}); }, x, 2e-6));
    const int64_t dim = random.integer(-3, 2);
    ASSERT_TRUE(agrees_with_float64([&](auto& t) { return argmax(t, dim); }, x, 0));
  }
}

}  // namespace
}  // namespace kernlet::test
