// float64 gradients answer to finite differences of the naive reference, and float32 ones to those, element by element.
#include <algorithm>
#include <cmath>

#include "reference/reference.h"
#include "support/heap.h"
#include "support/threads.h"

namespace kernlet::test {
namespace {

using ConvOptions = F::ConvTranspose2dFuncOptions;
using GridOptions = F::GridSampleFuncOptions;

struct Differentiable {
  Call forward;
  /// Takes the forward call's inputs and then `grad_output`. Gives the gradients of the leading inputs.
  std::function<Tensors(const Tensors&)> backward;

  Tensors arguments(Random& random) const {
    const Tensor output = forward.library(forward.inputs)[0];
    Tensors all = forward.inputs;
    all.push_back(random.reals(output.sizes(), -1, 1, output.dtype()));
    return all;
  }
};

Differentiable conv(Random& random, const Shape& input, const Shape& weight, ConvOptions options) {
  options.bias(random.reals({weight[1] * options.groups()}, -1, 1));
  return {conv_call(random.reals(input, -1, 1), random.reals(weight, -1, 1), options), [=](const Tensors& x) {
            const auto all = F::conv_transpose2d_backward(x[3], x[0], x[1], ConvOptions(options).bias(x[2]));
            return Tensors{all.input, all.weight, all.bias};
          }};
}

Differentiable sample(const Tensor& input, const Tensor& grid, const GridOptions& options) {
  return {grid_call(input, grid, options), [=](const Tensors& x) {
            const auto all = F::grid_sample_backward(x[2], x[0], x[1], options);
            return Tensors{all.input, all.grid};
          }};
}

/// Odd multiples of 1/2048: they become pixel coordinates with no rounding, and never lie on a kink.
Tensor smooth_grid(Random& random, const Shape& shape, double reach) {
  const Tensor grid = random.multiples(shape, -reach, reach, 1.0 / 1024);
  for (float& coordinate : grid.data<float>()) coordinate += 1.0F / 2048;
  return grid;
}

Differentiable affine(Random& random, const Shape& size, bool align_corners) {
  const auto options = F::AffineGridFuncOptions(size).align_corners(align_corners);
  const int64_t axes = std::ssize(size) - 2;
  return {affine_call(random.reals({size[0], axes, axes + 1}, -1, 1), options),
          [=](const Tensors& x) { return Tensors{F::affine_grid_backward(x[1], x[0], options).theta}; }};
}

/// No two values are close, so a small step moves no maximum.
Differentiable pool(Random& random, const Shape& shape, OptionalPair size) {
  const Tensor input = empty(shape);
  const std::span<float> values = input.data<float>();
  for (int64_t i = 0; i < input.numel(); ++i) {
    values[i] = static_cast<float>(i) / 1024;
    std::swap(values[i], values[random.integer(0, i)]);
  }
  return {pool_call(input, size),
          [=](const Tensors& x) { return Tensors{F::adaptive_max_pool2d_backward(x[1], x[0], size).input}; }};
}

Differentiable unpool(Random& random, const Shape& shape, DType index_type) {
  const auto [values, indices] = F::adaptive_max_pool2d_with_indices(
      random.reals({shape[0], 2 * shape[1], 3 * shape[2]}, -1, 1), OptionalPair(shape[1], shape[2]));
  const auto options = F::MaxUnpool2dFuncOptions().output_size({2 * shape[1], 3 * shape[2]});
  return {unpool_call(values, indices.to(index_type), options),
          [=](const Tensors& x) { return Tensors{F::max_unpool2d_backward(x[2], x[0], x[1], options).input}; }};
}

Differentiable loss(Random& random, const Shape& input, const Shape& target, const nn::PoissonNLLLossOptions& options) {
  const Tensor targets = random.multiples(target, 0, 5, 0.125);
  for (float& count : targets.data<float>()) count += 0.0625F;
  return {loss_call(random.reals(input, 0.25, 2), targets, options), [=](const Tensors& x) {
            const auto all = F::poisson_nll_loss_backward(x[2], x[0], x[1], options);
            return Tensors{all.input, all.target};
          }};
}

/// Along a random direction in one input, so that an error in any element shows.
AssertionResult is_the_slope(const Call& forward, const Tensors& arguments, std::size_t index, const Tensor& gradient,
                             Random& random) {
  constexpr double kStep = 1e-6;
  const Tensor direction = random.reals(gradient.sizes(), -1, 1, kFloat64);
  const std::span<double> along = direction.data<double>();
  const auto output_at = [&](double step) {
    Tensors moved = arguments;
    moved[index] = moved[index].clone();
    auto shift = along.begin();
    for (double& value : moved[index].data<double>()) value += step * *shift++;
    return forward.reference(moved)[0];
  };
  const Tensor after = output_at(kStep), before = output_at(-kStep);
  const std::span<double> high = after.data<double>(), low = before.data<double>();
  const std::span<double> grads = arguments.back().data<double>(), slopes = gradient.data<double>();
  double measured = 0, claimed = 0, noise = 1;
  for (std::size_t i = 0; i < grads.size(); ++i) {
    measured += grads[i] * (high[i] - low[i]) / (2 * kStep);
    noise = std::hypot(noise, high[i]);
  }
  for (std::size_t i = 0; i < along.size(); ++i) claimed += slopes[i] * along[i];
  if (std::abs(measured - claimed) <= 1e-7 * (noise + std::abs(measured))) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << forward.name << "-> the slope along input " << index << " is " << claimed
                                       << ", but finite differences give " << measured;
}

AssertionResult is_right(const Differentiable& call, Random& random) {
  const Tensors arguments = call.arguments(random);
  Tensors wide = arguments;
  for (Tensor& tensor : wide) tensor = tensor.dtype() == kFloat32 ? tensor.to(kFloat64) : tensor;
  Tensors want = call.backward(wide);
  for (std::size_t i = 0; i < want.size(); ++i) {
    if (AssertionResult result = is_the_slope(call.forward, wide, i, want[i], random); !result) return result;
    want[i] = want[i].to(kFloat32);
  }
  return agrees({call.forward.name, arguments, call.backward, [&](const Tensors&) { return want; }, 2e-5});
}

TEST(Gradients, ConvTranspose2dOnRandomShapes) {
  Random random(1);
  for (int64_t round = 0; round < 200; ++round) {
    const Pair sides(random.integer(1, 6), 1 + round % 40), kernel(random.integer(1, 4), random.integer(1, 5));
    const Pair stride(random.integer(1, 3), random.integer(1, 4));
    const Pair dilation(random.pick({1, 1, 2}), random.pick({1, 1, 2, 3}));
    const auto padding = [&](int axis) {
      return random.integer(0, std::min<int64_t>(5, ((sides[axis] - 1) * stride[axis] + kernel[axis] - 1) / 2));
    };
    const auto extra = [&](int axis) { return random.integer(0, std::max(stride[axis], dilation[axis]) - 1); };
    const int64_t groups = random.pick({1, 1, 2, 3}), channels = groups * random.integer(1, 8);
    const auto options =
        ConvOptions().stride(stride).dilation(dilation).groups(groups).padding({padding(0), padding(1)});
    const Shape input{random.integer(1, 3), channels, sides[0], sides[1]};
    const Shape weight{channels, random.integer(1, 5), kernel[0], kernel[1]};
    ASSERT_TRUE(
        is_right(conv(random, input, weight, ConvOptions(options).output_padding({extra(0), extra(1)})), random));
  }
}

TEST(Gradients, ConvTranspose2dBeyondOneBlock) {
  Random random(2);
  const auto options = ConvOptions().stride(2).padding(1);
  for (const Shape& input : {Shape{1, 7, 2, 1031}, {2, 4, 37, 29}, {41, 3, 5, 5}, {1, 2, 700, 1}, {600, 13, 1, 1}}) {
    EXPECT_TRUE(is_right(conv(random, input, {input[1], 2, 3, 4}, options), random));
  }
  EXPECT_TRUE(is_right(conv(random, {2, 14, 6, 8}, {14, 31, 3, 3}, options), random));
  EXPECT_TRUE(is_right(conv(random, {5, 9, 9}, {5, 1, 13, 13}, ConvOptions(options).stride(3)), random));
  EXPECT_TRUE(is_right(conv(random, {1, 2, 3, 3}, {2, 2, 3, 3}, ConvOptions().stride(100000).padding(99999)), random));
  EXPECT_TRUE(is_right(conv(random, {1, 2, 8, 8}, {2, 2, 3, 3}, ConvOptions().dilation(99999).padding(99999)), random));
}

TEST(Gradients, CroppedCellsDoNotMeetInfinities) {
  const Tensor input = tensor({kInf, 1.F}, {1, 1, 1, 2}), weight = tensor({kInf, 2.F, 3.F}, {1, 1, 1, 3});
  const auto all = F::conv_transpose2d_backward(ones({1, 1, 1, 2}), input, weight, ConvOptions().padding({0, 1}));
  EXPECT_TRUE(identical(all.input, tensor({5.F, kInf}, {1, 1, 1, 2})));
  EXPECT_TRUE(identical(all.weight, tensor({1.F, kInf, kInf}, {1, 1, 1, 3})));
}

TEST(Gradients, GridSampleWithEveryOption) {
  Random random(3);
  for (const int64_t count : {1, 7, 8, 9, 15, 17, 119, 127, 128, 129, 255, 256, 511, 512, 513, 1030}) {
    for (const int64_t rank : {4, 5}) {
      for (const auto& options : every_grid_option(rank)) {
        const int64_t batch = random.integer(1, 2);
        Shape input{batch, random.integer(1, 5), random.integer(1, 9), random.integer(1, 20)};
        Shape grid{batch, 1, count, rank - 2};
        if (rank == 5) {
          input.insert(input.begin() + 2, random.integer(1, 4));
          grid.insert(grid.begin() + 1, 1);
        }
        const Tensor points = smooth_grid(random, grid, random.pick({0.6, 1.2, 4.0}));
        ASSERT_TRUE(is_right(sample(random.reals(input, -1, 1), points, options), random));
      }
    }
  }
}

TEST(Gradients, WildCoordinatesStayInBoundsAndSpoilNoOtherPoint) {
  Random random(4);
  for (const int64_t axes : {2, 3}) {
    for (const auto& options : every_grid_option(axes + 2)) {
      const Tensor input = random.reals(axes == 2 ? Shape{1, 2, 3, 4} : Shape{1, 2, 2, 3, 4}, -1, 1);
      const Tensor tame = smooth_grid(random, axes == 2 ? Shape{1, 9, 33, 2} : Shape{1, 1, 9, 33, 3}, 1.2);
      const Tensor wild = random.sprinkle(tame, {kNaN, kInf, -kInf, 3e38, -1e30, 1e10, -0x1p31, 0x1p22}, 9);
      const Differentiable call = sample(input, tame, options);
      Tensors arguments = call.arguments(random);
      const auto tame_points = [&](const Tensors& x) {
        const Tensor slopes = call.backward(x)[1];
        for (int64_t i = 0; i < slopes.numel(); ++i) {
          if (wild.data<float>()[i] != tame.data<float>()[i]) std::fill_n(&slopes.data<float>()[i - i % axes], axes, 0);
        }
        return Tensors{slopes};
      };
      Tensors want = tame_points(arguments);
      arguments[1] = wild;
      EXPECT_TRUE(agrees({call.forward.name, arguments, tame_points, [&](const Tensors&) { return want; }, 2e-5}));
    }
  }
}

// The expected values are PyTorch's.
TEST(Gradients, VolumesReflectWildCoordinates) {
  const auto backward = [](const Tensor& input, float x, bool aligned) {
    const auto options = F::GridSampleFuncOptions().padding_mode(kReflection).align_corners(aligned);
    return F::grid_sample_backward(ones({1, 1, 1, 1, 1}), input, tensor({x, 0.F, 0.F}, {1, 1, 1, 1, 3}), options);
  };
  const Tensor cell = ones({1, 1, 1, 1, 1}), row = tensor({1.F, 2.F, 4.F}, {1, 1, 1, 1, 3});
  for (const float x : {kNaN, kInf, -kInf}) {
    EXPECT_EQ(backward(cell, x, true).input.data<float>()[0], 1) << x;
    EXPECT_EQ(backward(cell, x, false).input.data<float>()[0], 0) << x;
  }
  for (const auto& [x, slope] : {std::pair{1e30F, 1.5F}, {-1e30F, -1.5F}, {1e10F, 3.F}, {-1e10F, -3.F}}) {
    EXPECT_EQ(backward(row, x, false).grid.data<float>()[0], slope) << x;
  }
}

TEST(Gradients, AffineGridAndPooling) {
  Random random(5);
  for (const int64_t width : {1, 2, 3, 4, 5, 6, 7, 12, 13, 16, 31, 32, 70, 256, 257, 385, 800}) {
    const int64_t height = random.integer(1, 8);
    EXPECT_TRUE(is_right(affine(random, {2, 1, height, width}, random.one_in(2)), random));
    EXPECT_TRUE(is_right(affine(random, {2, 1, random.integer(1, 3), height, width}, random.one_in(2)), random));
    for (const OptionalPair size : {OptionalPair(1), {height, width}, {3, 5}, {2 * height + 1, std::nullopt}}) {
      EXPECT_TRUE(is_right(pool(random, {2, 3, 2 * height, 2 * width}, size), random));
    }
    EXPECT_TRUE(is_right(unpool(random, {3, height, width}, random.pick({kInt64, kInt32})), random));
  }
  EXPECT_TRUE(is_right(pool(random, {7, 100, 101}, 150), random));
  EXPECT_TRUE(is_right(pool(random, {1, 9, 9}, 400), random));
}

TEST(Gradients, PoolingFollowsTheIndicesThroughTiesAndNaN) {
  Random random(9);
  for (const OptionalPair size : {OptionalPair(3, 19), {2, 2}, {1, 1}}) {
    const Tensor input = random.sprinkle(random.multiples({3, 6, 38}, -1, 1, 1), {kNaN, kInf, -kInf, -0.0}, 6);
    const auto [maxima, indices] = reference::adaptive_max_pool2d_with_indices(input, size);
    const Tensor grads = random.sprinkle(random.reals(maxima.sizes(), -1, 1), {kNaN, -kInf}, 9);
    // These windows do not overlap, so the gradient is an unpooling.
    const Tensor want = reference::max_unpool2d(grads, indices, F::MaxUnpool2dFuncOptions().output_size({6, 38}));
    EXPECT_TRUE(on_every_instruction_set(
        [&] { return close(F::adaptive_max_pool2d_backward(grads, input, size).input, want, 0); }));
  }
}

TEST(Gradients, PoissonLossOverBroadcasts) {
  Random random(6);
  for (const int64_t width : {1, 3, 4, 7, 8, 9, 33, 683, 2049}) {
    for (const auto& options : every_loss_option()) {
      const auto shape = [&] {
        Shape sizes{2, 3, width};
        for (int64_t& size : sizes) size = random.one_in(4) ? 1 : size;
        return random.one_in(4) ? Shape(sizes.begin() + random.integer(1, 3), sizes.end()) : sizes;
      };
      const Shape input = shape();
      ASSERT_TRUE(is_right(loss(random, input, shape(), options), random));
    }
  }
}

TEST(Gradients, LongSumsDoNotDrift) {
  const auto options = nn::PoissonNLLLossOptions().log_input(false).eps(0);
  for (const int64_t width : {1, 2}) {
    const Tensor slopes = F::poisson_nll_loss_backward(ones({}), ones({width}),
                                                       Random(0).multiples({1000000, width}, 4, 4, 1), options, kInput)
                              .input;
    EXPECT_NEAR(slopes.data<float>()[0], -3.0 / static_cast<double>(width), 1e-6);
  }
}

TEST(Gradients, OnlyWhatIsAskedFor) {
  const Tensor x = ones({1, 1, 2, 2}), w = ones({1, 1, 1, 1}), grid = ones({1, 2, 2, 2});
  const auto defined = [&](const ConvOptions& options, Only only) {
    const auto all = F::conv_transpose2d_backward(x, x, w, options, only);
    return std::array{all.input.defined(), all.weight.defined(), all.bias.defined()};
  };
  EXPECT_EQ(defined({}, {}), (std::array{true, true, false}));
  EXPECT_EQ(defined(ConvOptions().bias(ones({1})), {}), (std::array{true, true, true}));
  EXPECT_EQ(defined(ConvOptions().bias(ones({1})), kWeight), (std::array{false, true, false}));
  EXPECT_EQ(defined({}, {kInput, kBias}), (std::array{true, false, true}));
  EXPECT_FALSE(F::grid_sample_backward(x, x, grid, {}, kGrid).input.defined());
  EXPECT_FALSE(F::grid_sample_backward(x, x, grid, {}, kInput).grid.defined());
  EXPECT_FALSE(F::poisson_nll_loss_backward(ones({}), x, x, {}, kInput).target.defined());
  EXPECT_EQ(F::poisson_nll_loss_backward(ones({}), x, x.to(kUInt8)).target.dtype(), kFloat32);
  EXPECT_REFUSED(F::grid_sample_backward(x, x, grid, {}, kTheta), "grid_sample_backward", "input, grid", "theta");
  EXPECT_REFUSED(F::grid_sample_backward(w, x, grid), "grid_sample_backward", "[1, 1, 2, 2]", "[1, 1, 1, 1]");
  EXPECT_REFUSED(F::grid_sample_backward({}, x, grid), "grid_sample_backward", "grad_output", "undefined");
}

std::vector<Differentiable> large_calls(Random& random) {
  std::vector<Differentiable> calls{
      conv(random, {2, 14, 24, 25}, {14, 9, 3, 3}, ConvOptions().stride(2).padding(1)),
      conv(random, {1, 5, 90, 90}, {5, 1, 4, 4}, ConvOptions().stride(2).groups(5)),
      conv(random, {1, 2, 200, 200}, {2, 1, 9, 9}, ConvOptions().padding(4)),
      affine(random, {5, 1, 150, 200}, false),
      pool(random, {9, 150, 160}, {100, 90}),
      pool(random, {9, 150, 160}, {75, 80}),
      pool(random, {1, 2, 2}, 900),
      unpool(random, {8, 100, 100}, kInt64),
      loss(random, {300, 1001}, {300, 1001}, nn::PoissonNLLLossOptions().full(true)),
      loss(random, {1001}, {300, 1}, {}),
  };
  for (const Interpolation mode : {kBilinear, kNearest, kBicubic}) {
    for (const int64_t batch : {1, 3}) {
      const Tensor grid = random.reals({batch, 90, 101, 2}, -1.2, 1.2);
      calls.push_back(sample(random.reals({batch, 5, 9, 11}, -1, 1), grid, GridOptions().mode(mode)));
    }
  }
  const Tensor wild = random.sprinkle(random.reals({1, 9, 20, 30, 3}, -1, 1), {kInf}, 2000);
  calls.push_back(sample(random.reals({1, 5, 4, 5, 6}, -1, 1), wild, {}));
  return calls;
}

TEST(ThreadsAndGradients, GiveTheSameBits) {
  Random random(7);
  for (const Differentiable& call : large_calls(random)) {
    const Tensors arguments = call.arguments(random);
    EXPECT_TRUE(same_for_any_thread_count([&] { return call.backward(arguments); })) << call.forward.name;
  }
}

TEST(ScratchMemory, Gradients) {
  Random random(8);
  const ThreadCount threads(2);
  std::vector<Differentiable> calls = large_calls(random);
  calls.push_back({loss_call(ones({1}), ones({3000000}, kUInt8), {}), [](const Tensors& x) {
                     return Tensors{F::poisson_nll_loss_backward(x[2], x[0], x[1], {}, kInput).input};
                   }});
  for (const Differentiable& call : calls) {
    Tensors operands = call.arguments(random), results;
    const std::size_t peak = peak_bytes([&] { results = call.backward(operands); });
    std::size_t given = 0, made = 0;
    for (const Tensor& tensor : operands) given += tensor.nbytes();
    for (const Tensor& tensor : results) made += tensor.nbytes();
    EXPECT_LE(peak - made, std::max<std::size_t>(4 << 20, given + made)) << call.forward.name;
  }
}

}  // namespace
}  // namespace kernlet::test
