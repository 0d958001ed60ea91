#include "support/calls.h"

namespace kernlet::test {
namespace {

TEST(Interpolate, ResizingCrossesStrips) {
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

TEST(Interpolate, AntialiasingToOneColumnIsTheTransposeOfOneRow) {
  const Tensor x = Random(6).reals({1, 2, 9, 7}, -1, 1);
  auto options = F::InterpolateFuncOptions().mode(kBicubic).antialias(true);
  const Tensor row = F::interpolate(permute(x, {0, 1, 3, 2}), options.size(std::vector<int64_t>{1, 4}));
  EXPECT_TRUE(close(F::interpolate(x, options.size({4, 1})), row.view({1, 2, 4, 1}), 1e-6));
}

}  // namespace
}  // namespace kernlet::test
