// The functions answer to PyTorch, and here each layer answers to its function.
#include <set>

#include "support/calls.h"

namespace kernlet::test {
namespace {

class Layers : public ::testing::Test {
 protected:
  /// Draws new values for all the layer's tensors.
  template <class Layer>
  Layer drawn(const Layer& layer) {
    for (const auto& [key, tensor] : layer->state_dict()) tensor.copy_(random.reals(tensor.sizes(), 0.5, 2));
    return layer;
  }

  template <class Layer>
  AssertionResult gives(const Layer& layer, const Tensor& want, const auto&... inputs) {
    seen.insert(Layer::Impl::kName);
    if constexpr (sizeof...(inputs) == 0) {
      return identical(layer(x), want);
    } else {
      return identical(layer(inputs...), want);
    }
  }

  Tensor padded(const Shape& pads, PaddingMode mode, double value = 0) const {
    return F::pad(x, F::PadFuncOptions(pads).mode(mode).value(value));
  }

  void check_weighted();
  void check_norms();
  void check_shapes();
  void check_activations();

  Random random{1};
  const Tensor x = random.reals({2, 4, 6, 10}, -4, 8);
  std::set<nn::detail::LayerName> seen;
};

void Layers::check_weighted() {
  const nn::Conv2d conv(nn::Conv2dOptions(4, 6, {3, 2}).stride({1, 2}).padding({2, 1}).dilation(2).groups(2));
  const auto geometry = F::Conv2dFuncOptions().stride({1, 2}).padding({2, 1}).dilation(2).groups(2).bias(conv->bias);
  EXPECT_TRUE(gives(conv, F::conv2d(x, conv->weight, geometry)));
  for (const PaddingMode mode : {kReflect, kReplicate, kCircular}) {
    const nn::Conv2d even(nn::Conv2dOptions(4, 2, {4, 3}).padding(kSame).padding_mode(mode).bias(false));
    EXPECT_TRUE(gives(even, F::conv2d(padded({1, 1, 1, 2}, mode), even->weight)));
    const nn::Conv2d sides(nn::Conv2dOptions(4, 2, 3).padding({1, 2}).padding_mode(mode).bias(false));
    EXPECT_TRUE(gives(sides, F::conv2d(padded({2, 2, 1, 1}, mode), sides->weight)));
  }
  const nn::ConvTranspose2d up(4, 3, 2);
  EXPECT_TRUE(gives(up, F::conv_transpose2d(x, up->weight, F::ConvTranspose2dFuncOptions().bias(up->bias))));
  const nn::Linear dense(10, 7);
  EXPECT_TRUE(gives(dense, linear(x, dense->weight, dense->bias)));
  const auto slopes = drawn(nn::PReLU(nn::PReLUOptions().num_parameters(4)));
  EXPECT_TRUE(gives(slopes, prelu(x, slopes->weight)));
  EXPECT_TRUE(gives(nn::PReLU(), leaky_relu(x, 0.25)));
}

void Layers::check_norms() {
  const auto by_statistics = [](const Tensor& input, const auto& layer) {
    const auto options = F::BatchNormFuncOptions().weight(layer->weight).bias(layer->bias).eps(0.5);
    return F::batch_norm(input, layer->running_mean, layer->running_var, options);
  };
  const auto batch = drawn(nn::BatchNorm2d(nn::BatchNorm2dOptions(4).eps(0.5)));
  EXPECT_TRUE(gives(batch, by_statistics(x, batch)));
  const auto lines = drawn(nn::BatchNorm1d(nn::BatchNorm1dOptions(4).eps(0.5)));
  EXPECT_TRUE(gives(lines, by_statistics(x.flatten(2), lines), x.flatten(2)));
  const auto tracking = drawn(nn::InstanceNorm2d(nn::InstanceNorm2dOptions(4).eps(0.5).track_running_stats(true)));
  EXPECT_TRUE(gives(tracking, by_statistics(x, tracking)));
  EXPECT_TRUE(gives(nn::InstanceNorm2d(4), F::instance_norm(x)));
  EXPECT_TRUE(gives(nn::InstanceNorm2d(4), F::instance_norm(x)[1], x[1]));
  const auto group = drawn(nn::GroupNorm(nn::GroupNormOptions(2, 4).eps(0.5)));
  EXPECT_TRUE(
      gives(group, F::group_norm(x, F::GroupNormFuncOptions(2).weight(group->weight).bias(group->bias).eps(0.5))));
  const auto last = drawn(nn::LayerNorm(nn::LayerNormOptions({6, 10}).eps(0.5)));
  EXPECT_TRUE(
      gives(last, F::layer_norm(x, F::LayerNormFuncOptions({6, 10}).weight(last->weight).bias(last->bias).eps(0.5))));
}

void Layers::check_shapes() {
  EXPECT_TRUE(gives(nn::Identity(), x));
  EXPECT_TRUE(gives(nn::Dropout(0.9), x));
  EXPECT_TRUE(gives(nn::Dropout2d(), x));
  EXPECT_TRUE(gives(nn::Flatten(), x.view({2, 240})));
  EXPECT_TRUE(gives(nn::Flatten(nn::FlattenOptions().start_dim(0).end_dim(-2)), x.view({48, 10})));
  const auto larger = nn::UpsampleOptions().scale_factor({2, 1.5}).mode(kBilinear).align_corners(true);
  EXPECT_TRUE(gives(nn::Upsample(larger), F::interpolate(x, larger)));
  EXPECT_TRUE(gives(nn::PixelShuffle(2), pixel_shuffle(x, 2)));
  EXPECT_TRUE(gives(nn::PixelUnshuffle(2), pixel_unshuffle(x, 2)));
  EXPECT_TRUE(gives(nn::MaxPool2d(3), max_pool2d(x, 3)));
  EXPECT_TRUE(gives(nn::AvgPool2d(nn::AvgPool2dOptions(3).stride(2).padding(1)), avg_pool2d(x, 3, 2, 1)));
  EXPECT_TRUE(gives(nn::AdaptiveMaxPool2d(4), F::adaptive_max_pool2d(x, {4})));
  EXPECT_TRUE(gives(nn::AdaptiveAvgPool2d(1), adaptive_avg_pool2d(x, 1)));
  const auto [pooled, indices] = nn::MaxPool2d(2)->forward_with_indices(x);
  EXPECT_TRUE(gives(nn::MaxUnpool2d(2), F::max_unpool2d(pooled, indices, {2}), pooled, indices));
  EXPECT_TRUE(gives(nn::ZeroPad2d(1), padded({1, 1, 1, 1}, kConstant)));
  EXPECT_TRUE(
      gives(nn::ConstantPad2d(nn::ConstantPad2dOptions({1, 0, 2, 3}, 1.5)), padded({1, 0, 2, 3}, kConstant, 1.5)));
  EXPECT_TRUE(gives(nn::ReflectionPad2d(nn::ReflectionPad2dOptions({1, 0, 2, 3})), padded({1, 0, 2, 3}, kReflect)));
  EXPECT_TRUE(gives(nn::ReplicationPad2d(2), padded({2, 2, 2, 2}, kReplicate)));
  EXPECT_TRUE(gives(nn::CircularPad2d(2), padded({2, 2, 2, 2}, kCircular)));
}

void Layers::check_activations() {
  EXPECT_TRUE(gives(nn::ReLU(), relu(x)));
  EXPECT_TRUE(gives(nn::ReLU6(), relu6(x)));
  EXPECT_TRUE(gives(nn::LeakyReLU(nn::LeakyReLUOptions().negative_slope(0.2)), leaky_relu(x, 0.2)));
  EXPECT_TRUE(gives(nn::ELU(nn::ELUOptions().alpha(2)), F::elu(x, F::ELUFuncOptions().alpha(2))));
  EXPECT_TRUE(gives(nn::SELU(), selu(x)));
  EXPECT_TRUE(gives(nn::GELU(nn::GELUOptions().approximate("tanh")), gelu(x, "tanh")));
  EXPECT_TRUE(gives(nn::SiLU(), silu(x)));
  EXPECT_TRUE(gives(nn::Mish(), mish(x)));
  EXPECT_TRUE(gives(nn::Hardswish(), hardswish(x)));
  EXPECT_TRUE(gives(nn::Hardsigmoid(), hardsigmoid(x)));
  EXPECT_TRUE(gives(nn::Sigmoid(), sigmoid(x)));
  EXPECT_TRUE(gives(nn::Tanh(), tanh(x)));
  EXPECT_TRUE(gives(nn::Softplus(nn::SoftplusOptions().beta(3)), F::softplus(x, F::SoftplusFuncOptions().beta(3))));
  EXPECT_TRUE(gives(nn::Softmax(1), softmax(x, 1)));
  EXPECT_TRUE(gives(nn::LogSoftmax(-2), log_softmax(x, -2)));
  EXPECT_TRUE(gives(nn::PoissonNLLLoss(), F::poisson_nll_loss(x, x.abs()), x, x.abs()));
}

TEST_F(Layers, EachGivesWhatItsFunctionGives) {
  check_weighted();
  check_norms();
  check_shapes();
  check_activations();
#define KERNLET_EXPECT_SEEN(Name, ...) EXPECT_TRUE(seen.contains(nn::detail::LayerName::Name)) << #Name;
  KERNLET_LAYERS(KERNLET_EXPECT_SEEN)
#undef KERNLET_EXPECT_SEEN
}

TEST_F(Layers, NormsStartAsPyTorchsDo) {
  EXPECT_TRUE(all_identical(nn::BatchNorm2d(3)->state_dict().values(), {ones({3}), zeros({3}), zeros({3}), ones({3})}));
  EXPECT_TRUE(all_identical(nn::GroupNorm(1, 3)->parameters(), {ones({3}), zeros({3})}));
  EXPECT_TRUE(all_identical(nn::LayerNorm(nn::LayerNormOptions({2, 3}))->parameters(), {ones({2, 3}), zeros({2, 3})}));
  EXPECT_TRUE(nn::InstanceNorm2d(3)->state_dict().is_empty());
}

TEST_F(Layers, WeightsStartWithinOneOverTheRootOfTheirInputs) {
  for (const Tensor& weight :
       {nn::Linear(100, 30)->weight, nn::Conv2d(nn::Conv2dOptions(8, 30, 5).groups(2))->weight}) {
    EXPECT_NEAR(weight.max().item<double>(), 0.0975, 0.00251);
    EXPECT_NEAR(weight.min().item<double>(), -0.0975, 0.00251);
  }
}

TEST_F(Layers, ABatchNormWithNoStatisticsUsesTheBatchs) {
  const Tensor want = (x - x.mean({0, 2, 3}, true)) / (x.std({0, 2, 3}, false, true).square() + 1e-5).sqrt();
  EXPECT_TRUE(close(nn::BatchNorm2d(nn::BatchNorm2dOptions(4).track_running_stats(false))(x), want, 1e-6));
}

TEST_F(Layers, RefuseUnderTheirOwnNames) {
  EXPECT_REFUSED(nn::Conv2d(3, 2, 1)(x), "Conv2d", "3", "4");
  EXPECT_REFUSED(nn::Linear(3, 2)(x), "Linear", "[2, 3]");
  EXPECT_REFUSED(nn::BatchNorm1d(4)(x), "BatchNorm1d", "[2, 4, 6, 10]");
  EXPECT_REFUSED(nn::BatchNorm2d(4)(x[0]), "BatchNorm2d", "[4, 6, 10]");
  EXPECT_REFUSED(nn::GroupNorm(3, 4), "GroupNorm", "3", "4");
  EXPECT_REFUSED(nn::ZeroPad2d(nn::ZeroPad2dOptions({1, 2}))(x), "ZeroPad2d", "[1, 2]");
}

}  // namespace
}  // namespace kernlet::test
