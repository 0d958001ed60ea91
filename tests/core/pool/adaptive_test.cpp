#include <bit>
#include <cmath>

#include "support/calls.h"

namespace kernlet::test {
namespace {

/// Gives each NaN bits of its own, which shows which of them a window chose.
Tensor with_numbered_nans(const Tensor& input) {
  if (input.dtype() != kFloat32) return input;
  std::uint32_t count = 0;
  for (float& value : input.data<float>()) {
    ++count;
    if (std::isnan(value)) value = std::bit_cast<float>(0x7FC00000U | (count & 0xFFFFU) | count << 31U);
  }
  return input;
}

/// Pools distinct values, ties, signed zeros, infinities and NaN.
AssertionResult pools(Random& random, const Shape& shape, OptionalPair size) {
  const DType dtype = random.float_type();
  const Tensor distinct = random.reals(shape, -2, 1, dtype), ties = random.multiples(shape, -3, -1, 1, dtype);
  const std::pair<const char*, Tensor> inputs[] = {
      {"distinct values", distinct},
      {"ties", ties},
      {"rare ties", random.sprinkle(distinct, {7}, distinct.numel() / 8 + 1)},
      {"signed zeros", random.sprinkle(ties, {0.0, -0.0}, 2)},
      {"only -inf", random.sprinkle(ties, {-kInf}, 1)},
      {"many NaN", with_numbered_nans(random.sprinkle(ties, {kNaN, kInf, -kInf}, 4))},
      {"rare NaN", with_numbered_nans(random.sprinkle(distinct, {kNaN}, distinct.numel() / 2 + 1))},
  };
  for (const auto& [kind, input] : inputs) {
    if (AssertionResult result = agrees(pool_call(input, size)); !result) return result << " on " << kind;
  }
  return ::testing::AssertionSuccess();
}

TEST(AdaptiveMaxPool2d, EveryWidth) {
  Random random(1);
  for (int64_t width = 1; width <= 70; ++width) {
    for (const int64_t out_width : {int64_t{1}, random.integer(2, 4), random.integer(1, width), width / 3 + 1, width}) {
      const Shape shape{random.integer(1, 2), random.integer(1, 3), random.integer(1, 12), width};
      ASSERT_TRUE(pools(random, shape, {random.integer(1, shape[2]), out_width}));
    }
  }
}

TEST(AdaptiveMaxPool2d, WholePlanes) {
  Random random(2);
  for (int64_t width = 1; width <= 70; ++width) {
    ASSERT_TRUE(pools(random, {1, random.integer(1, 19), 1, width}, 1));
    ASSERT_TRUE(pools(random, {2, random.integer(1, 9), random.integer(2, 15), width}, 1));
  }
  for (const int64_t side : {7, 14, 22, 23}) EXPECT_TRUE(pools(random, {2, 67, side, side}, 1));
  EXPECT_TRUE(pools(random, {1, 2, 301, 257}, 1));
}

// WebAssembly compares whole planes and the windows of small ones as integers, until it meets a negative maximum.
TEST(AdaptiveMaxPool2d, OneOddCellAndOneNegativePlane) {
  constexpr int64_t kPlanes = 12, kRows = 3, kColumns = 13, kCells = kRows * kColumns;
  // The NaN nearest to each infinity and furthest from it, the infinities, the zeros and the numbers beside them.
  constexpr std::uint32_t kOdd[] = {0x7F800001, 0x7FFFFFFF, 0x7F800000, 0, 1};
  Random random(12);
  for (int64_t cell = 0; cell < kPlanes * kCells; cell += 5) {
    for (const std::uint32_t bits : kOdd) {
      for (const std::uint32_t sign : {0U, 1U << 31U}) {
        const Tensor input = random.reals({kPlanes, kRows, kColumns}, -1, 1, kFloat32);
        const auto cells = input.data<float>();
        for (float& value : cells.subspan(random.integer(0, kPlanes - 1) * kCells, kCells)) value -= 2;
        cells[cell] = std::bit_cast<float>(bits | sign);
        for (const int64_t columns : {1, 2}) {
          ASSERT_TRUE(agrees(pool_call(input, {1, columns}))) << "cell " << cell << ", bits " << (bits | sign);
        }
      }
    }
  }
}

TEST(AdaptiveMaxPool2d, ManySmallPlanes) {
  Random random(9);
  for (int64_t width = 4; width <= 34; ++width) {
    for (int64_t out_width = 1; out_width <= width / 4 + 1; ++out_width) {
      const Shape shape{1, random.integer(7, 21), random.integer(1, 33), width};
      ASSERT_TRUE(pools(random, shape, {random.integer(1, shape[2] + 1), out_width}));
    }
  }
  EXPECT_TRUE(pools(random, {3, 171, 14, 14}, 2));
}

TEST(AdaptiveMaxPool2d, ManyMiddlingPlanes) {
  Random random(13);
  for (int64_t width = 33; width <= 82; ++width) {
    const Shape shape{random.integer(8, 19), random.integer(1, 82), width};
    ASSERT_TRUE(pools(random, shape, {random.integer(1, 34), random.integer(2, width / 5)}));
  }
}

TEST(AdaptiveMaxPool2d, WholeRatios) {
  Random random(3);
  for (int64_t width = 1; width <= 70; ++width) {
    const int64_t height = random.integer(1, 4), down = random.integer(1, 4), across = random.integer(1, 9);
    ASSERT_TRUE(pools(random, {1, 3, 2 * height, 2 * width}, {height, width}));
    ASSERT_TRUE(pools(random, {1, 2, 2 * height + 1, 2 * width + 1}, {height, width}));
    ASSERT_TRUE(pools(random, {1, 2, down * height, across * width}, {height, width}));
  }
}

// Windows of up to four cells a side. Those near two or three apart take other paths, in some vectors of a row.
TEST(AdaptiveMaxPool2d, NearlyWholeSmallRatios) {
  Random random(10);
  for (const int64_t width : {7, 8, 9, 15, 16, 17, 33, 50}) {
    for (int64_t ratio = 1; ratio <= 4; ++ratio) {
      for (int64_t more = -3; more <= 3; ++more) {
        const int64_t height = random.integer(2, 19);
        const Shape shape{2, random.integer(1, 3) * height + random.integer(-1, 1), ratio * width + more};
        ASSERT_TRUE(pools(random, shape, {height, width}));
      }
    }
  }
  EXPECT_TRUE(pools(random, {1, 223, 225}, 112));
  for (const int64_t side : {37, 55, 57}) EXPECT_TRUE(pools(random, {1, 112, 112}, side));
}

TEST(AdaptiveMaxPool2d, WideWindowsOfAnyNumberOfPlanes) {
  Random random(11);
  for (int64_t planes = 1; planes <= 13; ++planes) {
    const int64_t across = random.integer(2, 3);
    ASSERT_TRUE(pools(random, {planes, random.integer(2, 9), across * random.integer(32, 50) + 1}, {2, across}));
  }
}

TEST(AdaptiveMaxPool2d, WideRowsAndTallColumns) {
  Random random(4);
  for (const int64_t side : {511, 512, 513, 1024, 1031, 4099}) {
    for (const int64_t out : {int64_t{1}, int64_t{2}, int64_t{7}, int64_t{224}, side / 2, side - 1, side + 5}) {
      ASSERT_TRUE(pools(random, {1, 2, 4, side}, {random.integer(2, 3), out}));
    }
    ASSERT_TRUE(pools(random, {1, 1, side, 9}, {random.integer(1, 300), 2}));
  }
}

TEST(AdaptiveMaxPool2d, Enlarging) {
  Random random(5);
  for (int64_t width = 1; width <= 70; ++width) {
    const Shape shape{2, random.integer(1, 4), random.integer(1, width)};
    ASSERT_TRUE(pools(random, shape, {random.integer(1, 9), width}));
  }
}

TEST(AdaptiveMaxPool2d, ASideLeftEmptyIsKept) {
  Random random(6);
  EXPECT_TRUE(pools(random, {2, 3, 9, 21}, {std::nullopt, 4}));
  EXPECT_TRUE(pools(random, {3, 9, 21}, {4, std::nullopt}));
  EXPECT_TRUE(pools(random, {1, 3, 9, 21}, {std::nullopt, std::nullopt}));
}

// float32 cannot count to the index of this maximum.
TEST(AdaptiveMaxPool2d, PlanesOfMoreThanTwoToThe24Cells) {
  const Tensor input = ones({1, 4100, 4100});
  input.data<float>().back() = 2;
  for (const int64_t side : {1, 3}) EXPECT_TRUE(agrees(pool_call(input, side)));
}

// WebAssembly fetches these rows first, some across the end of a plane.
TEST(AdaptiveMaxPool2d, LongRowsBeyondTheCache) {
  Random random(41);
  ASSERT_TRUE(agrees(pool_call(random.reals({1, 67, 157, 214}, -1, 1), {21, 23})));
}

TEST(MaxUnpool2d, RandomIndicesWithDuplicates) {
  Random random(7);
  for (int64_t width = 1; width <= 70; ++width) {
    const Shape shape{random.integer(1, 2), random.integer(1, 3), random.integer(1, 4), width};
    const Shape size{random.integer(1, 9), random.integer(1, 80)};
    const auto last = static_cast<double>(size[0] * size[1] - 1);
    const Tensor input = random.sprinkle(random.reals(shape, -1, 1, random.float_type()), {kNaN, -0.0, -kInf}, 9);
    for (const DType dtype : {kInt64, kInt32}) {
      const Tensor indices = random.multiples(shape, 0, last, 1, dtype);
      ASSERT_TRUE(agrees(unpool_call(input, indices, F::MaxUnpool2dFuncOptions().output_size(size))));
    }
  }
}

TEST(MaxUnpool2d, SizeFromKernelStrideAndPadding) {
  Random random(8);
  const Tensor input = random.reals({3, 4, 5}, -1, 1), indices = random.multiples({3, 4, 5}, 0, 29, 1, kInt64);
  EXPECT_TRUE(agrees(unpool_call(input, indices, F::MaxUnpool2dFuncOptions(2))));
  EXPECT_TRUE(agrees(unpool_call(input, indices, F::MaxUnpool2dFuncOptions({3, 2}).stride({2, 1}).padding({1, 0}))));
}

}  // namespace
}  // namespace kernlet::test
