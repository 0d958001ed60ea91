#include "kernels/convolution_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

template <int Vectors>
KERNLET_INLINE void sum_phase(const ConvPhase& phase, ptrdiff_t position, Floats bias, Floats::register_type* sums) {
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) sums[v] = bias;
  const float* const start = phase.staged + position;
  ptrdiff_t k = 0;
  do {
    const Floats weight(phase.weights[k]);
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v)
      sums[v] = xsimd::fma(load_staged(start, phase.offsets[k], v), weight, Floats(sums[v]));
  } while (++k != phase.depth);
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

/// The usual upsampling, a kernel of 4 at a stride of 2, has so few taps that they all stay in registers.
void multiply_four_taps(const BoxCopy& job, const ConvPhase* phases, Floats bias) {
  const BoxCopy box = job;
  const float* inputs[8];
  Floats::register_type weights[8];
  KERNLET_UNROLL
  for (int i = 0; i < 8; ++i) {
    inputs[i] = phases[i / 4].staged + phases[i / 4].offsets[i % 4] / ptrdiff_t{sizeof(float)};
    weights[i] = Floats(phases[i / 4].weights[i % 4]);
  }
  for_each_row(box, [&](ptrdiff_t from, float* target) __attribute__((always_inline)) {
    for_each_vector(box.columns / 2, [&](ptrdiff_t x) __attribute__((always_inline)) {
      Floats even = bias;
      Floats odd = bias;
      KERNLET_UNROLL
      for (int i = 0; i < 4; ++i) {
        even = xsimd::fma(load(inputs[i] + from + x), Floats(weights[i]), even);
        odd = xsimd::fma(load(inputs[i + 4] + from + x), Floats(weights[i + 4]), odd);
      }
      prefetch(target + 2 * x, box.next_target);
      store_interleaved(target + 2 * x, {even, odd});
    });
  });
}

}  // namespace

void multiply_into(const BoxCopy& box, const ConvPhase* phases, int phase_count, float bias) {
  if (phase_count == 1) {
    multiply_rows<1>(box, phases, Floats(bias));
  } else if (phase_count == 3) {
    multiply_rows<3>(box, phases, Floats(bias));
  } else if (phases[0].depth == 4 && phases[1].depth == 4 && box.columns % 2 == 0 && box.columns >= 2 * kLanes) {
    multiply_four_taps(box, phases, Floats(bias));
  } else {
    multiply_rows<2>(box, phases, Floats(bias));
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
