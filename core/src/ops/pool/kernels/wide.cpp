#include "ops/pool/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

ptrdiff_t find_first(const WideWindows& job, const float* plane, float value) {
  for (ptrdiff_t row = 0; row < job.rows; ++row) {
    for (ptrdiff_t i = 0; i < job.length; i += kLanes) {
      const ptrdiff_t cell = job.first_cell + row * job.pitch + lesser(i, job.length - kLanes);
      if (const auto equal = (load(plane + cell) == Floats(value)).mask()) return cell + __builtin_ctzll(equal);
    }
  }
  return job.first_cell;
}

/// Finds where a plane's maximum is. That also settles its sign, if it is a zero: the first wins.
[[gnu::noinline]] void locate(const WideWindows& job, ptrdiff_t plane) {
  float& maximum = job.values[plane * job.output_plane];
  if (job.indices == nullptr && maximum != 0) return;
  const float* const cells = job.first_plane + plane * job.input_plane;
  const ptrdiff_t cell = find_first(job, cells, maximum);
  maximum = cells[cell];
  if (job.indices != nullptr) job.indices[plane * job.output_plane] = cell;
}

/// Takes `Vectors` vectors from each of `cells` into its plane's `best`, and into `sum`.
template <int Vectors, int Planes>
KERNLET_INLINE void take(const float* (&cells)[Planes], Floats (&best)[Planes], Floats& sum) {
  Floats total;
  KERNLET_UNROLL
  for (int plane = 0; plane < Planes; ++plane) {
    Floats maximum = load(cells[plane]);
    Floats others;
    KERNLET_UNROLL
    for (int v = 1; v < Vectors; ++v) {
      const Floats values = in_register(load(cells[plane] + v * kLanes));
      maximum = keep_max(maximum, values);
      others = v == 1 ? values : others + values;
    }
    best[plane] = keep_max(best[plane], maximum);
    // The maximum keeps a NaN of the first vector. Adding it stops Clang from doing all the sums first, and spilling.
    const Floats own = Vectors == 1 ? maximum : maximum + others;
    total = plane == 0 ? own : total + own;
    cells[plane] += Vectors * kLanes;
  }
  sum += total;
}

/// The same with bits compared as integers.
template <int Vectors, int Planes>
KERNLET_INLINE void take(const float* (&cells)[Planes], Floats (&best)[Planes], Unsigneds& greatest) {
  KERNLET_UNROLL
  for (int plane = 0; plane < Planes; ++plane) {
    Floats values[Vectors];
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v) values[v] = load(cells[plane] + v * kLanes);
    take_as_integers(values, best[plane], greatest);
    cells[plane] += Vectors * kLanes;
  }
}

/// Pools `Planes` planes interleaved, `apart` planes apart. They share the loops' overhead, and the processor
/// prefetches several distant streams faster than one. Returns false if integers were compared and a maximum is
/// negative.
template <int Planes, class Compared = Floats>
KERNLET_INLINE bool pool_planes(const WideWindows& job, ptrdiff_t first, ptrdiff_t apart, Floats& sum) {
  constexpr int kVectors = Planes == 1 ? 4 : 16 / kLanes;
  constexpr bool kAsIntegers = std::is_same_v<Compared, Unsigneds>;
  Compared check(0);
  Floats best[Planes];
  const float* cells[Planes];
  KERNLET_UNROLL
  for (int i = 0; i < Planes; ++i) {
    best[i] = constant<-__builtin_inff()>();
    cells[i] = job.first_plane + (first + i * apart) * job.input_plane + job.first_cell;
  }
  const auto move_on = [&](ptrdiff_t distance) __attribute__((always_inline)) {
    KERNLET_UNROLL
    for (const float*& cell : cells) cell += distance;
  };
  for (ptrdiff_t rows = job.rows;; move_on(job.pitch - job.length)) {
    ptrdiff_t left = job.length;
    for (; left >= kVectors * kLanes; left -= kVectors * kLanes) take<kVectors>(cells, best, check);
    for (; left > 0; left -= kLanes) {
      if (left < kLanes) move_on(left - kLanes);
      take<1>(cells, best, check);
    }
    if (--rows == 0) break;
  }

  Floats quads[] = {best[0], best[1 % Planes], best[2 % Planes], best[3 % Planes]};
  sum += xsimd::bitwise_cast<float>(check);
  if constexpr (kAsIntegers) sum += (quads[0] + quads[1]) + (quads[2] + quads[3]);
  transpose_quads(quads);
  const Floats by_quad = keep_max(keep_max(quads[0], quads[1]), keep_max(quads[2], quads[3]));
  if (kAsIntegers && xsimd::any(by_quad < Floats(0.0F))) return false;
  float maxima[kLanes];
  store(maxima, by_quad);
  KERNLET_UNROLL
  for (int i = 0; i < Planes; ++i) {
    const float other = maxima[i + kLanes - 4];
    job.values[(first + i * apart) * job.output_plane] = other > maxima[i] ? other : maxima[i];
  }
  if (job.indices != nullptr || xsimd::any(by_quad == Floats(0.0F))) {
    for (int i = 0; i < Planes; ++i) locate(job, first + i * apart);
  }
  return true;
}

/// For up to this many cells, `locate` would spend most of its time on the one branch that cannot be predicted.
constexpr ptrdiff_t kSmallWindow = 512;

/// Pools four planes, `apart` planes apart, while each lane keeps its maximum's index. Returns the sum of what it read.
Floats pool_with_indices(const WideWindows& job, ptrdiff_t first, ptrdiff_t apart) {
  const float* const plane = job.first_plane + first * job.input_plane;
  const ptrdiff_t step = apart * job.input_plane;
  Floats sum(0.0F);
  Floats best[4];
  Floats where[4];
  KERNLET_UNROLL
  for (int i = 0; i < 4; ++i) {
    best[i] = constant<-__builtin_inff()>();
    where[i] = from_bits(Ints(static_cast<std::int32_t>(job.first_cell)));
  }
  for (ptrdiff_t row = 0, start = job.first_cell; row < job.rows; ++row, start += job.pitch) {
    for_each_vector(job.length, [&](ptrdiff_t column) __attribute__((always_inline)) {
      const Ints cells = lane_numbers() + Ints(static_cast<std::int32_t>(start + column));
      Floats values[4];
      KERNLET_UNROLL
      for (int i = 0; i < 4; ++i) {
        values[i] = load(plane + i * step + start + column);
        where[i] = from_bits(advance(bits_of(where[i]), values[i] > best[i], cells));
        best[i] = keep_max(best[i], values[i]);
      }
      sum += (values[0] + values[1]) + (values[2] + values[3]);
    });
  }

  transpose_quads(best);
  transpose_quads(where);
  float by_quad[kLanes];
  store(by_quad, keep_max(keep_max(best[0], best[1]), keep_max(best[2], best[3])));
  const Floats maxima = keep_max(load(by_quad), load_quads(by_quad + kLanes - 4, by_quad));
  Unsigneds least(UINT32_MAX);
  KERNLET_UNROLL
  for (int i = 0; i < 4; ++i)
    least = xsimd::min(least, xsimd::bitwise_cast<std::uint32_t>(where[i] | ones_where(best[i] < maxima)));
  std::uint32_t cells[kLanes];
  store(cells, least);
  KERNLET_UNROLL
  for (int i = 0; i < 4; ++i) {
    const std::uint32_t cell = lesser(cells[i], cells[i + kLanes - 4]);
    job.values[(first + i * apart) * job.output_plane] = plane[i * step + cell];
    job.indices[(first + i * apart) * job.output_plane] = cell;
  }
  return sum;
}

}  // namespace

bool wide(const WideWindows& job) {
  Floats sum(0.0F);
  const ptrdiff_t quarter = job.planes / 4;
  ptrdiff_t first = 0;
  if (job.indices != nullptr && job.rows * job.length <= kSmallWindow) {
    for (; first < quarter; ++first) sum += pool_with_indices(job, first, quarter);
  }
  if constexpr (kComparesIntegersQuicker) {
    while (first < quarter && pool_planes<4, Unsigneds>(job, first, quarter, sum)) ++first;
  }
  for (; first < quarter; ++first) pool_planes<4>(job, first, quarter, sum);
  for (ptrdiff_t plane = 4 * quarter; plane < job.planes; ++plane) pool_planes<1>(job, plane, 0, sum);
  return !has_nan(sum);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
