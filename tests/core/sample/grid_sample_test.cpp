#include <cmath>

#include "simd/dispatch.h"
#include "support/calls.h"

namespace kernlet::test {
namespace {

/// Multiples of this become pixel coordinates with no rounding, so nearest has one right answer with or without FMA.
constexpr double kExactStep = 1.0 / 2048;

Tensor exact_grid(Random& random, const Shape& shape, double reach, DType dtype = kFloat32) {
  return random.multiples(shape, -reach, reach, kExactStep, dtype);
}

/// Every pixel centre and boundary from three pixels before the axis to three after it, and a step to either side.
std::vector<double> landmarks(int64_t size, bool align_corners) {
  const auto span = static_cast<double>(align_corners && size > 1 ? size - 1 : size);
  std::vector<double> all;
  for (int64_t half = -6; half <= 2 * size + 6; ++half) {
    const double exact = std::round((static_cast<double>(half) / span - 1) / kExactStep) * kExactStep;
    for (const double offset : {-kExactStep, 0.0, kExactStep}) all.push_back(exact + offset);
  }
  return all;
}

Tensor landmark_grid(int64_t height, int64_t width, bool align_corners) {
  const std::vector<double> ys = landmarks(height, align_corners), xs = landmarks(width, align_corners);
  std::vector<double> points;
  for (const double y : ys) {
    for (const double x : xs) points.insert(points.end(), {x, y});
  }
  return tensor(points, {1, std::ssize(ys), std::ssize(xs), 2});
}

TEST(GridSample, EveryWidthAndOption) {
  Random random(1);
  for (int64_t width = 1; width <= 70; ++width) {
    for (const auto& options : every_grid_option()) {
      const DType dtype = random.float_type();
      const int64_t batch = random.integer(1, 2);
      const Shape shape{batch, random.integer(1, 5), random.integer(1, 9), 71 - width};
      const Shape points{batch, random.integer(1, 3), width, 2};
      const Tensor grid =
          options.mode() == kNearest ? exact_grid(random, points, 1.5, dtype) : random.reals(points, -1.3, 1.3, dtype);
      ASSERT_TRUE(agrees(grid_call(random.reals(shape, -1, 1, dtype), grid, options)));
    }
  }
}

TEST(GridSample, AroundTheBlockSizes) {
  Random random(2);
  for (const int64_t count : {255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 2055}) {
    for (const auto& options : every_grid_option()) {
      // Blocks wholly inside the image take other paths than those that touch an edge.
      for (const double reach : {0.7, 1.2}) {
        const Tensor input = random.reals({2, random.pick<int64_t>({1, 3, 4, 8, 9}), 19, 23}, -1, 1);
        ASSERT_TRUE(agrees(grid_call(input, exact_grid(random, {2, 1, count, 2}, reach), options)));
      }
    }
  }
}

TEST(GridSample, OneOutsidePointAmongInsideOnes) {
  Random random(3);
  const Tensor input = random.reals({1, 2, 20, 20}, -1, 1);
  for (const auto& options : every_grid_option()) {
    for (const int64_t place : {0, 1, 14, 15, 511, 512, 1023, 1024, 1196, 1199}) {
      const Tensor grid = exact_grid(random, {1, 20, 30, 2}, 0.6);
      grid.data<float>()[place] = random.pick({-1.0F, 1.0F, -1.5F, 1.5F});
      ASSERT_TRUE(agrees(grid_call(input, grid, options))) << "coordinate " << place;
    }
  }
}

TEST(GridSample, PointsOnEveryEdge) {
  Random random(4);
  for (const Pair sides :
       {Pair{1, 1}, {1, 2}, {2, 1}, {2, 2}, {3, 3}, {1, 9}, {8, 1}, {2, 5}, {4, 4}, {5, 3}, {9, 8}}) {
    for (const auto& options : every_grid_option()) {
      const DType dtype = random.float_type();
      const Tensor grid = landmark_grid(sides[0], sides[1], options.align_corners()).to(dtype);
      ASSERT_TRUE(agrees(grid_call(random.reals({1, 2, sides[0], sides[1]}, -1, 1, dtype), grid, options)));
    }
  }
}

// Vectors that meet only padding are skipped. An infinite pixel shows in any that is not one, even at a weight of 0.
TEST(GridSample, WholeVectorsAroundTheEdges) {
  Random random(28);
  const Tensor finite = random.reals({1, 5, 4, 8}, -1, 1);
  const Tensor landmark_points = landmark_grid(4, 8, false).to(kFloat32);
  const auto pairs = landmark_points.data<float>();
  std::vector<float> points;
  for (std::size_t at = 0; at < pairs.size(); at += 2) {
    for (int lane = 0; lane < 8; ++lane) points.insert(points.end(), {pairs[at], pairs[at + 1]});
  }
  points[3] = kNaN;
  points[20] = -kInf;
  const Tensor grid = tensor(points, {1, 1, std::ssize(points) / 2, 2});
  for (const Interpolation mode : {kBilinear, kBicubic}) {
    for (const Tensor& input : {finite, random.sprinkle(finite, {kInf}, 1)})
      ASSERT_TRUE(agrees(grid_call(input, grid, F::GridSampleFuncOptions().mode(mode))));
  }
}

TEST(GridSample, PointsManyReflectionsAway) {
  Random random(5);
  for (int round = 0; round < 8; ++round) {
    for (const auto& options : every_grid_option()) {
      const Tensor input = random.reals({1, 2, random.integer(1, 12), random.integer(1, 12)}, -1, 1);
      ASSERT_TRUE(agrees(grid_call(input, random.multiples({1, 9, 31, 2}, -40, 40, 1.0 / 32), options)));
    }
  }
}

// A vector's points lie so close that its patches are all whole, or meet the same fold.
TEST(GridSample, BicubicCreepsAcrossEveryFold) {
  Random random(27);
  std::vector<float> points;
  for (int step = -2048; step < 2048; ++step) {
    const float along = static_cast<float>(step) / 256;
    points.insert(points.end(), {along, along * -0.75F});
  }
  for (const int64_t side : {4, 5, 8, 17}) {
    for (const bool aligns : {false, true}) {
      const auto options = F::GridSampleFuncOptions().mode(kBicubic).padding_mode(kReflection).align_corners(aligns);
      const Tensor input = random.reals({1, 4, side + 4, side}, -1, 1);
      ASSERT_TRUE(agrees(grid_call(input, tensor(points, {1, 1, 4096, 2}), options))) << side;
    }
  }
}

// So far out, the reflection's remainder is right only if its product is not rounded.
TEST(GridSample, PointsMillionsOfReflectionsAway) {
  Random random(15);
  for (const int64_t side : {3, 7, 33}) {
    for (const auto& options : every_grid_option()) {
      if (options.padding_mode() != kReflection) continue;
      const Tensor grid = random.multiples({1, 9, 31, 2}, -0x1p25, 0x1p25, 4);
      ASSERT_TRUE(agrees(grid_call(random.reals({1, 2, side, side}, -1, 1), grid, options)));
    }
  }
}

// Around pixel 2^23, rounding can space a patch's taps unevenly and still leave its ends three pixels apart.
TEST(GridSample, WholeVectorsMillionsOfReflectionsAway) {
  Random random(17);
  const auto options = F::GridSampleFuncOptions().mode(kBicubic).padding_mode(kReflection);
  const Tensor input = random.reals({1, 1, 10, 10}, -1, 1);
  for (int step = 0; step < 16; ++step) {
    ASSERT_TRUE(agrees(grid_call(input, full({1, 1, 16, 2}, 1677720 + step / 8.0), options))) << step;
  }
}

// Scattered points take these a few channels at a time.
TEST(GridSample, ManyLargePlanes) {
  Random random(16);
  const Tensor input = random.reals({2, 19, 181, 183}, -1, 1);
  for (const auto& options : every_grid_option()) {
    ASSERT_TRUE(agrees(grid_call(input, exact_grid(random, {2, 29, 37, 2}, 1.1), options)));
  }
}

// These are fetched before each pass, the last of which has fewer channels.
TEST(GridSample, PlanesBeyondTheCache) {
  Random random(26);
  const Tensor input = random.reals({5, 13, 181, 183}, -1, 1), grid = exact_grid(random, {5, 61, 71, 2}, 1.1);
  for (const Interpolation mode : {kBilinear, kNearest, kBicubic}) {
    ASSERT_TRUE(agrees(grid_call(input, grid, F::GridSampleFuncOptions().mode(mode))));
  }
}

TEST(GridSample, LargeImagesAndManyChannels) {
  Random random(6);
  for (const Shape& shape :
       {Shape{1, 2, 301, 517}, {2, 67, 16, 16}, {4, 65, 47, 45}, {1, 1, 1, 1500}, {1, 1, 1500, 1}, {37, 2, 3, 3}}) {
    const Tensor input = random.reals(shape, -1, 1);
    for (const auto& options : every_grid_option()) {
      ASSERT_TRUE(agrees(grid_call(input, exact_grid(random, {shape[0], 13, 23, 2}, 1.1), options)));
    }
  }
}

// Up to 32,767, a point's two indices may share a lane.
TEST(GridSample, NearestOnSidesAroundSixteenBits) {
  Random random(18);
  for (const int64_t side : {32766, 32767, 32768, 32769, 65537}) {
    for (const bool is_tall : {false, true}) {
      const Tensor input = random.reals({1, 1, is_tall ? side : 2, is_tall ? 2 : side}, 1, 2);
      std::vector<double> points;
      for (const int64_t pixel :
           Shape{-65536, -32769, -32768, -1, 0, 32765, 32766, 32767, 32768, 65535, 65536, 65537}) {
        const double along = static_cast<double>(2 * pixel + 1) / static_cast<double>(side) - 1;
        points.insert(points.end(), {is_tall ? 0.5 : along, is_tall ? along : 0.5});
      }
      const Tensor grid = tensor(points, {1, 1, std::ssize(points) / 2, 2}).to(kFloat32);
      ASSERT_TRUE(agrees(grid_call(input, grid, F::GridSampleFuncOptions().mode(kNearest))));
    }
  }
}

// float32 cannot count to the offsets of these pixels.
TEST(GridSample, PlanesOfMoreThanTwoToThe24Pixels) {
  Random random(7);
  const Tensor input = random.multiples({1, 1, 4608, 4096}, 0, 255, 1, kUInt8).to(kFloat32);
  const Tensor grid = random.multiples({1, 8, 33, 2}, 0.8, 1, 1.0 / 16384);
  for (const Interpolation mode : {kBilinear, kNearest, kBicubic}) {
    EXPECT_TRUE(agrees(grid_call(input, grid, F::GridSampleFuncOptions().mode(mode))));
  }
}

// A tap inside the image counts even with a weight of 0; a tap outside is 0 whatever lies beside it.
TEST(GridSample, NonFinitePixels) {
  Random random(8);
  for (const Pair sides : {Pair{1, 4}, {2, 2}, {4, 4}, {5, 9}, {8, 8}}) {
    for (const auto& options : every_grid_option()) {
      const DType dtype = random.float_type();
      const Tensor input = random.reals({1, 4, sides[0], sides[1]}, -1, 1, dtype);
      // On eighths the cubic weights are exact. A tiny one could round to 0 or not, and turn infinity into NaN.
      const Tensor grid = random.multiples({1, 40, 41, 2}, -1.75, 1.75, 0.125, dtype);
      ASSERT_TRUE(agrees(grid_call(random.sprinkle(input, {kInf, -kInf, kNaN}, sides[0] * sides[1]), grid, options)));
    }
  }
}

// An outer weight is so small here that its rounding decides the result. The expected values are PyTorch's.
TEST(GridSample, BicubicTwoPixelsFromAnInfiniteOne) {
  const Tensor row = tensor({1.F, 1.F, kInf, 1.F}, {1, 1, 1, 4}), grid = zeros({1, 1, 8, 2});
  grid.data<float>()[0] = -0.9995F;
  grid.data<float>()[2] = -0.9999F;
  for (const std::string_view name : supported_instruction_sets()) {
    use_instruction_set(name);
    const Tensor got = F::grid_sample(row, grid, F::GridSampleFuncOptions().mode(kBicubic).align_corners(true));
    EXPECT_EQ(got.data<float>()[0], kInf) << name;
    EXPECT_TRUE(std::isnan(got.data<float>()[1])) << name;
  }
}

TEST(GridSample, NonFiniteAndHugeCoordinates) {
  Random random(9);
  for (const Shape& shape : {Shape{1, 2, 1, 4}, {1, 2, 6, 7}, {1, 2, 4, 1}, {1, 2, 3, 4, 5}}) {
    for (const auto& options : every_grid_option(std::ssize(shape))) {
      for (const DType dtype : {kFloat32, kFloat64}) {
        const Tensor input = random.reals(shape, 1, 2, dtype);
        const Tensor tame =
            exact_grid(random, shape.size() == 4 ? Shape{1, 5, 41, 2} : Shape{1, 1, 5, 41, 3}, 1, dtype);
        ASSERT_TRUE(agrees(grid_call(input, random.sprinkle(tame, {kNaN, kInf, -kInf}, 5), options)));
        if (options.padding_mode() == kReflection) continue;
        const Tensor huge = random.sprinkle(tame, {0x1p31, -0x1p31, 0x1p32, 1e10, -1e10, 1e30, -1e30}, 5);
        ASSERT_TRUE(agrees(grid_call(input, huge, options)));
      }
    }
  }
}

// Which pixel a huge coordinate reflects to is left to rounding, but it is one of the image's.
TEST(GridSample, HugeCoordinatesReflectIntoTheImage) {
  Random random(10);
  for (const auto& options : every_grid_option()) {
    if (options.padding_mode() != kReflection) continue;
    const Tensor grid = random.sprinkle(random.reals({1, 9, 33, 2}, -1e9, 1e9), {1e10, -1e10, 1e30, -1e30, 0x1p31}, 3);
    Call call = grid_call(random.reals({1, 2, 7, 11}, 5, 5), grid, options);
    call.reference = [&](const Tensors&) { return Tensors{random.reals({1, 2, 9, 33}, 5, 5)}; };
    EXPECT_TRUE(agrees(call));
  }
}

// PyTorch's AVX2 kernel reads pixel 1 here, and its unfused kernels pixel 0.
TEST(GridSample, NearestBesideATieFollowsTheFusedKernel) {
  const Tensor row = ones({1, 1, 1, 97}), grid = zeros({1, 1, 8, 2});
  row.data<float>()[0] = 0;
  grid.data<float>()[0] = -0.9793814420700073F;
  for (const std::string_view name : supported_instruction_sets()) {
    use_instruction_set(name);
    EXPECT_EQ(F::grid_sample(row, grid, F::GridSampleFuncOptions().mode(kNearest)).data<float>()[0], 1) << name;
  }
}

// The product is just above 128 and the pixel just below, where floats are finer. The values are PyTorch's.
TEST(GridSample, ReflectionsOfASmallImageFollowTheFusedKernel) {
  const Tensor row = tensor({1.F, -1.F, 1.F, -1.F, 1.F, -1.F, 1.F}, {1, 1, 1, 7}), grid = zeros({1, 1, 8, 2});
  grid.data<float>()[0] = 35.58F;
  for (const std::string_view name : supported_instruction_sets()) {
    use_instruction_set(name);
    const auto sampled = [&](Interpolation mode) {
      return F::grid_sample(row, grid, F::GridSampleFuncOptions().mode(mode).padding_mode(kReflection))
          .data<float>()[0];
    };
    EXPECT_NEAR(sampled(kBicubic), 0.0899111032, 1e-6) << name;
    EXPECT_NEAR(sampled(kBilinear), 0.0599975586, 1e-6) << name;
  }
}

TEST(GridSample, NearestAtTheFloatsAroundEveryTie) {
  Random random(13);
  for (int64_t size = 2; size <= 260; ++size) {
    std::vector<float> across;
    std::vector<float> down;
    for (int64_t boundary = -2; boundary <= size + 2; ++boundary) {
      for (int step = -4; step <= 4; ++step) {
        const auto coordinate =
            static_cast<float>(2.0 * static_cast<double>(boundary) / static_cast<double>(size) - 1 + step * 0x1p-24);
        across.insert(across.end(), {coordinate, 0.25F});
        down.insert(down.end(), {0.25F, coordinate});
      }
    }
    const Shape points{1, 1, std::ssize(across) / 2, 2};
    for (const PaddingMode padding : {kZeros, kBorder, kReflection}) {
      const auto options = F::GridSampleFuncOptions().mode(kNearest).padding_mode(padding);
      ASSERT_TRUE(agrees(grid_call(random.reals({1, 1, 2, size}, 1, 2), tensor(across, points), options)));
      ASSERT_TRUE(agrees(grid_call(random.reals({1, 1, size, 2}, 1, 2), tensor(down, points), options)));
    }
  }
}

// Such grids have their pixels fetched ahead, and outside the image they meet whole reflected patches.
TEST(GridSample, SmoothGridsThatLeaveTheImage) {
  Random random(14);
  for (const Shape& shape : {Shape{1, 1, 256, 256}, {2, 67, 64, 64}}) {
    const Tensor input = random.reals(shape, -1, 1);
    for (const double turn : {-0.375, 0.25}) {
      std::vector<double> points;
      for (int64_t point = 0; point < shape[0] * 64 * 50; ++point) {
        const int64_t row = point / 50 % 64;
        const double x = static_cast<double>(point % 50 - 25) / 16, y = static_cast<double>(row - 32) / 16;
        points.insert(points.end(), {x + turn * y, y - turn * x});
      }
      const Tensor grid = tensor(points, {shape[0], 64, 50, 2}).to(kFloat32);
      for (const auto& options : every_grid_option()) ASSERT_TRUE(agrees(grid_call(input, grid, options)));
    }
  }
}

TEST(GridSample, Volumes) {
  Random random(11);
  for (const int64_t count : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, 70, 129, 257, 513}) {
    for (const auto& options : every_grid_option(5)) {
      const DType dtype = random.float_type();
      const int64_t batch = random.integer(1, 2);
      const Shape shape{batch, random.integer(1, 3), random.integer(1, 5), random.integer(1, 5), random.integer(1, 9)};
      const Shape points{batch, random.integer(1, 2), random.integer(1, 2), count, 3};
      const Tensor input = random.reals(shape, -1, 1, dtype);
      ASSERT_TRUE(agrees(grid_call(input, exact_grid(random, points, 1.4, dtype), options)));
      const Tensor coarse = random.multiples(points, -3.5, 3.5, 0.25, dtype);
      ASSERT_TRUE(agrees(grid_call(input, coarse, options)));
      ASSERT_TRUE(agrees(grid_call(random.sprinkle(input, {kInf, kNaN}, 12), coarse, options)));
    }
  }
}

TEST(AffineGrid, EveryWidth) {
  Random random(12);
  for (int64_t width = 1; width <= 70; ++width) {
    for (const bool aligned : {false, true}) {
      const DType dtype = random.float_type();
      const int64_t batch = random.integer(1, 3), height = random.integer(1, 6), depth = random.integer(1, 4);
      ASSERT_TRUE(agrees(affine_call(random.reals({batch, 2, 3}, -1, 1, dtype),
                                     F::AffineGridFuncOptions({batch, 3, height, width}).align_corners(aligned))));
      ASSERT_TRUE(
          agrees(affine_call(random.reals({batch, 3, 4}, -1, 1, dtype),
                             F::AffineGridFuncOptions({batch, 1, depth, height, width}).align_corners(aligned))));
    }
  }
}

TEST(AffineGrid, TheIdentityGivesLinspaceExactly) {
  for (int64_t side = 1; side <= 129; ++side) {
    for (const bool aligned : {false, true}) {
      Call call = affine_call(tensor({1.F, 0.F, 0.F, 0.F, 1.F, 0.F}, {1, 2, 3}),
                              F::AffineGridFuncOptions({1, 1, 130 - side, side}).align_corners(aligned));
      call.tolerance = 1e-30;
      ASSERT_TRUE(agrees(call));
    }
  }
}

}  // namespace
}  // namespace kernlet::test
