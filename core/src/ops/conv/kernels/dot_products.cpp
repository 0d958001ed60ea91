#include "ops/conv/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr int kColumns = DotProducts::kColumns;
/// Without a fused multiply-add, each product needs a register too.
constexpr int kRowsAtOnce = kFusesMultiplyAdd ? 3 : 2;

using Quad = float __attribute__((vector_size(16)));

/// The sum of each of four vectors' lanes.
KERNLET_INLINE Quad sum_lanes(Floats* vectors) {
  transpose_quads(vectors);
  Quad quads[kLanes / 4];
  const Floats sums = (vectors[0] + vectors[1]) + (vectors[2] + vectors[3]);
  __builtin_memcpy(quads, &sums.data, sizeof(quads));
  return kLanes == 4 ? quads[0] : quads[0] + quads[kLanes / 4 - 1];
}

template <int Rows>
bool add_rows(const DotProducts& job, ptrdiff_t first_row) {
  const ptrdiff_t pitch = job.pitch;
  const float* const rows = job.rows + first_row * pitch;
  // Stays 0 while the sums are finite.
  Quad probe{};
  for (ptrdiff_t first = 0; first < job.column_count; first += kColumns) {
    const ptrdiff_t count = lesser<ptrdiff_t>(kColumns, job.column_count - first);
    const float* columns[kColumns];
    Floats accumulators[Rows][kColumns];
    KERNLET_UNROLL
    for (int c = 0; c < kColumns; ++c) {
      columns[c] = job.columns + (first + lesser<ptrdiff_t>(c, count - 1)) * pitch;
      KERNLET_UNROLL
      for (int r = 0; r < Rows; ++r) accumulators[r][c] = Floats(0.0F);
    }
    for (ptrdiff_t i = 0, length = job.length; i < length; i += kLanes) {
      Floats values[Rows];
      KERNLET_UNROLL
      for (int r = 0; r < Rows; ++r) values[r] = load(rows + r * pitch + i);
      KERNLET_UNROLL
      for (int c = 0; c < kColumns; ++c) {
        const Floats column = load(columns[c] + i);
        KERNLET_UNROLL
        for (int r = 0; r < Rows; ++r) accumulators[r][c] = multiply_add(values[r], column, accumulators[r][c]);
      }
    }
    KERNLET_UNROLL
    for (int r = 0; r < Rows; ++r) {
      float* const target = job.sums + (first_row + r) * job.sums_pitch + first;
      const Quad totals = sum_lanes(accumulators[r]);
      probe += totals * 0.0F;
      if (count == kColumns) {
        // `target` is not aligned for a Quad.
        Quad quad;
        __builtin_memcpy(&quad, target, sizeof(quad));
        quad += totals;
        __builtin_memcpy(target, &quad, sizeof(quad));
      } else {
        target[0] += totals[0];
        if (count > 1) target[1] += totals[1];
        if (count > 2) target[2] += totals[2];
      }
    }
  }
  return probe[0] + probe[1] + probe[2] + probe[3] == 0;
}

}  // namespace

bool add_dot_products(const DotProducts& job) {
  bool finite = true;
  ptrdiff_t row = 0;
  for (; row + kRowsAtOnce <= job.row_count; row += kRowsAtOnce) finite &= add_rows<kRowsAtOnce>(job, row);
  for (; row < job.row_count; ++row) finite &= add_rows<1>(job, row);
  return finite;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
