#include "ops/reduce/kernels/kernels.h"
#include "simd/math.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// A float accumulator takes this many terms before it is carried into a double.
constexpr ptrdiff_t kSteps = 32;
constexpr int kVectors = 4;

template <Reducer Own>
struct Rule {
  static constexpr bool kAdds = Own == Reducer::kSum || Own == Reducer::kSumOfSquares;
  static constexpr float kStart = kAdds ? 0 : Own == Reducer::kMax ? -__builtin_inff() : __builtin_inff();

  KERNLET_INLINE static Floats take(Floats accumulator, Floats values, Floats centre) {
    if constexpr (Own == Reducer::kSum) return accumulator + (values - centre);
    if constexpr (Own == Reducer::kSumOfSquares) return multiply_add(values - centre, values - centre, accumulator);
    // All ones are a NaN, which the accumulator then keeps.
    return (Own == Reducer::kMax ? keep_max(accumulator, values) : keep_min(accumulator, values)) |
           ones_where(xsimd::isnan(values));
  }

  KERNLET_INLINE static double merge(double total, double part) {
    if constexpr (kAdds) return total + part;
    return (Own == Reducer::kMax ? part > total : part < total) || __builtin_isnan(part) ? part : total;
  }

  KERNLET_INLINE static double take(double total, float value, float centre) {
    const double term = kAdds ? static_cast<double>(value) - centre : value;
    return merge(total, Own == Reducer::kSumOfSquares ? term * term : term);
  }
};

template <Reducer Own>
KERNLET_INLINE double reduce_row(const float* values, ptrdiff_t length, float centre) {
  using R = Rule<Own>;
  double total = R::kStart;
  ptrdiff_t i = 0;
  while (length - i >= kLanes) {
    Floats accumulators[kVectors];
    for (Floats& accumulator : accumulators) accumulator = Floats(R::kStart);
    const ptrdiff_t end = lesser(length, i + kSteps * kVectors * kLanes);
    for (; end - i >= kVectors * kLanes; i += kVectors * kLanes) {
      KERNLET_UNROLL
      for (int v = 0; v < kVectors; ++v)
        accumulators[v] = R::take(accumulators[v], load(values + i + v * kLanes), Floats(centre));
    }
    for (; end - i >= kLanes; i += kLanes) accumulators[0] = R::take(accumulators[0], load(values + i), Floats(centre));
    const auto join = [](Floats a, Floats b) { return R::kAdds ? a + b : R::take(a, b, b); };
    float lanes[kLanes];
    store(lanes, join(join(accumulators[0], accumulators[1]), join(accumulators[2], accumulators[3])));
    KERNLET_UNROLL
    for (const float lane : lanes) total = R::merge(total, lane);
  }
  KERNLET_SCALAR
  for (; i < length; ++i) total = R::take(total, values[i], centre);
  return total;
}

/// Takes `rows` values into each of `Vectors` vectors of columns.
template <Reducer Own, int Vectors>
KERNLET_INLINE void reduce_strip(const float* values, ptrdiff_t rows, ptrdiff_t pitch, const double* centres,
                                 double* totals) {
  using R = Rule<Own>;
  float lanes[Vectors * kLanes];
  for (int i = 0; i < Vectors * kLanes; ++i)
    lanes[i] = R::kAdds && centres != nullptr ? static_cast<float>(centres[i]) : 0;
  Floats accumulators[Vectors];
  for (Floats& accumulator : accumulators) accumulator = Floats(R::kStart);
  for (ptrdiff_t row = 0; row < rows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v)
      accumulators[v] = R::take(accumulators[v], load(values + row * pitch + v * kLanes), load(lanes + v * kLanes));
  }
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) store(lanes + v * kLanes, accumulators[v]);
  for (int i = 0; i < Vectors * kLanes; ++i) totals[i] = R::merge(totals[i], lanes[i]);
}

template <Reducer Own>
void reduce_lines(const Lines<float>& job, const double* centres, double* results) {
  const auto [first, count, length, pitch, are_rows] = job;
  const auto centre = [centres](ptrdiff_t line) { return centres != nullptr ? static_cast<float>(centres[line]) : 0; };
  if (are_rows) {
    for (ptrdiff_t line = 0; line < count; ++line)
      results[line] = reduce_row<Own>(first + line * pitch, length, centre(line));
    return;
  }
  for (ptrdiff_t line = 0; line < count; ++line) results[line] = Rule<Own>::kStart;
  for (ptrdiff_t row = 0; row < length; row += kSteps) {
    const float* const values = first + row * pitch;
    const ptrdiff_t rows = lesser(kSteps, length - row);
    ptrdiff_t line = 0;
    const auto centres_on = [&] { return centres != nullptr ? centres + line : nullptr; };
    for (; count - line >= kVectors * kLanes; line += kVectors * kLanes)
      reduce_strip<Own, kVectors>(values + line, rows, pitch, centres_on(), results + line);
    for (; count - line >= kLanes; line += kLanes)
      reduce_strip<Own, 1>(values + line, rows, pitch, centres_on(), results + line);
    for (; line < count; ++line) {
      KERNLET_SCALAR
      for (ptrdiff_t i = 0; i < rows; ++i)
        results[line] = Rule<Own>::take(results[line], values[i * pitch + line], centre(line));
    }
  }
}

void reduce(const Lines<float>& lines, Reducer reducer, const double* centres, double* results) {
  static constexpr decltype(&reduce_lines<Reducer::kSum>) kByReducer[] = {
      reduce_lines<Reducer::kSum>, reduce_lines<Reducer::kSumOfSquares>, reduce_lines<Reducer::kMax>,
      reduce_lines<Reducer::kMin>};
  kByReducer[static_cast<int>(reducer)](lines, centres, results);
}

void find(const Lines<float>& job, const double* wanted, std::int64_t* indices) {
  const auto [first, count, length, pitch, are_rows] = job;
  const auto matches = [](auto value, auto target) {
    return (value == target) | (value != value);  // NOLINT(misc-redundant-expression): true of NaN.
  };
  if (are_rows) {
    for (ptrdiff_t line = 0; line < count; ++line) {
      const float* const row = first + line * pitch;
      const auto target = static_cast<float>(wanted[line]);
      ptrdiff_t i = 0;
      while (length - i >= kLanes && xsimd::none(matches(load(row + i), Floats(target)))) i += kLanes;
      while (!matches(row[i], target)) ++i;
      indices[line] = i;
    }
    return;
  }
  float targets[kMostColumns];
  std::int32_t found[kMostColumns] = {};
  for (ptrdiff_t line = 0; line < count; ++line) targets[line] = static_cast<float>(wanted[line]);
  // Backwards, so that the first match is the last to be written.
  for (auto row = static_cast<std::int32_t>(length); row-- > 0;) {
    const float* const values = first + row * pitch;
    for (ptrdiff_t line = 0; line < count; ++line)
      found[line] = matches(values[line], targets[line]) ? row : found[line];
  }
  for (ptrdiff_t line = 0; line < count; ++line) indices[line] = found[line];
}

void exp_in_place(float* values, ptrdiff_t count) {
  ptrdiff_t i = 0;
  for (; count - i >= kLanes; i += kLanes) store(values + i, exp(load(values + i)));
  if (i < count) store_first(values + i, exp(load_first(values + i, count - i)), count - i);
}

/// Calls `change(position in the block, line)` for each value, in the order of memory.
template <class Change>
KERNLET_INLINE void for_each_value(const Lines<float> lines, const Change& change) {
  if (lines.are_rows) {
    for (ptrdiff_t line = 0; line < lines.count; ++line) {
      for (ptrdiff_t i = 0; i < lines.length; ++i) change(line * lines.pitch + i, line);
    }
  } else {
    for (ptrdiff_t i = 0; i < lines.length; ++i) {
      for (ptrdiff_t line = 0; line < lines.count; ++line) change(i * lines.pitch + line, line);
    }
  }
}

void softmax(const Lines<float>& lines, bool takes_log, float* __restrict output) {
  const float* __restrict const input = lines.first;
  double totals[kMostColumns];
  float maxima[kMostColumns];
  float factors[kMostColumns];
  reduce(lines, Reducer::kMax, nullptr, totals);
  for (ptrdiff_t line = 0; line < lines.count; ++line) maxima[line] = static_cast<float>(totals[line]);
  for_each_value(lines, [&](ptrdiff_t at, ptrdiff_t line) { output[at] = input[at] - maxima[line]; });
  if (lines.are_rows || lines.count == lines.pitch) {
    exp_in_place(output, lines.count * lines.length);
  } else {
    for (ptrdiff_t i = 0; i < lines.length; ++i) exp_in_place(output + i * lines.pitch, lines.count);
  }
  reduce({output, lines.count, lines.length, lines.pitch, lines.are_rows}, Reducer::kSum, nullptr, totals);
  if (takes_log) {
    KERNLET_SCALAR
    for (ptrdiff_t line = 0; line < lines.count; ++line)
      factors[line] = static_cast<float>(__builtin_log(totals[line]));
    for_each_value(lines,
                   [&](ptrdiff_t at, ptrdiff_t line) { output[at] = (input[at] - maxima[line]) - factors[line]; });
  } else {
    for (ptrdiff_t line = 0; line < lines.count; ++line) factors[line] = static_cast<float>(1 / totals[line]);
    for_each_value(lines, [&](ptrdiff_t at, ptrdiff_t line) { output[at] *= factors[line]; });
  }
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(ReduceKernels, own::reduce, own::find, own::softmax);
