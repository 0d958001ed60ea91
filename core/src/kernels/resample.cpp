#include "kernels/resample.h"

#include "kernels/intrinsics.h"

// Sums down each output row's input rows; transposes, so that a vector holds one column of kLanes output rows; and
// sums across. Both sums then take whole vectors times one weight, with no gather and no padded tap.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

using Row = ResampleRows::Row;

/// The sum of nothing. Unlike +0, it leaves the sign of a copied zero alone.
constexpr float kEmptySum = -0.0F;

template <int Vectors, class Load>
KERNLET_INLINE void sum_down(const Row& row, ptrdiff_t width, ptrdiff_t column, float* lane, const Load& read) {
  Floats sums[Vectors];
  KERNLET_UNROLL
  for (Floats& sum : sums) sum = Floats(kEmptySum);
  for (const ResampleTap* tap = row.first_tap; tap < row.end_tap; ++tap) {
    const float* const source = row.plane + tap->cell * width + column;
    KERNLET_UNROLL
    for (int i = 0; i < Vectors; ++i) sums[i] = xsimd::fma(read(source + i * kLanes), Floats(tap->weight), sums[i]);
  }
  KERNLET_UNROLL
  for (int i = 0; i < Vectors; ++i) store(lane + (column + i * kLanes) * kLanes, sums[i]);
}

void sum_row_down(Row row, ptrdiff_t width, ptrdiff_t span, float* lane) {
  const auto whole = [](const float* source) { return load(source); };
  ptrdiff_t column = 0;
  for (; column + 4 * kLanes <= span; column += 4 * kLanes) sum_down<4>(row, width, column, lane, whole);
  for (; column + kLanes <= span; column += kLanes) sum_down<1>(row, width, column, lane, whole);
  if (column < span) {
    sum_down<1>(row, width, column, lane, [&](const float* source) { return load_first(source, span - column); });
  }
}

void sum_across(const ResampleRows& job, const Row* rows) {
  const ResampleTap* const taps = job.column_taps;
  const float* const columns = job.scratch;
  const ResampleTap* tap = taps;
  float sums[kLanes * kLanes] = {};
  for (ptrdiff_t first = 0; first < job.column_count; first += kLanes) {
    const ptrdiff_t count = lesser<ptrdiff_t>(kLanes, job.column_count - first);
    for (ptrdiff_t i = 0; i < count; ++i) {
      Floats sum(kEmptySum);
      for (const ResampleTap* const end = taps + job.column_starts[first + i + 1]; tap < end; ++tap) {
        sum = xsimd::fma(load(columns + ptrdiff_t{tap->cell} * kLanes), Floats(tap->weight), sum);
      }
      store(sums + i * kLanes, sum);
    }
    if (count == kLanes) {
      Floats by_row[kLanes];
      transpose(sums, by_row);
      KERNLET_UNROLL
      for (int lane = 0; lane < kLanes; ++lane) store(rows[lane].results + first, by_row[lane]);
    } else {
      KERNLET_SCALAR
      for (ptrdiff_t i = 0; i < count * kLanes; ++i) rows[i % kLanes].results[first + i / kLanes] = sums[i];
    }
  }
}

void resample(const ResampleRows& job) {
  for (const Row* rows = job.rows; rows < job.rows + job.row_count; rows += kLanes) {
    for (ptrdiff_t lane = 0; lane < kLanes; ++lane)
      sum_row_down(rows[lane], job.width, job.span, job.scratch + lane * kLanes);
    for (ptrdiff_t column = 0; column < job.span; column += kLanes) transpose_in_place(job.scratch + column * kLanes);
    sum_across(job, rows);
  }
}

}  // namespace

extern const ResampleKernels kResample{.resample = resample};

}  // namespace kernlet::kernels::KERNLET_TARGET
