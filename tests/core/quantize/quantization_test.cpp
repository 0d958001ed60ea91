#include <cmath>
#include <numeric>

#include "support/calls.h"

namespace kernlet::test {
namespace {

struct Ranges {
  std::vector<float> mins, maxes;
};

/// Round bounds are the ones that put codes on ties, where a missing FMA or another rounding rule shows.
Ranges random_ranges(Random& random, std::size_t count) {
  const double step = random.pick({1.0, 1.0, 0.25, 0.1, 0x1p-20});
  const double scale = random.one_in(5) ? std::pow(10, random.integer(-20, 20)) : 1;
  Ranges ranges;
  for (std::size_t i = 0; i < count; ++i) {
    const double min = random.one_in(4) ? 0 : std::round(random.real(-12, 6) / step) * step + 0.0;
    const double width = std::round(random.real(0, random.one_in(8) ? 300 : 14) / step) * step;
    ranges.mins.push_back(static_cast<float>(min * scale));
    ranges.maxes.push_back(static_cast<float>((min + width) * scale));
  }
  return ranges;
}

Call random_concat(Random& random, int64_t axis, const std::vector<Shape>& shapes, DType dtype) {
  Tensors values;
  for (const Shape& shape : shapes) values.push_back(random_codes(random, shape, dtype));
  const Ranges ranges = random_ranges(random, shapes.size());
  return concat_call(axis, values, ranges.mins, ranges.maxes);
}

Tensor every_code() {
  Tensor codes = empty({256}, kUInt8);
  std::iota(codes.data<std::uint8_t>().begin(), codes.data<std::uint8_t>().end(), 0);
  return codes;
}

TEST(QuantizedConcat, EveryCodeUnderThousandsOfRangePairs) {
  Random random(1);
  const Tensor codes = every_code();
  for (int round = 0; round < 6000; ++round) {
    const Ranges ranges = random_ranges(random, 2);
    ASSERT_TRUE(agrees(concat_call(0, {codes, codes}, ranges.mins, ranges.maxes)));
  }
}

TEST(QuantizedConcat, LongInputsUnderManyRangePairs) {
  Random random(2);
  for (int round = 0; round < 400; ++round) ASSERT_TRUE(agrees(random_concat(random, 0, {{5003}, {4096}}, kUInt8)));
}

TEST(QuantizedConcat, Int32UnderThousandsOfRangePairs) {
  Random random(3);
  for (int round = 0; round < 2000; ++round) ASSERT_TRUE(agrees(random_concat(random, 0, {{131}, {128}}, kInt32)));
}

TEST(QuantizedConcat, EveryRowLength) {
  Random random(4);
  for (int64_t length = 1; length <= 70; ++length) {
    for (const int64_t rows : {1, 2, 7, 300}) {
      for (const DType dtype : {kUInt8, kInt32}) {
        const std::vector<Shape> shapes{{rows, length}, {rows, random.integer(1, 70)}, {rows, length}};
        ASSERT_TRUE(agrees(random_concat(random, 1, shapes, dtype)));
      }
    }
  }
}

TEST(QuantizedConcat, AnyRankAxisAndCountWithEmptyInputs) {
  Random random(5);
  for (int round = 0; round < 400; ++round) {
    Shape shape(random.integer(1, 5));
    for (int64_t& side : shape) side = random.one_in(30) ? 0 : random.integer(1, 5);
    const int64_t axis = random.integer(0, std::ssize(shape) - 1);
    std::vector<Shape> shapes(random.one_in(20) ? 70 : random.integer(1, 5), shape);
    for (Shape& each : shapes) each[axis] = random.one_in(5) ? 0 : random.integer(1, 20);
    ASSERT_TRUE(agrees(random_concat(random, axis, shapes, random.pick({kUInt8, kInt32}))));
  }
}

TEST(QuantizedConcat, LargeInputs) {
  Random random(6);
  EXPECT_TRUE(agrees(random_concat(random, 3, {{1, 61, 67, 64}, {1, 61, 67, 3}, {1, 61, 67, 33}}, kUInt8)));
  EXPECT_TRUE(agrees(random_concat(random, 1, {{2, 5, 30011}, {2, 3, 30011}}, kUInt8)));
  EXPECT_TRUE(agrees(random_concat(random, 1, {{3, 50021}, {3, 7}}, kInt32)));
}

TEST(QuantizedConcat, ExtremeRanges) {
  Random random(7);
  for (const Tensor& codes : {every_code(), random_codes(random, {256}, kInt32)}) {
    for (const float small : {0.F, 1e-44F, 2e-36F, 1e-3F, 1e37F}) {
      for (const float large : {1e-35F, 1.F, 1e38F, 3e38F}) {
        EXPECT_TRUE(agrees(concat_call(0, {codes, codes}, {0, 0}, {small, large})));
        EXPECT_TRUE(agrees(concat_call(0, {codes, codes}, {-small, -large}, {small, large})));
      }
    }
  }
}

// The step of the first range is a denormal. TensorFlow flushes it and gives 0.
TEST(QuantizedConcat, DenormalsAreNotFlushed) {
  const Tensor top = tensor<std::uint8_t>({255});
  EXPECT_TRUE(
      identical(quantized_concat(0, {top, top}, {0, 0}, {2e-36F, 1e-35F}).output, tensor<std::uint8_t>({51, 255})));
}

TEST(Quantize, EveryLengthAndBack) {
  Random random(8);
  for (int64_t round = 0; round < 1400; ++round) {
    const Shape shape{round < 1390 ? round % 70 + 1 : 20011};
    const Ranges range = random_ranges(random, 1);
    const float min = range.mins[0], max = range.maxes[0];
    const DType dtype = random.pick({kUInt8, kInt32});
    const Tensor input = random.reals(shape, min - (max - min) / 4, max + (max - min) / 4);
    ASSERT_TRUE(
        agrees(quantize_call(random.sprinkle(input, {kNaN, kInf, -kInf, 0, min, max, 3e38}, 9), min, max, dtype)));
    ASSERT_TRUE(agrees(dequantize_call(random_codes(random, shape, dtype), min, max)));
  }
}

TEST(Quantize, TiesRoundAwayFromZero) {
  std::vector<float> values;
  for (int half = -520; half <= 520; ++half) {
    const float tie = static_cast<float>(half) / 2;
    values.insert(values.end(), {std::nextafter(tie, -kInf), tie, std::nextafter(tie, kInf)});
  }
  for (const float min : {0.F, -128.F, -255.F}) {
    EXPECT_TRUE(agrees(quantize_call(tensor(values, {std::ssize(values)}), min, min + 255, kUInt8)));
  }
}

}  // namespace
}  // namespace kernlet::test
