#include "kernels/convolution_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

template <int Vectors>
KERNLET_INLINE void sum_phase(const ConvPhase& phase, ptrdiff_t position, Floats bias, Floats::register_type* sums) {
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) sums[v] = bias;
  const float* const start = phase.staged + position;
  for (ptrdiff_t k = 0; k != phase.depth; ++k) {
    const Floats weight(phase.weights[k]);
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v)
      sums[v] = xsimd::fma(load_staged(start, phase.offsets[k], v), weight, Floats(sums[v]));
  }
}

template <int Phases, int Vectors>
KERNLET_INLINE void multiply_cells(const ConvPhase* phases, ptrdiff_t position, Floats bias, float* target) {
  Floats::register_type sums[Phases][Vectors];
  KERNLET_UNROLL
  for (int phase = 0; phase < Phases; ++phase) sum_phase<Vectors>(phases[phase], position, bias, sums[phase]);
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) {
    Floats cells[Phases];
    KERNLET_UNROLL
    for (int phase = 0; phase < Phases; ++phase) cells[phase] = sums[phase][v];
    store_interleaved(target + Phases * v * kLanes, cells);
  }
}

template <int Phases>
KERNLET_INLINE void multiply_rows(const BoxCopy& job, const ConvPhase* given, Floats bias) {
  constexpr int kWide = 4;
  const BoxCopy box = job;
  const ConvPhase phases[] = {given[0], given[1 % Phases], given[2 % Phases]};
  const ptrdiff_t whole = box.columns / Phases >= kLanes ? box.columns / Phases : 0;
  for_each_row(box, [&](ptrdiff_t from, float* target) __attribute__((always_inline)) {
    ptrdiff_t i = 0;
    // Going over some cells twice is quicker than finishing in single vectors.
    for (; whole >= kWide * kLanes && i + kLanes < whole; i += kWide * kLanes) {
      const ptrdiff_t start = lesser(i, whole - kWide * kLanes);
      KERNLET_UNROLL
      for (int cell = 0; cell < Phases * kWide * kLanes; cell += 16)
        prefetch(target + Phases * start + cell, box.next_target);
      multiply_cells<Phases, kWide>(phases, from + start, bias, target + Phases * start);
    }
    for (; i < whole; i += kLanes) {
      const ptrdiff_t start = lesser(i, whole - kLanes);
      multiply_cells<Phases, 1>(phases, from + start, bias, target + Phases * start);
    }
    // Lanes past the row's end read the staged plane's spare run, and are dropped.
    if (const ptrdiff_t rest = box.columns - Phases * whole; rest > 0) {
      float cells[Phases * kLanes];
      multiply_cells<Phases, 1>(phases, from + whole, bias, cells);
      for (ptrdiff_t cell = 0; cell < rest; ++cell) target[Phases * whole + cell] = cells[cell];
    }
  });
}

const float* cell_of(const ConvPhase& phase, int tap) {
  return phase.staged + phase.offsets[tap] / ptrdiff_t{sizeof(float)};
}

/// Whether both phases read two neighbours in each of two rows, the second phase `shift` cells further on.
bool read_squares(const ConvPhase* phases, int shift) {
  if (phases[0].depth != 4 || phases[1].depth != 4) return false;
  for (int tap = 0; tap < 4; ++tap) {
    const float* const cell = cell_of(phases[0], tap);
    if (cell != cell_of(phases[0], tap | 1) + 1 - tap % 2 || cell_of(phases[1], tap) != cell + shift) return false;
  }
  return true;
}

/// The usual upsampling, a kernel of 4 at a stride of 2, has so few taps that they all stay in registers.
template <int Shift>
void multiply_squares(const BoxCopy& job, const ConvPhase* phases, Floats bias) {
  const BoxCopy box = job;
  const float* const lefts[] = {cell_of(phases[0], 1), cell_of(phases[0], 3)};
  Floats::register_type weights[2][4];
  KERNLET_UNROLL
  for (int i = 0; i < 8; ++i) weights[i / 4][i % 4] = Floats(phases[i / 4].weights[i % 4]);
  for_each_row(box, [&](ptrdiff_t from, float* target) __attribute__((always_inline)) {
    const float* const rows[] = {in_register(lefts[0] + from), in_register(lefts[1] + from)};
    for_each_vector(box.columns / 2, [&](ptrdiff_t x) __attribute__((always_inline)) {
      Floats sums[] = {bias, bias};
      KERNLET_UNROLL
      for (int i = 0; i < 8; ++i) {
        const int phase = i % 2;
        const int tap = i / 2;
        const Floats input = load(rows[tap / 2] + x + (1 - tap % 2 + phase * Shift));
        sums[phase] = xsimd::fma(input, Floats(weights[phase][tap]), sums[phase]);
      }
      prefetch(target + 2 * x, box.next_target);
      store_interleaved(target + 2 * x, sums);
    });
  });
}

}  // namespace

void multiply_into(const BoxCopy& box, const ConvPhase* phases, int phase_count, float bias) {
  const bool is_whole_vectors = box.columns % 2 == 0 && box.columns >= 2 * kLanes;
  if (phase_count == 1) {
    multiply_rows<1>(box, phases, Floats(bias));
  } else if (phase_count == 3) {
    multiply_rows<3>(box, phases, Floats(bias));
  } else if (is_whole_vectors && read_squares(phases, 1)) {
    multiply_squares<1>(box, phases, Floats(bias));
  } else if (is_whole_vectors && read_squares(phases, 0)) {
    multiply_squares<0>(box, phases, Floats(bias));
  } else {
    multiply_rows<2>(box, phases, Floats(bias));
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
