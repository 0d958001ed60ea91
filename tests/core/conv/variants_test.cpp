// The convolutions that have kernels of their own, and the shapes that take another way than their neighbours.
#include "support/float64.h"
#include "support/threads.h"

namespace kernlet::test {
namespace {

struct Layer {
  Shape input;
  Tensor weight;
  F::Conv2dFuncOptions options;

  Tensor operator()(const Tensor& x) const {
    auto own = options;
    return F::conv2d(x, weight.to(x.dtype()), own.bias(options.bias().to(x.dtype())));
  }
};

Layer layer_of(Random& random, Shape input, const Shape& weight, F::Conv2dFuncOptions options) {
  return {std::move(input), random.reals(weight, -1, 1), options.bias(random.reals({weight[0]}, -1, 1))};
}

Layer three_by_three(Random& random) {
  const int64_t groups = random.integer(1, 2);
  const int64_t channels = random.pick<int64_t>({1, 3, 8, 17, 70});
  return layer_of(random, {random.integer(1, 2), groups * channels, random.integer(3, 22), random.integer(3, 40)},
                  {groups * random.pick<int64_t>({1, 7, 16, 35}), channels, 3, 3},
                  F::Conv2dFuncOptions().groups(groups).padding({random.integer(0, 2), random.integer(0, 2)}));
}

Layer pointwise(Random& random) {
  const int64_t groups = random.integer(1, 2);
  const int64_t channels = random.pick<int64_t>({1, 5, 32, 260});
  return layer_of(random, {random.integer(1, 2), groups * channels, random.integer(4, 20), random.integer(4, 60)},
                  {groups * random.integer(1, 19), channels, 1, 1}, F::Conv2dFuncOptions().groups(groups));
}

Layer depthwise(Random& random) {
  const auto pair = [&](int64_t low, int64_t high) {
    return Pair{random.integer(low, high), random.integer(low, high)};
  };
  const int64_t channels = random.integer(1, 20);
  const Pair kernel = pair(1, 7);
  const Pair dilation = random.one_in(4) ? pair(1, 3) : Pair(1);
  const auto side = [&](int axis, int64_t more) {
    return (kernel[axis] - 1) * dilation[axis] + random.integer(1, more);
  };
  return layer_of(random, {random.integer(1, 2), channels, side(0, 40), side(1, random.pick<int64_t>({4, 30, 700}))},
                  {channels, 1, kernel[0], kernel[1]},
                  F::Conv2dFuncOptions().groups(channels).stride(pair(1, 2)).padding(pair(0, 3)).dilation(dilation));
}

Layer depthwise_strided(Random& random) {
  const int64_t channels = random.integer(1, 20);
  const Pair padding{random.integer(0, 1), random.integer(0, 1)};
  const auto side = [&](int axis, int64_t more) { return 2 - 2 * padding[axis] + random.integer(1, more); };
  return layer_of(random, {random.integer(1, 2), channels, side(0, 40), side(1, random.pick<int64_t>({4, 40, 700}))},
                  {channels, 1, 3, 3}, F::Conv2dFuncOptions().groups(channels).stride(2).padding(padding));
}

Layer one_window(Random& random) {
  const Shape input{random.integer(1, 5), random.pick<int64_t>({1, 7, 300}), random.integer(1, 4),
                    random.integer(1, 4)};
  return layer_of(random, input, {random.integer(1, 40), input[1], input[2], input[3]},
                  F::Conv2dFuncOptions().stride(random.integer(1, 2)));
}

constexpr std::pair<Variant, Layer (*)(Random&)> kKinds[] = {{Variant::kConvWinograd, three_by_three},
                                                             {Variant::kConvLinear, one_window},
                                                             {Variant::kConvPointwise, pointwise},
                                                             {Variant::kConvDepthwise, depthwise},
                                                             {Variant::kConvDepthwiseStrided, depthwise_strided}};

AssertionResult agrees_when_forced(Variant variant, const Unary& function, const Tensor& input) {
  const Tensor want = function(input.to(kFloat64)).to(kFloat32);
  return on_every_instruction_set([&] {
           const ForcedVariant forced(variant);
           const AssertionResult result = close(function(input), want, 1e-5);
           return forced_variant_was_taken() ? result : ::testing::AssertionFailure() << "it was not taken";
         })
         << " for " << name_of(variant) << " of " << describe(input);
}

TEST(ConvVariants, AgreeWithFloat64) {
  Random random(1);
  for (const auto& [variant, make] : kKinds) {
    for (int round = 0; round < 40; ++round) {
      const Layer layer = make(random);
      ASSERT_TRUE(agrees_when_forced(variant, layer, random.reals(layer.input, -1, 3))) << describe(layer.weight);
    }
  }
}

TEST(ConvVariants, KeepNaNAndInfinityInTheirPlaces) {
  Random random(2);
  for (const auto& [variant, make] : kKinds) {
    for (int round = 0; round < 12; ++round) {
      Layer layer = make(random);
      Tensor input = random.reals(layer.input, -1, 1);
      Tensor& spoilt = round % 3 == 0 ? layer.weight : input;
      spoilt = random.sprinkle(spoilt, {kNaN, kInf, -kInf}, spoilt.numel() / 3 + 1);
      ASSERT_TRUE(agrees_when_forced(variant, layer, input)) << describe(layer.weight);
    }
  }
}

TEST(ConvVariants, AnEdgeFilterFindsNothingInAFlatPicture) {
  const Tensor laplacian = tensor({0.F, 1.F, 0.F, 1.F, -4.F, 1.F, 0.F, 1.F, 0.F}, {3, 3}).expand({16, 16, 3, 3});
  const auto filter = [&] { return F::conv2d(full({1, 16, 24, 23}, 255), laplacian); };
  EXPECT_TRUE(on_every_kernel([&] { return close(filter(), zeros({1, 16, 22, 21}), 1e-5); }));
}

TEST(ConvVariants, HaveTheSameBitsOnAnyNumberOfThreads) {
  Random random(3);
  for (const auto& [variant, make] : kKinds) {
    const ForcedVariant forced(variant);
    for (int round = 0; round < 6; ++round) {
      const Layer layer = make(random);
      const Tensor input = random.reals(layer.input, -1, 1);
      ASSERT_TRUE(same_for_any_thread_count([&] { return Tensors{layer(input)}; })) << name_of(variant);
    }
  }
}

TEST(ConvVariants, DilatedTapsOfManyChannelsArePackedApart) {
  Random random(4);
  for (const int64_t stride : {1, 2}) {
    const auto options = F::Conv2dFuncOptions().dilation(12).padding(12).stride(stride);
    const Layer layer = layer_of(random, {1, 200, 29, 17}, {5, 200, 3, 3}, options);
    EXPECT_TRUE(agrees_when_forced(Variant::kConvGemm, layer, random.reals(layer.input, -1, 1)));
    const Unary transposed = [&](const Tensor& x) {
      return F::conv_transpose2d(x, layer.weight.transpose(0, 1).to(x.dtype()),
                                 F::ConvTranspose2dFuncOptions().dilation(12).padding(12).stride(stride));
    };
    EXPECT_TRUE(agrees_when_forced(Variant::kConvGemm, transposed, random.reals(layer.input, -1, 1)));
  }
}

TEST(ConvVariants, ALoneCellIsTransposedByAMatrixProduct) {
  Random random(6);
  for (int round = 0; round < 20; ++round) {
    const int64_t channels = random.pick<int64_t>({1, 7, 300});
    const Tensor weight =
        random.reals({channels, random.integer(1, 40), random.integer(1, 4), random.integer(1, 4)}, -1, 1);
    const Tensor bias = random.reals({weight.size(1)}, -1, 1);
    const Unary layer = [&](const Tensor& x) {
      return F::conv_transpose2d(x, weight.to(x.dtype()),
                                 F::ConvTranspose2dFuncOptions().bias(bias.to(x.dtype())).stride(1 + round % 2));
    };
    const Tensor input = random.reals({random.integer(1, 5), channels, 1, 1}, -1, 1);
    ASSERT_TRUE(agrees_when_forced(Variant::kConvLinear, layer, input)) << describe(weight);
  }
}

TEST(ConvVariants, RowsOfFourArePackedInPairs) {
  Random random(7);
  for (int round = 0; round < 12; ++round) {
    const int64_t kernel = random.integer(2, 5), stride = random.integer(1, 2), padding = random.integer(0, 1);
    const int64_t batch = random.integer(1, 3), rows = random.integer(2, 5);
    const auto dense = [&](int64_t strided) { return (strided - 1) * stride + kernel - 2 * padding; };
    const Layer layer = layer_of(random, {batch, 9, dense(rows), dense(4)}, {67, 9, kernel, kernel},
                                 F::Conv2dFuncOptions().stride(stride).padding(padding));
    ASSERT_TRUE(agrees_when_forced(Variant::kConvGemm, layer, random.reals(layer.input, -1, 1)));
    const Unary transposed = [&](const Tensor& x) {
      return F::conv_transpose2d(x, layer.weight.transpose(0, 1).to(x.dtype()),
                                 F::ConvTranspose2dFuncOptions().stride(2).padding((kernel - 1) / 2));
    };
    ASSERT_TRUE(agrees_when_forced(Variant::kConvGemm, transposed, random.reals({batch, 9, rows, 4}, -1, 1)));
  }
}

TEST(ConvVariants, AFewSamplesGoThroughAVeryLongKernel) {
  // Two impulses give the kernel twice.
  const Tensor kernel = Random(5).multiples({1, 1, 1, 200'000}, -9, 9, 1);
  const Tensor impulses =
      F::pad(ones({1, 1, 1, 1}), F::PadFuncOptions({0, 15})) + F::pad(ones({1, 1, 1, 1}), F::PadFuncOptions({15, 0}));
  const Tensor want = F::pad(kernel, F::PadFuncOptions({0, 15})) + F::pad(kernel, F::PadFuncOptions({15, 0}));
  EXPECT_TRUE(close(F::conv_transpose2d(impulses, kernel), want, 1e-9));
  EXPECT_TRUE(close(F::conv2d(impulses, kernel.flip({3}), F::Conv2dFuncOptions().padding({0, 199'999})), want, 1e-9));
}

}  // namespace
}  // namespace kernlet::test
