#include "support/float64.h"
#include "support/threads.h"

namespace kernlet::test {
namespace {

/// float64's grid_sample takes plain loops, which the recorded calls check.
Tensor levels_of(const Tensor& image, const Tensor& grid, const WarpImageOptions& options) {
  const auto same = F::GridSampleFuncOptions()
                        .mode(options.mode())
                        .padding_mode(options.padding_mode())
                        .align_corners(options.align_corners());
  const Tensor planes = image.permute({2, 0, 1}).unsqueeze(0).to(kFloat64);
  return F::grid_sample(planes, grid.to(kFloat64), same)[0].permute({1, 2, 0}).clamp(0, 255);
}

AssertionResult within_a_level(const Tensor& image, const Tensor& levels) {
  return within(image.to(kFloat64), levels, ones(levels.sizes(), kFloat64));
}

WarpImageOptions random_options(Random& random) {
  using Sample = F::GridSampleFuncOptions;
  return WarpImageOptions()
      .mode(random.pick<Sample::mode_t>({kBilinear, kBilinear, kBicubic}))
      .padding_mode(random.pick<Sample::padding_mode_t>({kZeros, kBorder, kReflection}))
      .align_corners(random.one_in(2));
}

Tensor random_image(Random& random, int64_t height, int64_t width) {
  return random.multiples({height, width, 4}, 0, 255, 1).to(kUInt8);
}

TEST(WarpImage, AGridGivesTheLevelsOfGridSample) {
  Random random(1);
  for (int round = 0; round < 120; ++round) {
    const Tensor image = random_image(random, random.integer(1, 30), random.integer(1, 70));
    const double reach = random.pick({0.7, 1.1, 4.0});
    const Tensor grid = random.reals({1, random.integer(1, 5), width_near_a_boundary(random), 2}, -reach, reach);
    WarpImageOptions options = random_options(random);
    if (random.one_in(4)) options.mode(kNearest);
    const Tensor want = levels_of(image, grid, options);
    ASSERT_TRUE(on_every_instruction_set([&] { return within_a_level(warp_image(image, grid, options), want); }))
        << round;
  }
}

TEST(WarpImage, AHomographyGivesTheLevelsOfItsGrid) {
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    const Tensor image = random_image(random, random.integer(2, 60), random.integer(2, 300));
    const Tensor scales = tensor({0.3, 0.3, 9.0, 0.1, 0.3, 9.0, 3e-4, 1e-3, 0.0}, {3, 3});
    const Tensor matrix = eye(3, kFloat64) + random.reals({3, 3}, -1, 1, kFloat64) * scales;
    const Pair size{random.integer(1, 40), random.integer(1, 300)};
    const WarpImageOptions options = random_options(random).size(size).inverse_map(random.one_in(2));
    const auto same =
        PerspectiveGridOptions().align_corners(options.align_corners()).inverse_map(options.inverse_map());
    const Tensor want = levels_of(image, perspective_grid(matrix, {image.size(0), image.size(1)}, size, same), options);
    ASSERT_TRUE(on_every_instruction_set([&] { return within_a_level(warp_image(image, matrix, options), want); }))
        << round;
  }
}

TEST(WarpImage, PointsThatAreNotFiniteReadNothingOutside) {
  Random random(3);
  const Tensor image = full({9, 9, 4}, 200, kUInt8);
  const Tensor grid = random.sprinkle(random.reals({1, 4, 50, 2}, -0.5, 0.5), {kNaN, kInf, -kInf, 1e30}, 6);
  const Tensor is_inside = (grid.abs() < 1).sum(-1, true)[0] == 2;
  const Tensor want = (is_inside * 200).expand({4, 50, 4}).to(kUInt8);
  EXPECT_TRUE(on_every_kernel([&] { return identical(warp_image(image, grid), want); }));
}

TEST(WarpImage, HasTheSameBitsOnAnyNumberOfThreads) {
  Random random(4);
  const Tensor image = random_image(random, 200, 300);
  const Tensor matrix = tensor({0.9, 0.1, 3.0, -0.1, 1.1, 2.0, 1e-4, 2e-4, 1.0}, {3, 3});
  EXPECT_TRUE(same_for_any_thread_count([&] { return Tensors{warp_image(image, matrix)}; }));
}

}  // namespace
}  // namespace kernlet::test
