#include "ops/conv/kernels/shared.h"
#include "simd/wide.h"

#ifdef KERNLET_TARGET_AVX512
#include "ops/conv/kernels/interleave_avx512.h"
#endif

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// AVX-512's vectors take all but the ends of the rows.
constexpr bool kHasWideVectors = kWideLanes > kLanes;

/// One accumulator alone would wait for its own last result, so the ends of this many rows are summed together.
constexpr int kBandRows = kLanes > 4 ? 4 : 1;

#ifdef KERNLET_TARGET_SIMD128
/// Sixteen accumulators spill, which here costs less than starting each phase's loop twice as often.
constexpr int kMostPhasesInLongSteps = 2;
#else
constexpr int kMostPhasesInLongSteps = 1;
#endif

/// Wide vectors write all phases in the order of the output, and gain more from its next rows than from the next box.
template <int Cells>
KERNLET_INLINE void prefetch_after(const float* target, const BoxCopy& box) {
  KERNLET_UNROLL
  for (int cell = 0; cell < Cells; cell += kLineFloats)
    prefetch(target + cell, kHasWideVectors ? 1024 : box.next_target);
}

/// Sums `Across` vectors in each of `Up` rows, from the lowest on.
template <int Across, int Up, class Vector>
KERNLET_INLINE void sum_phase(const ConvPhase& phase, ptrdiff_t position, ptrdiff_t pitch, Vector bias,
                              typename Vector::register_type* accumulators) {
  KERNLET_UNROLL
  for (int v = 0; v < Across * Up; ++v) accumulators[v] = bias;
  const float* const start = phase.packed_input + position;
  const float* weights = phase.weights;
  for (const std::int32_t *offset = phase.offsets, *end = offset + phase.depth; offset != end; ++offset) {
    const Vector weight(*weights++);
    KERNLET_UNROLL
    for (int v = 0; v < Across * Up; ++v) {
      const float* const cells = bytes_on(start, *offset) - v / Across * pitch + v % Across * Vector::size;
      accumulators[v] = multiply_add(Vector::load_unaligned(cells), weight, Vector(accumulators[v]));
    }
  }
}

template <int Phases, int Across, int Up, class Vector>
KERNLET_INLINE void multiply_cells(const ConvPhase* phases, const BoxCopy& box, ptrdiff_t position, Vector bias,
                                   float* target) {
  typename Vector::register_type accumulators[Phases][Across * Up];
  KERNLET_UNROLL
  for (int phase = 0; phase < Phases; ++phase)
    sum_phase<Across, Up>(phases[phase], position, box.source_steps.row, bias, accumulators[phase]);
  KERNLET_UNROLL
  for (int v = 0; v < Across * Up; ++v) {
    Vector cells[Phases];
    KERNLET_UNROLL
    for (int phase = 0; phase < Phases; ++phase) cells[phase] = in_order(Vector(accumulators[phase][v]));
    store_interleaved(target - v / Across * box.target_steps.row + v % Across * Phases * Vector::size, cells);
  }
}

/// `last_phases` take their turns so that the last of them has the row's last cell.
template <int Phases>
KERNLET_INLINE void multiply_row(const ConvPhase* phases, const ConvPhase* last_phases, const BoxCopy& box,
                                 ptrdiff_t row, ptrdiff_t rows, ptrdiff_t from, float bias, float* target) {
  const ptrdiff_t columns = box.columns;
  const ptrdiff_t whole = columns / Phases;
  ptrdiff_t done = 0;
  // A step fills `Across` vectors of this row, or one in each of `Up` rows, this being the lowest.
  // The last step goes over some cells twice, which is quicker than finishing in smaller ones.
  const auto step = [&]<class Vector, int Across, int Up = 1>() __attribute__((always_inline)) {
    constexpr int kWidth = Vector::size;
    const bool is_last = done + Across * kWidth > whole;
    const ptrdiff_t start = is_last ? whole - Across * kWidth : done;
    float* const cells = target + Phases * start + (is_last ? columns - Phases * whole : 0);
    KERNLET_UNROLL
    for (int up = 0; up < Up; ++up) prefetch_after<Phases * Across * kWidth>(cells - up * box.target_steps.row, box);
    const ConvPhase* chosen = Phases > 1 && is_last ? last_phases : phases;
    // Hides the choice from the optimiser, which would work out both arrays' addresses ahead and run out of registers.
    if constexpr (Phases > 1) asm volatile("" : "+r"(chosen));
    multiply_cells<Phases, Across, Up>(chosen, box, from + start, Vector(bias), cells);
    return Across * kWidth;
  };
  const auto is_left = [&](int positions) { return Phases * (done + positions) < columns; };
  if constexpr (Phases <= kMostPhasesInLongSteps) {
    while (whole >= 8 * kWideLanes && is_left(5 * kWideLanes)) done += step.template operator()<WideFloats, 8>();
  }
  if constexpr (kHasWideVectors) {
    while (whole >= 4 * kWideLanes && is_left(2 * kWideLanes)) done += step.template operator()<WideFloats, 4>();
  }
  while (whole >= 4 * kLanes && is_left(kLanes))
    done += step.template operator()<WideFloats, 4 * kLanes / kWideLanes>();
  if (kBandRows > 1 && whole >= kLanes && rows >= kBandRows) {
    if ((row + 1) % kBandRows != 0 && row + 1 < rows) return;
    if constexpr (kHasWideVectors) {
      while (whole >= kWideLanes && is_left(kLanes)) done += step.template operator()<WideFloats, 1, kBandRows>();
    }
    while (is_left(0)) done += step.template operator()<Floats, 1, kBandRows>();
  }
  while (whole >= kLanes && is_left(0)) done += step.template operator()<Floats, 1>();
  if (whole >= kLanes) return;
  // Lanes past the row's end read the packed plane's spare NR panel, and are dropped.
  float cells[Phases * kLanes];
  multiply_cells<Phases, 1, 1>(phases, box, from, Floats(bias), cells);
  for (ptrdiff_t cell = 0; cell < columns; ++cell) target[cell] = cells[cell];
}

template <int Phases>
void multiply_rows(const DirectBox* boxes, int box_count, float bias) {
  const BoxCopy first = boxes[0].box;
  ConvPhase last_phases[kMostDirectPhases][Phases];
  ptrdiff_t rows = 0;
  for (int i = 0; i < box_count; ++i) {
    if (rows < boxes[i].box.rows) rows = boxes[i].box.rows;
    for (int turn = 0; turn < Phases; ++turn) {
      const ptrdiff_t cell = first.columns % Phases + turn;
      last_phases[i][turn] = boxes[i].phases[cell % Phases];
      last_phases[i][turn].packed_input += cell / Phases;
    }
  }
  for (ptrdiff_t image = 0; image < first.images; ++image) {
    for (ptrdiff_t row = 0; row < rows; ++row) {
      const ptrdiff_t from = image * first.source_steps.image + row * first.source_steps.row;
      for (int i = 0; i < box_count; ++i) {
        const BoxCopy& box = boxes[i].box;
        if (row >= box.rows) continue;
        multiply_row<Phases>(boxes[i].phases, last_phases[i], first, row, box.rows, from, bias,
                             box.target + image * box.target_steps.image + row * box.target_steps.row);
      }
    }
  }
}

const float* cell_of(const ConvPhase& phase, int tap) {
  return phase.packed_input + phase.offsets[tap] / ptrdiff_t{sizeof(float)};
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
template <class Vector, int Shift, int Boxes>
void multiply_squares(const DirectBox* boxes, float bias_value) {
  const BoxCopy box = boxes->box;
  const Vector bias(bias_value);
  const float* lefts[Boxes][2];
  typename Vector::register_type weights[Boxes][2][4];
  KERNLET_UNROLL
  for (int turn = 0; turn < Boxes; ++turn) {
    const ConvPhase* const phases = boxes[turn].phases;
    lefts[turn][0] = cell_of(phases[0], 1);
    lefts[turn][1] = cell_of(phases[0], 3);
    KERNLET_UNROLL
    for (int i = 0; i < 8; ++i) weights[turn][i / 4][i % 4] = Vector(phases[i / 4].weights[i % 4]);
  }
  const ptrdiff_t between = boxes[Boxes - 1].box.target - box.target;
  for_each_row(box, [&](ptrdiff_t from, float* first_target) __attribute__((always_inline)) {
    KERNLET_UNROLL
    for (int turn = 0; turn < Boxes; ++turn) {
      const float* const rows[] = {in_register(lefts[turn][0] + from), in_register(lefts[turn][1] + from)};
      float* const target = first_target + turn * between;
      for_each_vector<Vector::size>(box.columns / 2, [&](ptrdiff_t x) __attribute__((always_inline)) {
        Vector accumulators[] = {bias, bias};
        KERNLET_UNROLL
        for (int i = 0; i < 8; ++i) {
          const int phase = i % 2;
          const int tap = i / 2;
          const Vector input = Vector::load_unaligned(rows[tap / 2] + x + (1 - tap % 2 + phase * Shift));
          accumulators[phase] = multiply_add(input, Vector(weights[turn][phase][tap]), accumulators[phase]);
        }
        prefetch_after<2 * Vector::size>(target + 2 * x, box);
        store_interleaved(target + 2 * x, accumulators);
      });
    }
  });
}

/// Computes the first `Boxes` boxes if they read squares and are as high as each other.
template <class Vector, int Boxes>
bool try_squares(const DirectBox* boxes, float bias) {
  const DirectBox& last = boxes[Boxes - 1];
  if (last.box.columns < 2 * ptrdiff_t{Vector::size} || last.box.rows != boxes->box.rows) return false;
  for (const int shift : {1, 0}) {
    if (!read_squares(boxes->phases, shift) || (Boxes > 1 && !read_squares(last.phases, shift))) continue;
    (shift == 1 ? multiply_squares<Vector, 1, Boxes> : multiply_squares<Vector, 0, Boxes>)(boxes, bias);
    return true;
  }
  return false;
}

}  // namespace

void multiply_into(const DirectBox* boxes, int box_count, int phase_count, float bias) {
  if (phase_count == 2 && boxes->box.columns % 2 == 0) {
    if constexpr (kHasWideVectors) {
      if (box_count == 2 && try_squares<WideFloats, 2>(boxes, bias)) return;
    }
    for (; box_count > 0 && try_squares<Floats, 1>(boxes, bias); --box_count) ++boxes;
  }
  constexpr decltype(&multiply_rows<1>) kByPhases[] = {multiply_rows<1>, multiply_rows<2>, multiply_rows<3>};
  if (box_count > 0) kByPhases[phase_count - 1](boxes, box_count, bias);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
