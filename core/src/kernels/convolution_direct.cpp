#include "kernels/convolution_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// A lone vector's sums would wait on each other, so the ends of this many rows are summed together.
constexpr int kBandRows = kLanes > 4 ? 4 : 1;

#ifdef KERNLET_TARGET_SIMD128
/// Sixteen sums spill, which here costs less than starting each phase's loop twice as often.
constexpr int kMostPhasesInLongSteps = 2;
#else
constexpr int kMostPhasesInLongSteps = 1;
#endif

template <int Vectors>
KERNLET_INLINE void sum_phase(const ConvPhase& phase, ptrdiff_t position, ptrdiff_t step, Floats bias,
                              Floats::register_type* sums) {
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) sums[v] = bias;
  const float* const start = phase.staged + position;
  const float* weights = phase.weights;
  for (const std::int32_t *offset = phase.offsets, *end = offset + phase.depth; offset != end; ++offset) {
    const Floats weight(*weights++);
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v)
      sums[v] = xsimd::fma(load(bytes_on(start, *offset) + v * step), weight, Floats(sums[v]));
  }
}

/// The steps lead from one vector to the next.
template <int Phases, int Vectors>
KERNLET_INLINE void multiply_cells(const ConvPhase* phases, ptrdiff_t position, ptrdiff_t source_step, Floats bias,
                                   float* target, ptrdiff_t target_step) {
  Floats::register_type sums[Phases][Vectors];
  KERNLET_UNROLL
  for (int phase = 0; phase < Phases; ++phase)
    sum_phase<Vectors>(phases[phase], position, source_step, bias, sums[phase]);
  KERNLET_UNROLL
  for (int v = 0; v < Vectors; ++v) {
    Floats cells[Phases];
    KERNLET_UNROLL
    for (int phase = 0; phase < Phases; ++phase) cells[phase] = in_order(Floats(sums[phase][v]));
    store_interleaved(target + v * target_step, cells);
  }
}

/// `last_phases` take their turns so that the last of them has the row's last cell.
template <int Phases>
KERNLET_INLINE void multiply_row(const ConvPhase* phases, const ConvPhase* last_phases, const BoxCopy& box,
                                 ptrdiff_t row, ptrdiff_t rows, ptrdiff_t from, Floats bias, float* target) {
  const ptrdiff_t columns = box.columns;
  const ptrdiff_t whole = columns / Phases;
  ptrdiff_t done = 0;
  // A step fills `Across` vectors of this row, or one in each of `Up` rows, this being the lowest.
  // The last step goes over some cells twice, which is quicker than finishing in smaller ones.
  const auto step = [&]<int Across, int Up = 1>() __attribute__((always_inline)) {
    const bool is_last = done + Across * kLanes > whole;
    const ptrdiff_t start = is_last ? whole - Across * kLanes : done;
    float* const cells = target + Phases * start + (is_last ? columns - Phases * whole : 0);
    const ptrdiff_t source_step = Up > 1 ? -box.source_steps.row : kLanes;
    const ptrdiff_t target_step = Up > 1 ? -box.target_steps.row : Phases * kLanes;
    KERNLET_UNROLL
    for (int up = 0; up < Up; ++up) {
      KERNLET_UNROLL
      for (int cell = 0; cell < Phases * Across * kLanes; cell += 16)
        prefetch(cells + up * target_step + cell, box.next_target);
    }
    const ConvPhase* chosen = Phases > 1 && is_last ? last_phases : phases;
    // Or the address of each member of both is worked out beforehand, and spilled.
    if constexpr (Phases > 1) asm volatile("" : "+r"(chosen));
    multiply_cells<Phases, Across * Up>(chosen, from + start, source_step, bias, cells, target_step);
    return Across * kLanes;
  };
  if constexpr (Phases <= kMostPhasesInLongSteps) {
    while (whole >= 8 * kLanes && Phases * (done + 5 * kLanes) < columns) done += step.template operator()<8>();
  }
  while (whole >= 4 * kLanes && Phases * (done + kLanes) < columns) done += step.template operator()<4>();
  if (kBandRows > 1 && whole >= kLanes && rows >= kBandRows) {
    if ((row + 1) % kBandRows != 0 && row + 1 < rows) return;
    while (Phases * done < columns) done += step.template operator()<1, kBandRows>();
  }
  while (whole >= kLanes && Phases * done < columns) done += step.template operator()<1>();
  if (whole >= kLanes) return;
  // Lanes past the row's end read the staged plane's spare run, and are dropped.
  float cells[Phases * kLanes];
  multiply_cells<Phases, 1>(phases, from, 0, bias, cells, 0);
  for (ptrdiff_t cell = 0; cell < columns; ++cell) target[cell] = cells[cell];
}

template <int Phases>
void multiply_rows(const DirectBox* boxes, int box_count, Floats bias) {
  const BoxCopy first = boxes[0].box;
  ConvPhase last_phases[kMostDirectPhases][Phases];
  ptrdiff_t rows = 0;
  for (int i = 0; i < box_count; ++i) {
    if (rows < boxes[i].box.rows) rows = boxes[i].box.rows;
    for (int turn = 0; turn < Phases; ++turn) {
      const ptrdiff_t cell = first.columns % Phases + turn;
      last_phases[i][turn] = boxes[i].phases[cell % Phases];
      last_phases[i][turn].staged += cell / Phases;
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

void multiply_into(const DirectBox* boxes, int box_count, int phase_count, float bias) {
  const ptrdiff_t columns = boxes[0].box.columns;
  for (; box_count > 0 && phase_count == 2 && columns % 2 == 0 && columns >= 2 * kLanes; --box_count, ++boxes) {
    if (read_squares(boxes->phases, 1)) {
      multiply_squares<1>(boxes->box, boxes->phases, Floats(bias));
    } else if (read_squares(boxes->phases, 0)) {
      multiply_squares<0>(boxes->box, boxes->phases, Floats(bias));
    } else {
      break;
    }
  }
  constexpr decltype(&multiply_rows<1>) kByPhases[] = {multiply_rows<1>, multiply_rows<2>, multiply_rows<3>};
  if (box_count > 0) kByPhases[phase_count - 1](boxes, box_count, Floats(bias));
}

}  // namespace kernlet::kernels::KERNLET_TARGET
