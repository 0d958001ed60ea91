#include "ops/resize/kernels/kernels.h"
#include "simd/intrinsics.h"

// Sums down each output row's input rows; transposes, so that a vector holds one column of kLanes output rows; and
// sums across. Both sums then take whole vectors times one weight, with no gather and no padded tap.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

using Row = ResampleRows::Row;

/// The sum of nothing. Unlike +0, it leaves the sign of a copied zero alone.
constexpr float kEmptySum = -0.0F;

/// Longer sums are taken pairwise, or their drift would pass the tolerance.
constexpr ptrdiff_t kShortSum = 32;

/// `cell(index, v)` loads vector `v` of the input cell that a tap names.
template <int Vectors, class Cell>
KERNLET_INLINE void sum_in_turn(const ResampleTap* tap, const ResampleTap* end, const Cell& cell,
                                Floats* accumulators) {
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) accumulators[v] = Floats(kEmptySum);
  for (; tap < end; ++tap) {
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v)
      accumulators[v] = multiply_add(cell(tap->cell, v), Floats(tap->weight), accumulators[v]);
  }
}

template <int Vectors, class Cell>  // NOLINTNEXTLINE(misc-no-recursion): each level halves the taps.
[[gnu::noinline]] void sum_pairwise(const ResampleTap* first, const ResampleTap* end, Cell cell, float* target) {
  Floats accumulators[Vectors];
  if (end - first <= kShortSum) {
    sum_in_turn<Vectors>(first, end, cell, accumulators);
  } else {
    const ResampleTap* const middle = first + (end - first) / 2;
    float second[Vectors * kLanes];
    sum_pairwise<Vectors>(first, middle, cell, target);
    sum_pairwise<Vectors>(middle, end, cell, second);
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v) accumulators[v] = load(target + v * kLanes) + load(second + v * kLanes);
  }
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) store(target + v * kLanes, accumulators[v]);
}

/// Stores the sums `step` floats apart. Short sums get loops of their own, as a call in a loop slows all of it.
template <int Vectors, bool Long, class Cell>
KERNLET_INLINE void sum_taps(const ResampleTap* first, const ResampleTap* end, Cell cell, float* target,
                             ptrdiff_t step) {
  Floats accumulators[Vectors];
  if constexpr (!Long) {
    sum_in_turn<Vectors>(first, end, cell, accumulators);
  } else {
    float totals[Vectors * kLanes];
    sum_pairwise<Vectors>(first, end, cell, totals);
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v) accumulators[v] = load(totals + v * kLanes);
  }
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) store(target + v * step, accumulators[v]);
}

template <int Vectors, bool Long, class Load>
KERNLET_INLINE void sum_down(const Row& row, ptrdiff_t width, ptrdiff_t column, float* lane, Load read) {
  const float* const top = row.plane + column;
  const auto cell = [=](ptrdiff_t y, int v) { return read(top + y * width + v * kLanes); };
  sum_taps<Vectors, Long>(row.first_tap, row.end_tap, cell, lane + column * kLanes, kLanes * kLanes);
}

template <bool Long>
void sum_row_down(Row row, ptrdiff_t width, ptrdiff_t span, float* lane) {
  const auto whole = [](const float* source) { return load(source); };
  ptrdiff_t column = 0;
  for (; column + 4 * kLanes <= span; column += 4 * kLanes) sum_down<4, Long>(row, width, column, lane, whole);
  for (; column + kLanes <= span; column += kLanes) sum_down<1, Long>(row, width, column, lane, whole);
  if (column < span) {
    sum_down<1, Long>(row, width, column, lane, [=](const float* source) { return load_first(source, span - column); });
  }
}

template <bool Long>
void sum_across(const ResampleRows& job, const Row* rows) {
  const ResampleTap* const taps = job.column_taps;
  const float* const columns = job.scratch;
  const auto cell = [columns](ptrdiff_t x, int /*v*/) { return load(columns + x * kLanes); };
  const ResampleTap* tap = taps;
  float accumulators[kLanes * kLanes] = {};
  for (ptrdiff_t first = 0; first < job.column_count; first += kLanes) {
    const ptrdiff_t count = lesser<ptrdiff_t>(kLanes, job.column_count - first);
    for (ptrdiff_t i = 0; i < count; ++i) {
      const ResampleTap* const end = taps + job.column_starts[first + i + 1];
      sum_taps<1, Long>(tap, end, cell, accumulators + i * kLanes, 0);
      tap = end;
    }
    if (count == kLanes) {
      Floats by_row[kLanes];
      transpose(accumulators, by_row);
      KERNLET_UNROLL
      for (int lane = 0; lane < kLanes; ++lane) store(rows[lane].results + first, by_row[lane]);
    } else {
      KERNLET_SCALAR
      for (ptrdiff_t i = 0; i < count * kLanes; ++i) rows[i % kLanes].results[first + i / kLanes] = accumulators[i];
    }
  }
}

void resample(const ResampleRows& job) {
  for (const Row* rows = job.rows; rows < job.rows + job.row_count; rows += kLanes) {
    for (ptrdiff_t lane = 0; lane < kLanes; ++lane) {
      const bool is_long = rows[lane].end_tap - rows[lane].first_tap > kShortSum;
      (is_long ? sum_row_down<true> : sum_row_down<false>)(rows[lane], job.width, job.span,
                                                           job.scratch + lane * kLanes);
    }
    for (ptrdiff_t column = 0; column < job.span; column += kLanes) transpose_in_place(job.scratch + column * kLanes);
    (job.most_column_taps > kShortSum ? sum_across<true> : sum_across<false>)(job, rows);
  }
}

}  // namespace

void bytes_across(const FixedPointTaps& taps, const std::uint8_t* source, std::uint8_t* target);
void bytes_down(const FixedPointTaps& taps, const std::uint8_t* source, ptrdiff_t width, std::uint8_t* target,
                ptrdiff_t target_pitch);

}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(ResizeKernels, own::resample, own::bytes_across, own::bytes_down);
