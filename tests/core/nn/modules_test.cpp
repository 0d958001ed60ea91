#include <algorithm>
#include <cmath>
#include <sstream>

#include "reference/reference.h"
#include "support/calls.h"

namespace kernlet::test {
namespace {

using nn::ConvTranspose2d;
using nn::ConvTranspose2dOptions;

/// The layer gives what the reference gives with its weight, its bias and `geometry`.
AssertionResult convolves(const ConvTranspose2d& layer, const Tensor& input, F::ConvTranspose2dFuncOptions geometry,
                          const std::optional<Shape>& output_size = {}) {
  const Tensor want = reference::conv_transpose2d(input, layer.weight(), geometry.bias(layer.bias()));
  return on_every_instruction_set([&] { return close(layer(input, output_size), want, 1e-5); });
}

TEST(ConvTranspose2dModule, OnePackedWeightServesInputsOfAnyShape) {
  Random random(1);
  for (const int64_t out_channels : {2, 10}) {
    const ConvTranspose2d layer(
        ConvTranspose2dOptions(6, out_channels, {3, 4}).stride(2).padding(1).output_padding({1, 0}).groups(2));
    const auto geometry = F::ConvTranspose2dFuncOptions().stride(2).padding(1).output_padding({1, 0}).groups(2);
    for (const Shape& shape : {Shape{1, 6, 9, 40}, {30, 6, 1, 2}, {6, 5, 5}, {0, 6, 3, 3}, {1, 6, 9, 40}}) {
      EXPECT_TRUE(convolves(layer, random.reals(shape, -1, 1), geometry));
    }
  }
}

TEST(ConvTranspose2dModule, StartsUniformWithinPyTorchsBound) {
  const ConvTranspose2d layer(ConvTranspose2dOptions(8, 200, {2, 3}).groups(2));
  EXPECT_EQ(layer.weight().sizes(), (Shape{8, 100, 2, 3}));
  EXPECT_EQ(layer.bias().sizes(), Shape{200});
  const float bound = 1 / std::sqrt(100.F * 2 * 3);
  for (const Tensor& values : {layer.weight(), layer.bias()}) {
    const auto [lowest, highest] = std::ranges::minmax(values.data<float>());
    EXPECT_NEAR(lowest, -0.95 * bound, 0.0501 * bound);
    EXPECT_NEAR(highest, 0.95 * bound, 0.0501 * bound);
    const auto central = std::ranges::count_if(values.data<float>(), [&](float v) { return std::abs(v) < bound / 2; });
    EXPECT_NEAR(static_cast<double>(central) / static_cast<double>(values.numel()), 0.5, 0.12);
  }
}

TEST(ConvTranspose2dModule, TheSeedDecidesTheWeights) {
  const auto seeded = [](int64_t seed) { return ConvTranspose2d(ConvTranspose2dOptions(2, 3, 2).seed(seed)).weight(); };
  EXPECT_TRUE(identical(seeded(5), seeded(5)));
  EXPECT_FALSE(identical(seeded(5), seeded(6)));
}

TEST(ConvTranspose2dModule, NewParametersTakeEffectAndAreCopied) {
  Random random(2);
  const Tensor input = random.reals({1, 3, 4, 9}, -1, 1), weight = random.reals({3, 5, 2, 2}, -1, 1);
  ConvTranspose2d layer(3, 5, 2);
  EXPECT_TRUE(convolves(layer, input, {}));
  layer.set_weight(weight);
  layer.set_bias(ones({5}));
  const Tensor want = reference::conv_transpose2d(input, weight, F::ConvTranspose2dFuncOptions().bias(ones({5})));
  weight.data<float>()[0] = kNaN;
  EXPECT_TRUE(close(layer(input), want, 1e-5));
  layer.set_bias({});
  EXPECT_FALSE(layer.bias().defined());
  EXPECT_TRUE(convolves(layer, input, {}));
}

TEST(ConvTranspose2dModule, SeesWritesToItsParametersAtAnyTime) {
  const ConvTranspose2d layer(1, 1, 1);
  const Tensor input = full({1, 1, 1, 1}, 2);
  layer(input);
  auto* const weight = layer.weight().data_ptr<float>();
  auto* const bias = layer.bias().data_ptr<float>();
  for (const float value : {3.F, 5.F}) {
    *weight = *bias = value;
    EXPECT_EQ(layer(input).item<float>(), 3 * value);
  }
}

TEST(ConvTranspose2dModule, WithoutASeedFollowsTheGlobalGenerator) {
  const auto draw = [] {
    return Tensors{ConvTranspose2d(2, 3, 2).weight(), ConvTranspose2d(2, 3, 2).weight(), randn({9})};
  };
  manual_seed(1);
  const Tensors first = draw();
  EXPECT_FALSE(identical(first[0], first[1]));
  EXPECT_FALSE(identical(draw()[2], first[2]));
  manual_seed(1);
  randn({3}, RandnOptions().seed(8));
  EXPECT_TRUE(all_identical(draw(), first));
}

TEST(ConvTranspose2dModule, ACopyOfTheHolderSharesTheWeight) {
  const Tensor input = ones({1, 2, 3, 9});
  const ConvTranspose2d original(2, 4, 3);
  original(input);
  ConvTranspose2d copy = original;
  copy.set_weight(ones({2, 4, 3, 3}));
  EXPECT_TRUE(convolves(copy, input, {}));
  EXPECT_TRUE(identical(original(input), copy(input)));
}

TEST(ConvTranspose2dModule, RunsInFloat64OnceItsParametersAre) {
  ConvTranspose2d layer(ConvTranspose2dOptions(2, 3, 3).bias(false));
  const Tensor input = ones({1, 2, 4, 4}, kFloat64);
  EXPECT_REFUSED(layer(input), "ConvTranspose2d", "float32", "float64");
  layer.set_weight(layer.weight().to(kFloat64));
  EXPECT_TRUE(convolves(layer, input, {}));
}

TEST(ConvTranspose2dModule, OutputSizeOverridesOutputPadding) {
  const ConvTranspose2d layer(ConvTranspose2dOptions(2, 3, 3).stride(2).padding(1).output_padding(1));
  const Tensor input = Random(3).reals({1, 2, 3, 3}, -1, 1);
  auto geometry = F::ConvTranspose2dFuncOptions().stride(2).padding(1);
  EXPECT_TRUE(convolves(layer, input, geometry.output_padding(0), Shape{5, 5}));
  EXPECT_TRUE(convolves(layer, input, geometry.output_padding({0, 1}), Shape{5, 6}));
  EXPECT_TRUE(convolves(layer, input, geometry.output_padding({1, 0}), Shape{99, 99, 6, 5}));
  EXPECT_TRUE(convolves(layer, input.view({2, 3, 3}), geometry.output_padding(1), Shape{3, 6, 6}));
  EXPECT_REFUSED(layer(input, Shape{4, 5}), "ConvTranspose2d", "4", "5", "6");
  EXPECT_REFUSED(layer(input, Shape{5, 7}), "ConvTranspose2d", "5", "6", "7");
  EXPECT_REFUSED(layer(input, Shape{3, 5, 5}), "ConvTranspose2d", "[3, 5, 5]");
}

TEST(ConvTranspose2dModule, RefusesWhatDoesNotFitAndKeepsItsParameters) {
  EXPECT_REFUSED(ConvTranspose2d(ConvTranspose2dOptions(5, 4, 3).groups(2)), "ConvTranspose2d", "groups", "5");
  EXPECT_REFUSED(ConvTranspose2d(ConvTranspose2dOptions(4, 5, 3).groups(2)), "ConvTranspose2d", "groups", "5");
  EXPECT_REFUSED(ConvTranspose2d(ConvTranspose2dOptions(4, 4, 3).groups(0)), "ConvTranspose2d", "groups", "0");
  EXPECT_REFUSED(ConvTranspose2d(0, 4, 3), "ConvTranspose2d", "0");
  EXPECT_REFUSED(ConvTranspose2d(4, 4, 0), "ConvTranspose2d", "0");
  ConvTranspose2d layer(2, 3, 2);
  const Tensor before = layer(ones({2, 4, 4}));
  EXPECT_REFUSED(layer.set_weight(ones({3, 2, 2, 2})), "ConvTranspose2d", "[2, 3, 2, 2]", "[3, 2, 2, 2]");
  EXPECT_REFUSED(layer.set_weight(ones({2, 3, 2, 2}, kInt32)), "ConvTranspose2d", "int32");
  EXPECT_REFUSED(layer.set_weight({}), "ConvTranspose2d", "weight");
  EXPECT_REFUSED(layer.set_bias(ones({2})), "ConvTranspose2d", "[3]", "[2]");
  EXPECT_REFUSED(layer(ones({1, 7, 4, 4})), "ConvTranspose2d", "7");
  EXPECT_TRUE(identical(layer(ones({2, 4, 4})), before));
}

TEST(PoolingModules, PoolAndUnpool) {
  const Tensor input = Random(4).reals({2, 3, 7, 9}, -1, 1);
  const nn::AdaptiveMaxPool2d pool(nn::AdaptiveMaxPool2dOptions({3, 4}));
  const auto [want, want_indices] = reference::adaptive_max_pool2d_with_indices(input, pool.options);
  const auto [pooled, indices] = pool.forward_with_indices(input);
  EXPECT_TRUE(all_identical({pool(input), pool->forward(input), pooled, indices}, {want, want, want, want_indices}));

  const Tensor restored = reference::max_unpool2d(pooled, indices, nn::MaxUnpool2dOptions().output_size({7, 9}));
  EXPECT_TRUE(identical(nn::MaxUnpool2d()(pooled, indices, input.sizes()), restored));
  EXPECT_TRUE(identical(nn::MaxUnpool2d(2)(pooled, indices, Shape{7, 9}), restored));
  const nn::MaxUnpool2d sized(nn::MaxUnpool2dOptions().output_size({20, 20}));
  EXPECT_EQ(sized(pooled, indices).sizes(), (Shape{2, 3, 20, 20}));
  EXPECT_TRUE(identical(sized(pooled, indices, Shape{7, 9}), restored));
}

TEST(PoissonNllLossModule, UsesItsOptionsAsTheyAreNow) {
  const Tensor input = tensor({0.5F, 2.F}), target = tensor({3.F, 1.F});
  nn::PoissonNLLLoss loss(nn::PoissonNLLLossOptions().log_input(false).full(true).eps(0.25).reduction(kSum));
  EXPECT_TRUE(close(loss(input, target), reference::poisson_nll_loss(input, target, loss.options), 1e-6));
  loss.options.reduction(kNone);
  EXPECT_TRUE(close(loss(input, target), reference::poisson_nll_loss(input, target, loss.options), 1e-6));
}

TEST(Modules, PrintAsLibtorchsDo) {
  std::ostringstream stream;
  stream << nn::PoissonNLLLoss();
  EXPECT_EQ(stream.str(), "kernlet::nn::PoissonNLLLoss()");
  EXPECT_EQ(nn::AdaptiveMaxPool2d(nn::AdaptiveMaxPool2dOptions({3, std::nullopt})).to_string(),
            "kernlet::nn::AdaptiveMaxPool2d(output_size=[3, None])");
  EXPECT_EQ(nn::MaxUnpool2d(2).to_string(),
            "kernlet::nn::MaxUnpool2d(kernel_size=[2, 2], stride=[2, 2], padding=[0, 0])");
  EXPECT_EQ(ConvTranspose2d(2, 4, 3).to_string(),
            "kernlet::nn::ConvTranspose2d(2, 4, kernel_size=[3, 3], stride=[1, 1])");
  const auto options =
      ConvTranspose2dOptions(2, 4, 3).stride(2).padding(1).output_padding({1, 0}).groups(2).bias(false);
  EXPECT_EQ(ConvTranspose2d(options).to_string(),
            "kernlet::nn::ConvTranspose2d(2, 4, kernel_size=[3, 3], stride=[2, 2], padding=[1, 1], "
            "output_padding=[1, 0], groups=2, bias=false)");
}

}  // namespace
}  // namespace kernlet::test
