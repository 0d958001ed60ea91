#include "base/broadcast.h"

#include "base/checks.h"

namespace kernlet {
namespace {

std::int64_t size_from_end(const Shape& shape, std::size_t back) {
  return back < shape.size() ? shape[shape.size() - 1 - back] : 1;
}

}  // namespace

std::optional<Shape> broadcast_shape(const Shape& a, const Shape& b) {
  Shape result(std::max(a.size(), b.size()));
  for (std::size_t back = 0; back < result.size(); ++back) {
    const std::int64_t of_a = size_from_end(a, back);
    const std::int64_t of_b = size_from_end(b, back);
    if (of_a != of_b && of_a != 1 && of_b != 1) return std::nullopt;
    result[result.size() - 1 - back] = of_a == 1 ? of_b : of_a;
  }
  return result;
}

Shape checked_broadcast(const Shape& a, const Shape& b) {
  std::optional<Shape> shape = broadcast_shape(a, b);
  require(shape.has_value(), "expected shapes that broadcast, got ", a, " and ", b);
  return std::move(*shape);
}

Broadcast::Broadcast(const Shape& operand, const Shape& result) {
  std::int64_t step = 1;
  for (std::size_t back = 0; back < result.size(); ++back) {
    const std::int64_t size = size_from_end(result, back);
    if (size == 1) continue;
    const bool repeats = size_from_end(operand, back) == 1;
    if (rank_ > 0 && repeats == (steps_[rank_ - 1] == 0)) {
      sizes_[rank_ - 1] *= size;
    } else {
      sizes_[rank_] = size;
      steps_[rank_++] = repeats ? 0 : step;
    }
    if (!repeats) step *= size;
  }
  rank_ = std::max(rank_, 1);
}

}  // namespace kernlet
