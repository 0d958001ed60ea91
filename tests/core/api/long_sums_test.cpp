// Sums of like terms drift the most, and for those the right result is a product.
#include <cmath>

#include "support/calls.h"
#include "support/threads.h"

namespace kernlet::test {
namespace {

class LongSums : public ::testing::TestWithParam<DType> {
 protected:
  static Tensor filled(const Shape& shape, double value) { return full(shape, value, GetParam()); }
  /// `value` as the dtype holds it.
  static double held(double value) { return filled({}, value).item<double>(); }

  /// With one thread and two, and each instruction set, every element is `want` within a float32 tolerance of
  /// porting.md.
  static AssertionResult gives(const std::function<Tensor()>& call, double want, double tolerance) {
    const Tensor alone = call();
    const ThreadCount threads(2);
    if (!identical(call(), alone)) return ::testing::AssertionFailure() << "two threads give other bits";
    const Tensor all = filled(alone.sizes(), want);
    if (GetParam() == kFloat64) return close(alone, all, tolerance * 1e-7);
    return on_every_instruction_set([&] { return close(call(), all, tolerance); });
  }
};

TEST_P(LongSums, AveragePooling) {
  for (const Shape& shape : {Shape{1, 1, 2160, 3840}, {1, 20, 1, 60000}, {1, 1, 60000, 1}, {1, 1, 1, 1000000}}) {
    const Tensor x = filled(shape, 200.3);
    EXPECT_TRUE(gives([&] { return F::adaptive_avg_pool2d(x, {1}); }, held(200.3), 2e-6)) << describe(shape);
  }
}

TEST_P(LongSums, AntialiasedResizing) {
  for (const Interpolation mode : {kBilinear, kBicubic}) {
    for (const Shape& shape : {Shape{1, 1, 700, 1500}, {1, 2, 2, 60000}, {1, 1, 300000, 2}}) {
      const Tensor x = filled(shape, 200.3);
      const auto options = F::InterpolateFuncOptions().size(Pair(2, 2)).mode(mode).antialias(true);
      EXPECT_TRUE(gives([&] { return F::interpolate(x, options); }, held(200.3), 3e-6)) << describe(shape);
    }
  }
}

TEST_P(LongSums, Reductions) {
  for (const auto& [shape, dim] : {std::pair<Shape, int>{{3000001}, 0}, {{3, 50001}, 1}, {{200001, 5}, 0}}) {
    const Tensor x = filled(shape, 200.3);
    const int along = dim;
    const auto count = static_cast<double>(x.size(along));
    EXPECT_TRUE(gives([&] { return sum(x, along); }, held(200.3) * count, 2e-6)) << shape;
    EXPECT_TRUE(gives([&] { return mean(x, along); }, held(200.3), 2e-6)) << shape;
    EXPECT_TRUE(gives([&] { return softmax(x, along) * count; }, 1, 2e-6)) << shape;
    EXPECT_TRUE(gives([&] { return log_softmax(x, along); }, -std::log(count), 2e-6)) << shape;
  }
}

// Values that lie 0.25 to either side of a mean far from 0.
TEST_P(LongSums, Variances) {
  const Tensor x = tensor({4095.75, 4096.25}).to(GetParam()).repeat({1, 2, 300000});
  EXPECT_TRUE(gives([&] { return x.std(2, false); }, 0.25, 2e-6));
  EXPECT_TRUE(gives([&] { return x.view({-1, 3}).std(0, false); }, 0.25, 2e-6));
  EXPECT_TRUE(gives([&] { return F::instance_norm(x, F::InstanceNormFuncOptions().eps(0)).abs(); }, 1, 5e-6));
  EXPECT_TRUE(gives([&] { return F::layer_norm(x, F::LayerNormFuncOptions({2, 600000}).eps(0)).abs(); }, 1, 5e-6));
  const Tensor same = filled({1, 1000000}, 200.3);
  EXPECT_TRUE(gives([&] { return F::normalize(same) * 1000; }, 1, 2e-6));
}

TEST_P(LongSums, LinearLayers) {
  const Tensor weight = filled({7, 200000}, 200.3);
  for (const int64_t rows : {1, 9}) {
    const Tensor x = filled({rows, 200000}, 0.7);
    EXPECT_TRUE(gives([&] { return linear(x, weight); }, held(0.7) * held(200.3) * 200000, 1e-5)) << rows;
  }
}

TEST_P(LongSums, MatrixProducts) {
  // The first is too deep for a tile, the second needs accumulators beside its tile, and the third does not.
  for (const auto& [rows, depth, columns] : {std::array<int64_t, 3>{3, 1000000, 3}, {18, 20000, 100}, {5, 4000, 50}}) {
    const Tensor a = filled({rows, depth}, 0.7), b = filled({depth, columns}, 200.3);
    const double want = held(0.7) * held(200.3) * static_cast<double>(depth);
    EXPECT_TRUE(gives([&] { return matmul(a, b); }, want, 1e-5)) << depth;
  }
}

TEST_P(LongSums, ConvolutionsOverManyChannelsOrTaps) {
  for (const Shape& shape : {Shape{20, 2048, 3, 3}, {2, 1, 170, 170}, {5, 3, 31, 31}, {1, 1, 1, 50000}}) {
    const Tensor weight = filled(shape, 0.7), x = filled({1, shape[1], shape[2] + 2, shape[3] + 9}, 200.3);
    const int64_t depth = weight.numel() / shape[0];
    const double want = held(0.7) * held(200.3) * static_cast<double>(depth);
    EXPECT_TRUE(gives([&] { return F::conv2d(x, weight); }, want, 1e-5)) << describe(shape);
  }
  const Tensor x = filled({1, 12000, 3, 9}, 200.3), weight = filled({12000, 3, 2, 2}, 0.7);
  EXPECT_TRUE(gives([&] { return F::conv_transpose2d(x, weight, F::ConvTranspose2dFuncOptions().stride(2)); },
                    held(0.7) * held(200.3) * 12000, 1e-5));
}

TEST_P(LongSums, SmallTermsBesideALargeBias) {
  const Tensor x = filled({1, 3000, 2, 9}, 5e-8), weight = filled({4, 3000, 1, 1}, 1);
  EXPECT_TRUE(gives([&] { return F::conv2d(x, weight, F::Conv2dFuncOptions().bias(filled({4}, 1))); },
                    1 + held(5e-8) * 3000, 1e-5));
}

TEST_P(LongSums, ConvolutionGradients) {
  const Tensor x = filled({2, 1, 1000, 1500}, 200.3), grad = filled(x.sizes(), 0.7);
  const auto backward = [&](Only only) {
    return F::conv_transpose2d_backward(grad, x, filled({1, 1, 1, 1}, 1), {}, only);
  };
  EXPECT_TRUE(gives([&] { return backward(kWeight).weight; }, held(0.7) * held(200.3) * 3e6, 1e-5));
  EXPECT_TRUE(gives([&] { return backward(kBias).bias; }, held(0.7) * 3e6, 1e-5));
}

TEST_P(LongSums, ManyPointsInOnePixel) {
  const Tensor x = filled({1, 2, 1, 1}, 1), grid = filled({1, 300, 400, 2}, 5), grad = filled({1, 2, 300, 400}, 0.7);
  for (const Interpolation mode : {kNearest, kBilinear}) {
    const auto options = F::GridSampleFuncOptions().mode(mode).padding_mode(kBorder);
    EXPECT_TRUE(gives([&] { return F::grid_sample_backward(grad, x, grid, options).input; }, held(0.7) * 120000, 2e-5));
  }
}

TEST_P(LongSums, TheGridsGradientOverManyChannels) {
  // Each channel rises by 1 along both axes, and a unit of the grid is half a pixel.
  const Tensor x = add(zeros({1, 50000, 1, 1}, GetParam()), tensor({0.F, 1.F, 1.F, 2.F}, {2, 2}).to(GetParam()));
  const Tensor grid = filled({1, 2, 10, 2}, 0), grad = filled({1, 50000, 2, 10}, 0.7);
  const auto options = F::GridSampleFuncOptions().align_corners(true);
  EXPECT_TRUE(gives([&] { return F::grid_sample_backward(grad, x, grid, options).grid; }, held(0.7) * 25000, 2e-5));
}

TEST_P(LongSums, AffineGridGradient) {
  const Tensor grad = filled({1, 500000, 2, 2}, 0.7), theta = filled({1, 2, 3}, 1);
  const auto shift = [&] {
    return narrow(F::affine_grid_backward(grad, theta, F::AffineGridFuncOptions({1, 1, 500000, 2})).theta, 2, 2, 1);
  };
  EXPECT_TRUE(gives(shift, held(0.7) * 1e6, 1e-5));
}

TEST_P(LongSums, TheLossAndItsGradient) {
  const Tensor rates = filled({1, 3}, 0), counts = filled({1000000, 3}, 0.3);
  const auto sum = F::PoissonNLLLossFuncOptions().reduction(kSum);
  const Tensor log_rate = filled({}, -0.5);
  EXPECT_TRUE(gives([&] { return F::poisson_nll_loss(log_rate, counts, sum); },
                    (std::exp(-0.5) + 0.5 * held(0.3)) * 3e6, 2e-6));
  EXPECT_TRUE(gives([&] { return F::poisson_nll_loss_backward(filled({}, 1), rates, counts, sum, kInput).input; },
                    (1 - held(0.3)) * 1e6, 1e-5));
}

TEST_P(LongSums, KeepAnInfinity) {
  const Tensor x = cat({filled({1, 1, 1, 1}, kInf), filled({1, 1, 1, 40000}, 1)}, 3);
  EXPECT_TRUE(gives([&] { return F::adaptive_avg_pool2d(x, {1}); }, kInf, 0));
  EXPECT_TRUE(gives([&] { return F::conv2d(x, filled(x.sizes(), 1)); }, kInf, 0));
  EXPECT_TRUE(gives([&] { return F::conv2d(filled(x.sizes(), 1), x); }, kInf, 0));
}

INSTANTIATE_TEST_SUITE_P(, LongSums, ::testing::Values(kFloat32, kFloat64),
                         [](const auto& test) { return std::string(name_of(test.param)); });

TEST(LargeKernels, AgreeWithTheReference) {
  Random random(1);
  for (const int64_t stride : {1, 2}) {
    for (const Shape& weight : {Shape{3, 2, 45, 47}, {2, 18, 41, 40}, {40, 1, 43, 41}}) {
      EXPECT_TRUE(
          agrees(conv_call(random.reals({1, weight[0], 24, 25}, -1, 1), random.reals(weight, -1, 1),
                           F::ConvTranspose2dFuncOptions().stride(stride).padding(20).bias(ones({weight[1]})))));
    }
  }
}

}  // namespace
}  // namespace kernlet::test
