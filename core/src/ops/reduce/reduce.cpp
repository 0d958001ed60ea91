#include "ops/reduce/reduce.h"

#include <kernlet/ops/shape.h>

#include <bit>
#include <cmath>

#include "base/accumulator.h"
#include "base/arithmetic.h"
#include "base/parallel.h"
#include "simd/dispatch.h"

namespace kernlet::reduce {
namespace {

constexpr std::int64_t kTileValues = kL1Floats;
/// Threads take a long line in pieces of about this many values, and never fewer rows than kShortestPiece.
constexpr std::int64_t kPieceValues = kL2Floats / 2;
constexpr std::int64_t kShortestPiece = 256;
constexpr double kValueNanoseconds = 0.15;

bool adds(Reducer reducer) { return reducer == Reducer::kSum || reducer == Reducer::kSumOfSquares; }

/// Reduces `value_at(0)` to `value_at(count - 1)`.
template <class ValueAt>
double fold(Reducer reducer, std::int64_t count, const ValueAt& value_at) {
  CompensatedSum sum;
  double best = reducer == Reducer::kMax ? -HUGE_VAL : HUGE_VAL;
  for (std::int64_t i = 0; i < count; ++i) {
    const double value = value_at(i);
    if (adds(reducer)) {
      sum += value;
    } else if (std::isnan(value) || (reducer == Reducer::kMax ? value > best : value < best)) {
      best = value;
    }
  }
  return adds(reducer) ? static_cast<double>(sum) : best;
}

template <class T>
void reduce_fallback(const Tensor& input, const Tile& tile, Reducer reducer, const double* centres, double* results) {
  const T* const values = elements<T>(input);
  for (std::int64_t line = 0; line < tile.shape.count; ++line) {
    const double centre = centres != nullptr ? static_cast<T>(centres[line]) : 0;
    results[line] = fold(reducer, tile.shape.length, [&](std::int64_t i) {
      const double term = values[tile.place(line, i)] - centre;
      return reducer == Reducer::kSumOfSquares ? term * term : term;
    });
  }
}

/// Finds the moments of `count` lines. `sums(reducer, centres, results)` reduces them all.
template <class Sums>
void find_moments(const Tensor& input, std::int64_t count, std::int64_t length, double* centres, double* totals,
                  const Sums& sums, Moments* results) {
  const auto values = static_cast<double>(length);
  sums(Reducer::kSum, centres, totals);
  for (std::int64_t line = 0; line < count; ++line) centres[line] += totals[line] / values;
  sums(Reducer::kSumOfSquares, centres, totals);
  for (std::int64_t line = 0; line < count; ++line) {
    // The squares were taken about the mean as the input's dtype holds it.
    const double rounding = input.dtype() == kFloat32 ? centres[line] - static_cast<float>(centres[line]) : 0;
    results[line] = {centres[line], std::max(totals[line] - values * rounding * rounding, 0.0)};
  }
}

}  // namespace

void for_each_tile(const Around& around, double value_nanoseconds, Callback<const Tile&> body) {
  const std::int64_t length = around.length;
  const std::int64_t inner = around.inner;
  const bool are_rows = inner == 1;
  const std::int64_t lines = are_rows ? around.outer : inner;
  // Columns come in whole cache lines, however long they are.
  const std::int64_t fitting =
      round_up(kTileValues / std::max<std::int64_t>(length, 1) + 1, are_rows ? 1 : 4 * kLineFloats);
  const std::int64_t most = std::min<std::int64_t>({fitting, kernels::kMostColumns, lines});
  if (most == 0) return;
  const std::int64_t across = ceil_div(lines, most);
  const double cost = value_nanoseconds * static_cast<double>(most) * static_cast<double>(length + 1);
  parallel_for((are_rows ? 1 : around.outer) * across, cost, [&](std::int64_t index, std::int64_t end) {
    for (; index < end; ++index) {
      const std::int64_t slab = index / across;
      const std::int64_t first = index % across * most;
      body({slab * inner + first,
            are_rows ? first * length : slab * length * inner + first,
            {nullptr, offset(std::min(most, lines - first)), offset(length), offset(are_rows ? length : inner),
             are_rows}});
    }
  });
}

void reduce_tile(const Tensor& input, const Tile& tile, Reducer reducer, const double* centres, double* results) {
  if (input.dtype() == kFloat32 && uses_kernels()) {
    dispatch<kernels::ReduceKernels>().reduce(tile.of<float>(input), reducer, centres, results);
  } else {
    (input.dtype() == kFloat32 ? reduce_fallback<float> : reduce_fallback<double>)(input, tile, reducer, centres,
                                                                                   results);
  }
}

Buffer<double> reduce(const Tensor& input, const Around& around, Reducer reducer, const double* centres) {
  const std::int64_t lines = around.outer * around.inner;
  Buffer<double> results(lines);
  const auto centres_from = [&](std::int64_t line) { return centres != nullptr ? centres + line : nullptr; };
  const std::int64_t piece = std::max(kShortestPiece, kPieceValues / std::max<std::int64_t>(around.inner, 1));
  if (around.length < 2 * piece) {
    for_each_tile(around, kValueNanoseconds, [&](const Tile& tile) {
      reduce_tile(input, tile, reducer, centres_from(tile.first_line), results.data() + tile.first_line);
    });
    return results;
  }

  const std::int64_t pieces = ceil_div(around.length, piece);
  const Buffer<double> parts(pieces * lines);
  const double cost = kValueNanoseconds * static_cast<double>(piece * around.inner);
  parallel_for(around.outer * pieces, cost, [&](std::int64_t index, std::int64_t end) {
    for (; index < end; ++index) {
      const std::int64_t first_line = index / pieces * around.inner;
      const std::int64_t done = index % pieces * piece;
      const Tile tile{first_line,
                      first_line * around.length + done * around.inner,
                      {nullptr, offset(around.inner), offset(std::min(piece, around.length - done)),
                       offset(around.inner), around.inner == 1}};
      reduce_tile(input, tile, reducer, centres_from(first_line), parts.data() + index % pieces * lines + first_line);
    }
  });
  for (std::int64_t line = 0; line < lines; ++line)
    results.data()[line] = fold(reducer, pieces, [&](std::int64_t i) { return parts.data()[i * lines + line]; });
  return results;
}

void moments_of_tile(const Tensor& input, const Tile& tile, Moments* results) {
  double centres[kernels::kMostColumns] = {};
  double totals[kernels::kMostColumns];
  for (std::int64_t line = 0; line < tile.shape.count; ++line)
    centres[line] = element_of(input, tile.place(line, 0)).real();
  const auto sums = [&](Reducer reducer, const double* about, double* sum) {
    reduce_tile(input, tile, reducer, about, sum);
  };
  find_moments(input, tile.shape.count, tile.shape.length, centres, totals, sums, results);
}

Buffer<Moments> moments(const Tensor& input, const Around& around) {
  const std::int64_t lines = around.outer * around.inner;
  const Buffer<double> scratch(2 * lines);
  for (std::int64_t line = 0; line < lines; ++line)
    scratch.data()[line] =
        element_of(input, line / around.inner * around.inner * around.length + line % around.inner).real();
  const auto sums = [&](Reducer reducer, const double* about, double* sum) {
    std::copy_n(reduce(input, around, reducer, about).data(), lines, sum);
  };
  Buffer<Moments> results(lines);
  find_moments(input, lines, around.length, scratch.data(), scratch.data() + lines, sums, results.data());
  return results;
}

Reduced::Reduced(const Tensor& own_input, const Shape& dims)
    : input(own_input), listed(dims.empty() ? ~0U : checked_dims(input.sizes(), dims)) {
  require_defined(input, "input");
  listed &= (1U << input.dim()) - 1;
}

Shape Reduced::result_shape(bool keepdim) const {
  Shape shape;
  for (std::int64_t dim = 0; dim < input.dim(); ++dim) {
    const bool is_reduced = (listed >> dim & 1U) != 0;
    if (!is_reduced || keepdim) shape.push_back(is_reduced ? 1 : input.size(dim));
  }
  return shape;
}

std::int64_t Reduced::length() const {
  std::int64_t count = 1;
  for (std::int64_t dim = 0; dim < input.dim(); ++dim) count *= (listed >> dim & 1U) != 0 ? input.size(dim) : 1;
  return count;
}

std::pair<Tensor, Around> Reduced::lined_up() const {
  const auto first = static_cast<std::size_t>(listed != 0 ? std::countr_zero(listed) : 0);
  const auto end = static_cast<std::size_t>(std::bit_width(listed));
  const Around spanned(input.sizes(), first, end);
  // Equal lengths mean that only sizes of 1 lie between the reduced dimensions, unless they are 0.
  if (spanned.length == length() && spanned.length > 0) return {input, spanned};
  Shape order;
  for (const unsigned is_reduced : {0U, 1U}) {
    for (std::int64_t dim = 0; dim < input.dim(); ++dim) {
      if ((listed >> dim & 1U) == is_reduced) order.push_back(dim);
    }
  }
  Tensor reordered = permute(input, order);
  const Around around(reordered.sizes(), order.size() - static_cast<std::size_t>(std::popcount(listed)), order.size());
  return {std::move(reordered), around};
}

}  // namespace kernlet::reduce
