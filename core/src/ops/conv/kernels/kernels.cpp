#include "ops/conv/kernels/kernels.h"

#include "ops/conv/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// Moving a cache line's worth of `Cells` in one step saves most of a loop's own instructions.
template <int Cells>
KERNLET_INLINE void copy_rows(const BoxCopy& box) {
  for_each_row(box, [&](ptrdiff_t from, float* row) {
    for_each_vector<Cells>(box.columns, [&](ptrdiff_t i) {
      const float* const source = box.source + from + i;
      float* const target = row + i;
      prefetch(source, box.next_source);
      prefetch(target, box.next_target);
      KERNLET_UNROLL
      for (int cell = 0; cell < Cells; cell += kLanes) store(target + cell, load(source + cell));
    });
  });
}

void copy(const BoxCopy& job) {
  const BoxCopy box = job;
  if (box.source_steps.column == 1 && box.target_steps.column == 1 && box.columns >= kLanes) {
    if (box.columns >= kLineFloats) {
      copy_rows<kLineFloats>(box);
    } else {
      copy_rows<kLanes>(box);
    }
    return;
  }
  if (kLanes > 4 && box.source_steps.column == 1 && box.target_steps.column == 1 && box.columns >= 4) {
    for_each_row(box, [&](ptrdiff_t from, float* target) {
      for (const ptrdiff_t i : {ptrdiff_t{0}, box.columns - 4})
        __builtin_memcpy(target + i, box.source + from + i, 4 * sizeof(float));
    });
    return;
  }
  if (box.source_steps.column == 2 && box.target_steps.column == 1 && box.columns >= kLanes) {
    for_each_row(box, [&](ptrdiff_t from, float* target) {
      for_each_vector(box.columns, [&](ptrdiff_t i) {
        prefetch(box.source + from + 2 * i, box.next_source);
        store(target + i, load_evens(box.source + from + 2 * i));
      });
    });
    return;
  }
  for_each_row(box, [&](ptrdiff_t from, float* target) {
    KERNLET_SCALAR
    for (ptrdiff_t i = 0; i < box.columns; ++i) {
      target[i * box.target_steps.column] = box.source[from + i * box.source_steps.column];
    }
  });
}

/// One row's columns from `first_position` of each phase on.
KERNLET_INLINE void interleave_rest(const BoxCopy& box, const float* const* phases, int phase_count, ptrdiff_t from,
                                    ptrdiff_t first_position, float* target) {
  for (ptrdiff_t i = first_position * phase_count, turn = 0; i < box.columns; ++i) {
    target[i] = phases[turn][from + first_position];
    if (++turn < phase_count) continue;
    turn = 0;
    ++first_position;
  }
}

template <int Phases>
void interleave_few(const BoxCopy& job, const float* const* phases) {
  const BoxCopy box = job;
  const float* const sources[] = {phases[0], phases[1], phases[Phases - 1]};
  const ptrdiff_t vectorised = box.columns / Phases >= kLanes ? box.columns / Phases : 0;
  for_each_row(box, [&](ptrdiff_t from, float* target) {
    for_each_vector(vectorised, [&](ptrdiff_t i) {
      Floats cells[Phases];
      KERNLET_UNROLL
      for (int phase = 0; phase < Phases; ++phase) cells[phase] = load(sources[phase] + from + i);
      KERNLET_UNROLL
      for (int cell = 0; cell < Phases * kLanes; cell += kLineFloats)
        prefetch(target + Phases * i + cell, box.next_target);
      store_interleaved(target + Phases * i, cells);
    });
    interleave_rest(box, phases, Phases, from, vectorised, target);
  });
}

/// Four phases at a time, of which the last four may overlap those before.
void interleave_more(const BoxCopy& job, const float* const* phases, int phase_count) {
  const BoxCopy box = job;
  const ptrdiff_t whole = box.columns / phase_count;
  const ptrdiff_t vectorised = whole >= kLanes ? whole : 0;
  for_each_row(box, [&](ptrdiff_t from, float* target) {
    for (int group = 0; group < phase_count; group += 4) {
      const int first = lesser(group, phase_count - 4);
      const float* const four[] = {phases[first], phases[first + 1], phases[first + 2], phases[first + 3]};
      for_each_vector(vectorised, [&](ptrdiff_t i) {
        Floats quads[4];
        KERNLET_UNROLL
        for (int turn = 0; turn < 4; ++turn) quads[turn] = load(four[turn] + from + i);
        transpose_quads(quads);
        float* const cells = target + i * phase_count + first;
        KERNLET_UNROLL
        for (int lane = 0; lane < kLanes; ++lane) {
          if (lane % 4 == 0) prefetch(cells + lane * phase_count, 4 * box.target_steps.row);
          store_quad(cells + lane * phase_count, quads[lane % 4], lane / 4);
        }
      });
    }
    interleave_rest(box, phases, phase_count, from, vectorised, target);
  });
}

void interleave(const BoxCopy& box, const float* const* phases, int phase_count) {
  if (phase_count == 2) {
    interleave_few<2>(box, phases);
  } else if (phase_count == 3) {
    interleave_few<3>(box, phases);
  } else {
    interleave_more(box, phases, phase_count);
  }
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(ConvKernels, .multiply = own::multiply, .multiply_into = own::multiply_into, .copy = own::copy,
                       .interleave = own::interleave, .pack = own::pack, .add_dot_products = own::add_dot_products);
