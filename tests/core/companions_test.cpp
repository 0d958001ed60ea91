// What the recorded calls are too small to reach: block and strip boundaries, threads, and the C++ call forms.
#include <algorithm>
#include <cmath>

#include "support/threads.h"

namespace kernlet::test {
namespace {

using Unary = std::function<Tensor(const Tensor&)>;

/// float64 takes plain loops, which the recorded calls check, so it is the reference for float32's kernels.
AssertionResult agrees_with_float64(const Unary& function, const Tensor& input, double tolerance) {
  const Tensor wide = function(input.to(kFloat64));
  const Tensor want = wide.dtype() == kFloat64 ? wide.to(kFloat32) : wide;
  return on_every_instruction_set([&] { return close(function(input), want, tolerance); })
         << " for " << describe(input);
}

int64_t width_near_a_boundary(Random& random) {
  return random.one_in(12) ? random.integer(2040, 2056) : random.integer(1, 70);
}

/// The element of `tensor` that element `flat` of `shape` is broadcast from.
float broadcast_from(const Tensor& tensor, const Shape& shape, int64_t flat) {
  int64_t at = 0;
  for (int64_t back = 1, step = 1; back <= tensor.dim(); step *= tensor.size(-back++)) {
    at += flat % shape.end()[-back] % tensor.size(-back) * step;
    flat /= shape.end()[-back];
  }
  return tensor.data<float>()[at];
}

TEST(Companions, BroadcastingCrossesBlocks) {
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

TEST(Companions, ActivationsKeepTheirRelativeAccuracy) {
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

TEST(Companions, ConvolutionsOfRandomShapes) {
  Random random(3);
  const auto pair = [&](int64_t low, int64_t high) {
    return Pair{random.integer(low, high), random.integer(low, high)};
  };
  for (int round = 0; round < 200; ++round) {
    const int64_t groups = random.integer(1, 2);
    const Pair kernel = pair(1, 5);
    const Tensor weight =
        random.multiples({groups * random.integer(1, 17), random.integer(1, 5), kernel[0], kernel[1]}, -2, 2, 1);
    const Tensor bias = random.multiples({weight.size(0)}, -2, 2, 1);
    auto options = F::Conv2dFuncOptions().groups(groups).stride(pair(1, 3)).padding(pair(0, 3)).dilation(pair(1, 2));
    const Shape shape{random.integer(1, 2), groups * weight.size(1), random.integer(9, 20),
                      8 + width_near_a_boundary(random)};
    const Unary convolve = [&](const Tensor& x) {
      return F::conv2d(x, weight.to(x.dtype()), options.bias(bias.to(x.dtype())));
    };
    ASSERT_TRUE(agrees_with_float64(convolve, random.multiples(shape, 1, 4, 1), 1e-9)) << describe(weight);

    const Tensor left = random.multiples({random.integer(1, 11), width_near_a_boundary(random)}, -2, 2, 1);
    const Unary multiply = [&](const Tensor& x) { return matmul(left.to(x.dtype()), x); };
    ASSERT_TRUE(agrees_with_float64(multiply, random.multiples({left.size(1), random.integer(1, 70)}, 1, 4, 1), 1e-9));
  }
}

TEST(Companions, PaddedPoolingOfManySmallPlanes) {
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
  return on_every_instruction_set([&] {
    const auto [got, where] = F::max_pool2d_with_indices(x, options);
    return all_identical({F::max_pool2d(x, options), got, where}, want);
  });
}

TEST(Companions, PoolingOfSmallKernels) {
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
TEST(Companions, PoolingOfTheUsualKernels) {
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

TEST(Companions, PoolingAndArgmaxOfRandomShapes) {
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

TEST(Companions, ResizingCrossesStrips) {
  Random random(5);
  for (const Shape& shape : {Shape{1, 2, 3, 40000}, Shape{1, 2, 40000, 3}}) {
    const Tensor x = random.multiples(shape, -8, 8, 1);
    const Tensor doubled = cat({x.view({2, shape[2], shape[3], 1}), x.view({2, shape[2], shape[3], 1})}, 3);
    const Tensor wider = F::interpolate(x, F::InterpolateFuncOptions().scale_factor({1, 2}));
    EXPECT_TRUE(identical(wider, reshape(doubled, wider.sizes())));
    EXPECT_TRUE(identical(F::adaptive_avg_pool2d(wider, {{shape[2], shape[3]}}), x));
  }
  // One window wider than the kernel's scratch.
  EXPECT_NEAR(F::adaptive_avg_pool2d(ones({1, 2, 100000}), {1}).item<float>(), 1, 1e-6);
}

TEST(Companions, AntialiasingToOneColumnIsTheTransposeOfOneRow) {
  const Tensor x = Random(6).reals({1, 2, 9, 7}, -1, 1);
  auto options = F::InterpolateFuncOptions().mode(kBicubic).antialias(true);
  const Tensor row = F::interpolate(permute(x, {0, 1, 3, 2}), options.size(std::vector<int64_t>{1, 4}));
  EXPECT_TRUE(close(F::interpolate(x, options.size({4, 1})), row.view({1, 2, 4, 1}), 1e-6));
}

TEST(Companions, PermuteMovesEveryElement) {
  Random random(7);
  for (int round = 0; round < 100; ++round) {
    Shape shape, dims{0, 1, 2, 3};
    for (int axis = 0; axis < 4; ++axis) {
      shape.push_back(random.one_in(3) && axis > 0 ? random.integer(30, 40) : random.integer(1, 3));
      std::swap(dims[axis], dims[random.integer(0, axis)]);
    }
    const Tensor x = random.multiples(shape, 0, 255, 1);
    const Shape steps{shape[1] * shape[2] * shape[3], shape[2] * shape[3], shape[3], 1};
    const Tensor want = empty({shape[dims[0]], shape[dims[1]], shape[dims[2]], shape[dims[3]]});
    for (int64_t i = 0; i < want.numel(); ++i) {
      int64_t at = 0;
      for (int64_t axis = 3, rest = i; axis >= 0; rest /= want.size(axis--))
        at += rest % want.size(axis) * steps[dims[axis]];
      want.data<float>()[i] = x.data<float>()[at];
    }
    const DType dtype = random.pick({kFloat32, kInt64, kUInt8});
    ASSERT_TRUE(identical(permute(x.to(dtype), dims), want.to(dtype))) << describe(x) << describe(dims);
  }
}

TEST(Companions, ThetaSendsEachOutputPixelToItsSource) {
  const Tensor matrix = tensor({0.8, -0.3, 4.0, 0.5, 1.1, -2.0}, {2, 3});
  for (const bool aligned : {false, true}) {
    const auto pixel = [&](double g, double side) {
      return aligned ? (g + 1) * (side - 1) / 2 : ((g + 1) * side - 1) / 2;
    };
    for (const bool inverse : {false, true}) {
      const auto options = ThetaFromPixelMatrixOptions().align_corners(aligned).inverse_map(inverse);
      const Tensor grid =
          F::affine_grid(theta_from_pixel_matrix(matrix, {7, 12}, {4, 5}, options), {1, 1, 4, 5}, aligned);
      for (int cell = 0; cell < 20; ++cell) {
        const int row = cell / 5, column = cell % 5;
        std::array<double, 2> from{pixel(grid.data<double>()[2 * cell], 12),
                                   pixel(grid.data<double>()[2 * cell + 1], 7)};
        std::array<double, 2> to{static_cast<double>(column), static_cast<double>(row)};
        if (inverse) std::swap(from, to);
        EXPECT_NEAR(0.8 * from[0] - 0.3 * from[1] + 4, to[0], 1e-12);
        EXPECT_NEAR(0.5 * from[0] + 1.1 * from[1] - 2, to[1], 1e-12);
      }
    }
  }
  EXPECT_REFUSED(theta_from_pixel_matrix(ones({2, 3}), 4, 4), "theta_from_pixel_matrix", "inverted");
  EXPECT_REFUSED(theta_from_pixel_matrix(ones({3, 3}), 4, 4), "theta_from_pixel_matrix", "[2, 3]");
}

TEST(Companions, RandnIsStandardNormal) {
  const Tensor x = randn({100001}, RandnOptions().seed(1).dtype(kFloat64));
  for (const double z : {-2.5, -1.0, 0.0, 0.5, 2.0}) {
    const auto below = std::ranges::count_if(x.data<double>(), [&](double value) { return value < z; });
    EXPECT_NEAR(static_cast<double>(below) / 100001, std::erfc(-z / std::sqrt(2)) / 2, 0.005);
  }
  EXPECT_TRUE(identical(randn({100001}, RandnOptions().seed(1)), x.to(kFloat32)));
  EXPECT_FALSE(identical(randn({9}, RandnOptions().seed(2)), randn({9}, RandnOptions().seed(1))));
}

TEST(Companions, IntegerScalarsKeepAllTheirBits) {
  constexpr int64_t kOdd = (int64_t{1} << 60) + 1;
  EXPECT_EQ(sub(full({}, kOdd, kInt64), kOdd - 2).item<int64_t>(), 2);
}

TEST(Companions, ThreadsDoNotChangeTheBits) {
  Random random(8);
  const Tensor x = random.reals({2, 6, 150, 211}, -3, 3), weight = random.reals({5, 6, 3, 3}, -1, 1);
  const Tensor channels = random.reals({6}, 0.1, 1);
  EXPECT_TRUE(same_for_any_thread_count([&] {
    return Tensors{
        prelu(x, channels),
        tanh(x),
        F::batch_norm(x, channels, channels),
        F::conv2d(x, weight),
        matmul(weight.view({45, 6}), x.view({6, 63300})),
        F::max_pool2d(x, F::MaxPool2dFuncOptions(3).stride(2).padding(1)),
        F::adaptive_avg_pool2d(x, {7}),
        F::interpolate(x, F::InterpolateFuncOptions().size({99, 301}).mode(kBicubic).antialias(true)),
        permute(x, {0, 2, 3, 1}),
        argmax(x, 1),
    };
  }));
}

TEST(Companions, ReadsAStateDict) {
  const std::string_view header = R"({"__metadata__":{"k":"v"},"w":{"dtype":"BF16","shape":[1],"data_offsets":[0,2]}})";
  std::vector<std::uint8_t> file{static_cast<std::uint8_t>(header.size()), 0, 0, 0, 0, 0, 0, 0};
  for (const char letter : std::string(header) + "\xc0\x3f") file.push_back(static_cast<std::uint8_t>(letter));
  const auto [tensors, metadata] = read_safetensors(file);
  EXPECT_TRUE(identical(tensors.at("w"), tensor({1.5F})));
  EXPECT_EQ(metadata.at("k"), "v");
  file.pop_back();
  EXPECT_REFUSED(read_safetensors(file), "read_safetensors", "cut short");
}

}  // namespace
}  // namespace kernlet::test
