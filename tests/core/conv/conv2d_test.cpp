#include "support/float64.h"

namespace kernlet::test {
namespace {

TEST(Conv2d, ConvolutionsOfRandomShapes) {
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
  }
}

}  // namespace
}  // namespace kernlet::test
