#pragma once

#include <kernlet/tensor.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace kernlet::test {

/// Seeded numbers and tensors. Unlike the standard distributions, they are the same with every compiler.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// Both ends are included.
  std::int64_t integer(std::int64_t low, std::int64_t high);
  double real(double low, double high);
  bool one_in(std::int64_t count) { return integer(1, count) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[integer(0, std::ssize(choices) - 1)];
  }
  /// Mostly float32, which has the most code paths.
  DType float_type() { return one_in(4) ? kFloat64 : kFloat32; }

  Tensor reals(const Shape& shape, double low, double high, DType dtype = kFloat32);
  /// Whole multiples of `step`. Where that is a power of two, short sums and products of them are exact.
  Tensor multiples(const Shape& shape, double low, double high, double step, DType dtype = kFloat32);
  /// A copy in which about one element in `rarity` is one of `values`.
  Tensor sprinkle(const Tensor& tensor, std::initializer_list<double> values, std::int64_t rarity);

 private:
  std::uint64_t next();

  std::uint64_t state_;
};

}  // namespace kernlet::test
