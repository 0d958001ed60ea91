#include "support/float64.h"

namespace kernlet::test {
namespace {

/// Whole numbers, so that every order of summation gives the same.
AssertionResult multiplies(Random& random, int64_t rows, int64_t depth, int64_t columns, const Shape& batch = {}) {
  Shape shape = batch;
  for (const int64_t side : {depth, columns}) shape.push_back(side);
  const Tensor left = random.multiples({rows, depth}, -2, 2, 1), right = random.multiples(shape, 1, 4, 1);
  const Tensor bias = random.multiples({rows}, -2, 2, 1);
  const Unary product = [&](const Tensor& x) { return matmul(left.to(x.dtype()), x); };
  const Unary layer = [&](const Tensor& x) { return linear(x, left.to(x.dtype()), bias.to(x.dtype())); };
  AssertionResult result = agrees_with_float64(product, right, 1e-9);
  if (result) result = agrees_with_float64(layer, right.transpose(-1, -2), 1e-9);
  return result << " and " << describe(left);
}

TEST(Matmul, RandomShapes) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const int64_t rows = random.integer(1, 19), depth = width_near_a_boundary(random), columns = random.integer(1, 70);
    ASSERT_TRUE(multiplies(random, rows, depth, columns, random.one_in(4) ? Shape{2} : Shape()));
  }
}

TEST(Matmul, EachSideCrossesItsBlocks) {
  Random random(2);
  EXPECT_TRUE(multiplies(random, 1031, 9, 35));
  EXPECT_TRUE(multiplies(random, 13, 4133, 35));
  EXPECT_TRUE(multiplies(random, 13, 9, 4133));
  EXPECT_TRUE(multiplies(random, 131, 261, 133));
}

}  // namespace
}  // namespace kernlet::test
