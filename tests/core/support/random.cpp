#include "support/random.h"

#include <algorithm>
#include <cmath>

namespace kernlet::test {

// SplitMix64.
std::uint64_t Random::next() {
  std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

std::int64_t Random::integer(std::int64_t low, std::int64_t high) {
  return low + static_cast<std::int64_t>(next() % static_cast<std::uint64_t>(high - low + 1));
}

double Random::real(double low, double high) {
  return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
}

Tensor Random::reals(const Shape& shape, double low, double high, DType dtype) {
  const Tensor result = empty(shape, kFloat64);
  for (double& value : result.data<double>()) value = real(low, high);
  return result.to(dtype);
}

Tensor Random::multiples(const Shape& shape, double low, double high, double step, DType dtype) {
  const Tensor result = empty(shape, kFloat64);
  const std::int64_t first = std::llround(low / step), last = std::llround(high / step);
  for (double& value : result.data<double>()) value = static_cast<double>(integer(first, last)) * step;
  return result.to(dtype);
}

Tensor Random::sprinkle(const Tensor& tensor, std::initializer_list<double> values, std::int64_t rarity) {
  const Tensor result = tensor.to(kFloat64).clone();
  for (double& value : result.data<double>()) {
    if (one_in(rarity)) value = pick(values);
  }
  return result.to(tensor.dtype());
}

}  // namespace kernlet::test
