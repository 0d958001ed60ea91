#include <algorithm>

#include "simd/dispatch.h"
#include "support/calls.h"

namespace kernlet::test {
namespace {

using Options = F::ConvTranspose2dFuncOptions;

struct Layer {
  Shape input;
  Shape weight;
  Options options;
};

/// On small integers every order of summation gives the same result, so one wrong tap among thousands shows.
Call exact_call(Random& random, Layer layer, DType dtype = kFloat32) {
  if (!random.one_in(3)) {
    layer.options.bias(random.multiples({layer.weight[1] * layer.options.groups()}, -9, 9, 1, dtype));
  }
  const Tensor input = random.multiples(layer.input, -4, 4, 1, dtype);
  Call call = conv_call(input, random.multiples(layer.weight, -4, 4, 1, dtype), layer.options);
  call.tolerance = 1e-15;
  return call;
}

struct Bounds {
  int64_t kernel = 5, stride = 3, dilation = 3;
};

/// A legal layer with a random geometry, for an input of [batch, groups * in_channels, height, width].
Layer random_layer(Random& random, Shape input, int64_t out_channels, int64_t groups = 1, Bounds most = {}) {
  Pair kernel = 1, stride = 1, dilation = 1, padding = 0, extra = 0;
  for (int axis = 0; axis < 2; ++axis) {
    kernel.values[axis] = random.integer(1, most.kernel);
    stride.values[axis] = random.integer(1, most.stride);
    dilation.values[axis] = random.one_in(2) ? 1 : random.integer(1, most.dilation);
    extra.values[axis] = random.integer(0, std::max(stride[axis], dilation[axis]) - 1);
    const int64_t reach = dilation[axis] * (kernel[axis] - 1);
    const int64_t uncropped = (input[2 + axis] - 1) * stride[axis] + reach + extra[axis] + 1;
    padding.values[axis] = random.integer(0, std::min((uncropped - 1) / 2, reach + 2));
  }
  input[1] *= groups;
  return {input,
          {input[1], out_channels, kernel[0], kernel[1]},
          Options().stride(stride).padding(padding).output_padding(extra).dilation(dilation).groups(groups)};
}

void expect_exact(std::initializer_list<Layer> layers) {
  Random random(1);
  for (const Layer& layer : layers) EXPECT_TRUE(agrees(exact_call(random, layer)));
}

TEST(ConvTranspose2d, EveryWidth) {
  Random random(2);
  for (int64_t width = 1; width <= 70; ++width) {
    for (int round = 0; round < 8; ++round) {
      const Shape input{random.integer(1, 2), random.integer(1, 4), random.integer(1, 5), width};
      const Layer layer = random_layer(random, input, random.integer(1, 9));
      ASSERT_TRUE(agrees(exact_call(random, layer, random.float_type())));
    }
  }
}

TEST(ConvTranspose2d, EveryRemainderOfTheTile) {
  Random random(3);
  for (int64_t channels = 1; channels <= 13; ++channels) {
    for (const int64_t width : {1, 3, 4, 7, 8, 9, 15, 16, 17, 23, 24, 25, 32, 33}) {
      for (const int64_t stride : {1, 2, 3, 4}) {
        const Options options = Options().stride(stride).padding(1);
        ASSERT_TRUE(agrees(exact_call(random, {{1, 3, 3, width}, {3, channels, stride + 2, stride + 2}, options})));
      }
    }
  }
}

TEST(ConvTranspose2d, WholeBlocksOfOutputChannels) {
  Random random(16);
  for (int round = 0; round < 240; ++round) {
    const Shape shape{random.integer(1, 2), random.integer(1, 5), random.integer(1, 6), random.integer(1, 11)};
    const Layer layer = random_layer(random, shape, 4 * random.integer(2, 10), random.integer(1, 2));
    Call call = exact_call(random, layer);
    Tensor& weight = call.inputs[1];
    if (round % 3 == 0) weight = random.sprinkle(weight, {kInf, kNaN}, weight.numel());
    ASSERT_TRUE(agrees(call));
  }
}

TEST(ConvTranspose2d, Groups) {
  Random random(4);
  for (int round = 0; round < 200; ++round) {
    const Shape input{random.integer(1, 3), random.integer(1, 5), random.integer(1, 7), random.integer(1, 35)};
    const int64_t groups = random.integer(2, 5);
    const Layer layer = random_layer(random, input, random.integer(1, 9), groups);
    ASSERT_TRUE(agrees(exact_call(random, layer, random.float_type())));
  }
}

TEST(ConvTranspose2d, Depthwise) {
  Random random(5);
  for (int64_t width = 1; width <= 70; ++width) {
    const Shape input{random.integer(1, 2), 1, random.integer(1, 9), width};
    for (const int64_t multiplier : {1, 1, 2}) {
      const Layer layer = random_layer(random, input, multiplier, random.integer(1, 9));
      ASSERT_TRUE(agrees(exact_call(random, layer, random.float_type())));
    }
    for (int64_t padding = 0; padding <= std::min<int64_t>(width, 3); ++padding) {
      const Options doubling = Options().stride(2).padding(padding).groups(3);
      ASSERT_TRUE(agrees(exact_call(random, {{1, 3, 4, width}, {3, 1, 4, 4}, doubling})));
    }
  }
}

TEST(ConvTranspose2d, DepthwiseWithAMultiplierAtAnyStride) {
  Random random(14);
  for (int round = 0; round < 300; ++round) {
    const Shape input{random.integer(1, 2), random.integer(1, 2), random.integer(1, 30), random.integer(8, 70)};
    const Layer layer = random_layer(random, input, random.integer(1, 3), random.integer(1, 3), {.stride = 5});
    ASSERT_TRUE(agrees(exact_call(random, layer)));
  }
}

TEST(ConvTranspose2d, EveryCountOfInterleavedPhases) {
  Random random(15);
  for (int64_t stride = 2; stride <= 10; ++stride) {
    for (const int64_t width : {1, 2, 4, 5, 8, 9, 10, 17, 21}) {
      for (const int64_t channels : {1, 5}) {
        const Options options = Options().stride({2, stride}).padding({0, random.integer(0, stride - 1)});
        ASSERT_TRUE(agrees(exact_call(random, {{2, 1, 2, width}, {1, channels, 2, 2 * stride}, options})));
      }
    }
  }
}

TEST(ConvTranspose2d, OneOutputChannel) {
  Random random(6);
  for (int64_t width = 1; width <= 70; ++width) {
    const Shape input{random.integer(1, 2), random.integer(2, 9), random.integer(1, 8), width};
    ASSERT_TRUE(agrees(exact_call(random, random_layer(random, input, 1, 1, {.kernel = 9, .stride = 5}))));
    const int64_t scale = random.integer(2, 4);
    const Options enlarging = Options().stride(scale).padding(4).output_padding(scale - 1);
    ASSERT_TRUE(agrees(exact_call(random, {input, {input[1], 1, 9, 9}, enlarging})));
  }
}

// Input channels for several slices, and kernels that give some phases a tap more than others.
TEST(ConvTranspose2d, PhasesThatShareTheirFirstTaps) {
  Random random(17);
  for (int round = 0; round < 60; ++round) {
    const Shape input{1, random.pick<int64_t>({20, 150}), random.integer(2, 7), random.integer(2, 30)};
    ASSERT_TRUE(agrees(exact_call(random, random_layer(random, input, random.integer(1, 3), 1, {10, 4, 3}))));
  }
}

TEST(ConvTranspose2d, DepthwiseRowsOfEveryLength) {
  Random random(18);
  for (int64_t width = 8; width <= 140; ++width) {
    for (int round = 0; round < 3; ++round) {
      const Shape input{random.integer(1, 2), 1, random.integer(1, 11), width};
      ASSERT_TRUE(agrees(exact_call(random, random_layer(random, input, 1, 2, {5, round + 2, 2}))));
    }
  }
}

TEST(ConvTranspose2d, TinyImagesInBigBatches) {
  Random random(7);
  for (int round = 0; round < 150; ++round) {
    const Shape input{random.integer(2, 70), random.integer(1, 6), random.integer(1, 4), random.integer(1, 8)};
    const int64_t groups = random.integer(1, 2);
    ASSERT_TRUE(agrees(exact_call(random, random_layer(random, input, random.integer(1, 9), groups))));
  }
  expect_exact({{{3000, 5, 1, 1}, {5, 6, 4, 4}, {}}, {{700, 40, 2, 2}, {40, 5, 4, 4}, Options().stride(2).padding(1)}});
}

// In scratch, the zeros after one row are also those before the next.
TEST(ConvTranspose2d, EveryWidthOfBorder) {
  Random random(21);
  for (int64_t kernel = 1; kernel <= 12; ++kernel) {
    for (int64_t padding = 0; padding < kernel; ++padding) {
      for (const int64_t channels : {1, 5}) {
        const Shape input{3, 2, 3, kernel + random.integer(0, 30)};
        const Options options = Options().stride(random.integer(1, 2)).padding({0, padding});
        ASSERT_TRUE(agrees(exact_call(random, {input, {2, channels, 2, kernel}, options})));
      }
    }
  }
}

TEST(ConvTranspose2d, BigStridesAndDilations) {
  Random random(8);
  for (int round = 0; round < 150; ++round) {
    const Shape input{random.integer(1, 2), random.integer(1, 3), random.integer(1, 4), random.integer(1, 18)};
    const Layer layer = random_layer(random, input, random.integer(1, 5), 1, {.stride = 19, .dilation = 23});
    ASSERT_TRUE(agrees(exact_call(random, layer, random.float_type())));
  }
  expect_exact({
      {{1, 2, 2, 3}, {2, 2, 2, 2}, Options().stride({300, 500})},
      {{1, 2, 5, 9}, {2, 5, 3, 3}, Options().dilation({200, 700}).padding({199, 690})},
      {{1, 3, 3, 5}, {3, 2, 32, 32}, Options().stride(16).padding(8)},
      {{1, 2, 4, 4}, {2, 3, 1, 301}, Options().stride({1, 2})},
      {{1, 2, 3, 3}, {2, 3, 3, 3}, Options().dilation(1000000).padding(1000000)},
      {{1, 2, 1, 1}, {2, 3, 3, 3}, Options().stride(1000000)},
      {{1, 2, 3, 3}, {2, 3, 3, 3}, Options().stride(1000000).padding(999999)},
  });
}

TEST(ConvTranspose2d, InputsOfManyBandsAndColumnTiles) {
  Random random(9);
  for (const Shape& input :
       {Shape{1, 8, 3001, 5}, {2, 3, 2, 20011}, {1, 700, 9, 21}, {1, 300, 3, 517}, {1, 2100, 2, 9}, {3, 24, 67, 93}}) {
    for (const int64_t out_channels : {1, 3, 6}) {
      EXPECT_TRUE(agrees(exact_call(random, random_layer(random, input, out_channels, 1, {.kernel = 4}))));
    }
  }
  expect_exact({
      {{1, 2, 301, 517}, {2, 1, 4, 4}, Options().stride(2).padding(1).groups(2)},
      {{1, 2, 2, 100003}, {2, 1, 3, 3}, Options().stride(2).groups(2)},
      {{2, 130, 5, 6}, {130, 131, 4, 4}, Options().stride(2).padding(1)},
  });
}

TEST(ConvTranspose2d, UnbatchedInput) {
  expect_exact({{{4, 5, 11}, {4, 3, 3, 2}, Options().stride(2).groups(2)}, {{1, 1, 1}, {1, 1, 1, 1}, {}}});
}

TEST(ConvTranspose2d, FractionsRoundLikeTheReference) {
  Random random(10);
  for (int round = 0; round < 60; ++round) {
    const DType dtype = random.float_type();
    const Shape shape{1, random.integer(1, 40), random.integer(1, 6), random.integer(1, 30)};
    const Layer layer = random_layer(random, shape, random.integer(1, 9));
    const Tensor input = random.reals(layer.input, -1, 1, dtype);
    ASSERT_TRUE(agrees(conv_call(input, random.reals(layer.weight, -1, 1, dtype), layer.options)));
  }
}

// Zeros that a kernel pads with must not meet an infinity: only real taps may make a NaN.
TEST(ConvTranspose2d, NonFiniteValuesReachOnlyTheirOwnCells) {
  Random random(11);
  for (int round = 0; round < 300; ++round) {
    const Shape shape{random.integer(1, 3), random.integer(1, 3), random.integer(1, 5), random.integer(1, 26)};
    const int64_t groups = random.integer(1, 2);
    const Layer layer = random_layer(random, shape, random.integer(1, 6), groups);
    Call call = exact_call(random, layer, random.float_type());
    Tensor& spoiled = call.inputs[round % 2];
    spoiled = random.sprinkle(spoiled, {kInf, -kInf, kNaN}, spoiled.numel() / 2 + 1);
    ASSERT_TRUE(agrees(call)) << (round % 2 == 0 ? "in the input" : "in the weight");
  }
}

TEST(ConvTranspose2d, Avx512GivesTheBitsOfAvx2) {
  if (supported_instruction_sets().back() != "avx512") GTEST_SKIP() << "This CPU has no AVX-512.";
  const auto same_bits = [](const Tensor& input, const Tensor& weight, const Options& options) {
    use_instruction_set("avx2");
    const Tensor want = F::conv_transpose2d(input, weight, options);
    use_instruction_set("avx512");
    return identical(F::conv_transpose2d(input, weight, options), want);
  };
  Random random(512);
  for (int64_t outputs = 1; outputs <= 20; ++outputs) {
    for (const int64_t width : {3, 8, 16, 21, 40, 56, 64}) {
      // Enough channels for several slices, between which the sums go through memory.
      const Tensor input = random.reals({1, random.pick({5, 150}), random.integer(1, 5), width}, -1, 1);
      const int64_t kernel = random.integer(1, 6);
      const Tensor weight = random.reals({input.size(1), outputs, kernel, kernel}, -1, 1);
      ASSERT_TRUE(
          same_bits(input, weight, Options().stride(random.integer(1, 3)).bias(random.reals({outputs}, -1, 1))));
    }
  }
  for (int64_t width = 14; width <= 270; ++width) {
    const Tensor input = random.reals({random.integer(1, 2), 2, random.integer(2, 9), width}, -1, 1);
    const auto depthwise = Options().groups(2).bias(random.reals({2}, -1, 1));
    const int64_t kernel = random.integer(1, 6);
    ASSERT_TRUE(
        same_bits(input, random.reals({2, 1, kernel, kernel}, -1, 1), Options(depthwise).stride(random.integer(1, 4))));
    const auto doubling = Options(depthwise).stride(2).padding({random.integer(0, 2), random.integer(0, 2)});
    ASSERT_TRUE(same_bits(input, random.reals({2, 1, 4, 4}, -1, 1), doubling));
  }
}

}  // namespace
}  // namespace kernlet::test
