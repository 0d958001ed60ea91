#include "ops/pool/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// Takes two or three vectors from each of four planes into that plane's `best`, and into `sum`.
template <int Count, class Read>
KERNLET_INLINE void take(const Read& read, Floats (&best)[4], Floats& sum) {
  Floats sums[4];
  KERNLET_UNROLL
  for (int i = 0; i < 4; ++i) {
    const Floats first = read(i, 0);
    const Floats second = read(i, 1);
    sums[i] = first + second;
    Floats maximum = keep_max(first, second);
    if constexpr (Count == 3) {
      const Floats third = read(i, 2);
      sums[i] += third;
      maximum = keep_max(maximum, third);
    }
    best[i] = keep_max(best[i], maximum);
  }
  sum += (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/// The same with bits compared as integers.
template <int Count, class Read>
KERNLET_INLINE void take(const Read& read, Floats (&best)[4], Unsigneds& greatest) {
  KERNLET_UNROLL
  for (int i = 0; i < 4; ++i) {
    Floats values[Count];
    KERNLET_UNROLL
    for (int v = 0; v < Count; ++v) values[v] = read(i, v);
    take_as_integers(values, best[i], greatest);
  }
}

/// The maximum of one window in each of kLanes planes. A NaN that it reads reaches `sum`.
template <class Compared>
KERNLET_INLINE Floats pool_window(const float* corner, ptrdiff_t plane, ptrdiff_t width, ptrdiff_t rows,
                                  ptrdiff_t columns, Floats& sum) {
  const auto quads = [&](const float* cell, int i) {
    return load_quads(cell + i * plane, cell + (i + kLanes - 4) * plane);
  };
  Compared check(0);
  Floats best[4];
  KERNLET_UNROLL
  for (int i = 0; i < 4; ++i) best[i] = constant<-__builtin_inff()>();
  // Quads side by side from `left` on. The last overlaps the one before it where the window has no room.
  const auto take_quads = [&]<int Count>(ptrdiff_t left) __attribute__((always_inline)) {
    const ptrdiff_t last = lesser<ptrdiff_t>(4 * (Count - 1), columns - 4 - left);
    const float* cell = corner + left;
    for (const float* const end = cell + rows * width; cell != end; cell += width) {
      take<Count>([&](int i, int v) { return quads(cell + (v + 1 < Count ? 4 * v : last), i); }, best, check);
    }
  };
  for (ptrdiff_t column = 0; column < columns; column += 8) {
    if (columns - column > 8 && columns - column <= 12) {
      take_quads.template operator()<3>(column);
      break;
    }
    take_quads.template operator()<2>(column);
  }
  sum += xsimd::bitwise_cast<float>(check);
  transpose_quads(best);
  if constexpr (std::is_same_v<Compared, Floats>) {
    return keep_max(keep_max(best[0], best[1]), keep_max(best[2], best[3]));
  } else {
    const auto larger = [](Floats a, Floats b) { return from_bits(xsimd::max(bits_of(a), bits_of(b))); };
    const Floats maxima = larger(larger(best[0], best[1]), larger(best[2], best[3]));
    sum += maxima;
    return maxima;
  }
}

/// Of two zeros the first wins, whatever their signs.
float first_zero(const float* corner, ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns) {
  for (ptrdiff_t row = 0; row < rows; ++row) {
    for (ptrdiff_t column = 0; column < columns; ++column) {
      if (corner[row * width + column] == 0) return corner[row * width + column];
    }
  }
  return 0;
}

}  // namespace

bool small_planes(const SmallPlanes& planes) {
  const SmallPlanes job = planes;
  const ptrdiff_t windows = job.row_count * job.column_count;
  Floats sum(0.0F);
  bool as_integers = kComparesIntegersQuicker;
  // The lanes' planes are far apart, so that each lane reads a stream that the processor can prefetch.
  const ptrdiff_t apart = job.planes / kLanes;
  const ptrdiff_t input_step = apart * job.input_plane;
  const ptrdiff_t value_step = apart * windows;
  for (ptrdiff_t first = 0; first + (kLanes - 1) * apart < job.planes; ++first) {
    const float* const input = job.input + first * job.input_plane;
    float* value = job.values + first * windows;
    for (const CellRange* down = job.rows; down != job.rows + job.row_count; ++down) {
      for (const CellRange* across = job.columns; across != job.columns + job.column_count; ++across, ++value) {
        const float* const corner = input + down->begin * job.width + across->begin;
        const ptrdiff_t rows = down->end - down->begin;
        const ptrdiff_t columns = across->end - across->begin;
        Floats best;
        if (as_integers) {
          best = pool_window<Unsigneds>(corner, input_step, job.width, rows, columns, sum);
          as_integers = !xsimd::any(best < Floats(0.0F));
        }
        if (!as_integers) best = pool_window<Floats>(corner, input_step, job.width, rows, columns, sum);
        float maxima[kLanes];
        store(maxima, best);
        KERNLET_UNROLL
        for (int lane = 0; lane < kLanes; ++lane) value[lane * value_step] = maxima[lane];
        for (auto zeros = (best == Floats(0.0F)).mask(); zeros != 0; zeros &= zeros - 1) {
          const int lane = __builtin_ctzll(zeros);
          value[lane * value_step] = first_zero(corner + lane * input_step, job.width, rows, columns);
        }
      }
    }
  }
  return !has_nan(sum);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
