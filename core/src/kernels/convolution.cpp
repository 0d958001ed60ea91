#include "kernels/convolution.h"

#include "kernels/intrinsics.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr int kRunVectors = kRunLength / kLanes;

/// How many runs' sums fit in the registers, beside a run's inputs and a weight.
constexpr int runs_in_registers(int rows) { return kFusesMultiplyAdd || rows == 1 ? 3 : 1; }

KERNLET_INLINE Floats load_staged(const float* start, std::int32_t byte_offset, int vector) {
  return load(reinterpret_cast<const float*>(reinterpret_cast<const char*>(start) + byte_offset) + vector * kLanes);
}

/// A block with its addresses worked out. Little is left to do between one pass of the innermost loop and the next,
/// which matters, as that loop's end is mispredicted and the multipliers have only a few dozen cycles queued.
template <int Rows>
struct Rowset {
  const std::int32_t* offsets;
  const std::int32_t* end;
  const float* weights;
  float* results[Rows];
  float bias[Rows];
  bool has_bias;
};

template <int Rows, int Runs>
KERNLET_INLINE void multiply_runs(const Rowset<Rows>& rows, const float* staged, const ptrdiff_t* runs) {
  constexpr int kVectors = Runs * kRunVectors;
  const auto position = [&](int v) { return runs[v / kRunVectors] + v % kRunVectors * kLanes; };
  Floats::register_type sums[Rows][kVectors];
  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      sums[row][v] = rows.has_bias ? Floats(rows.bias[row]) : load(rows.results[row] + position(v));
    }
  }

  const std::int32_t* offset = rows.offsets;
  const float* weights = rows.weights;
  do {
    Floats::register_type inputs[kVectors];
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      inputs[v] = in_register(load_staged(staged + runs[v / kRunVectors], *offset, v % kRunVectors));
    }
    KERNLET_UNROLL
    for (int row = 0; row < Rows; ++row) {
      const Floats weight(weights[row]);
      KERNLET_UNROLL
      for (int v = 0; v < kVectors; ++v) sums[row][v] = xsimd::fma(Floats(inputs[v]), weight, Floats(sums[row][v]));
    }
    weights += Rows;
  } while (++offset != rows.end);

  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) store(rows.results[row] + position(v), Floats(sums[row][v]));
  }
}

template <int Rows>
void multiply_block(const ConvProduct& job, const ConvBlock& block, const float* weights, const std::int32_t* runs,
                    ptrdiff_t count) {
  Rowset<Rows> rows;
  rows.offsets = job.offsets + block.first_offset;
  rows.end = rows.offsets + block.taps * job.channels;
  rows.weights = weights;
  rows.has_bias = job.bias != nullptr;
  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    rows.results[row] = job.results + block.results[row];
    rows.bias[row] = rows.has_bias ? job.bias[block.channels[row]] : 0;
  }
  const float* const staged = job.staged;
  const std::int32_t* const end = runs + count;
  if constexpr (runs_in_registers(Rows) == 3) {
    // Of four, two and two are quicker than three and one.
    for (; end - runs >= 3 && (Rows == 1 || end - runs != 4); runs += 3) {
      const ptrdiff_t three[] = {runs[0], runs[1], runs[2]};
      multiply_runs<Rows, 3>(rows, staged, three);
    }
    for (; Rows > 1 && end - runs >= 2; runs += 2) {
      const ptrdiff_t two[] = {runs[0], runs[1]};
      multiply_runs<Rows, 2>(rows, staged, two);
    }
  }
  for (; runs != end; ++runs) {
    const ptrdiff_t one = *runs;
    multiply_runs<Rows, 1>(rows, staged, &one);
  }
}

// Called through a table so that they stay apart: each needs every register, and V8 optimises a function only
// between calls of it.
constexpr decltype(&multiply_block<1>) kByRows[] = {multiply_block<1>, multiply_block<2>, multiply_block<3>,
                                                    multiply_block<4>};

void multiply(const ConvProduct& job) {
  for (ptrdiff_t run = 0, count = 0; run < job.run_count; run += count) {
    const ptrdiff_t left = job.run_count - run;
    count = left <= kRunsAtOnce + 1 ? left : kRunsAtOnce;
    const float* weights = job.weights;
    for (const ConvBlock* block = job.blocks; block != job.blocks + job.block_count; ++block) {
      kByRows[block->rows - 1](job, *block, weights, job.runs + run, count);
      weights += block->rows * block->taps * job.channels;
    }
  }
}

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
    if constexpr (Phases == 1) {
      store(target + v * kLanes, Floats(sums[0][v]));
    } else {
      store(target + 2 * v * kLanes, xsimd::zip_lo(Floats(sums[0][v]), Floats(sums[1][v])));
      store(target + (2 * v + 1) * kLanes, xsimd::zip_hi(Floats(sums[0][v]), Floats(sums[1][v])));
    }
  }
}

/// Calls `move_row(offset in the source, start in the target)`.
template <class MoveRow>
KERNLET_INLINE void for_each_row(const BoxCopy& box, const MoveRow& move_row) {
  for (ptrdiff_t image = 0; image < box.images; ++image) {
    for (ptrdiff_t row = 0; row < box.rows; ++row) {
      move_row(image * box.source_steps.image + row * box.source_steps.row,
               box.target + image * box.target_steps.image + row * box.target_steps.row);
    }
  }
}

template <int Phases>
KERNLET_INLINE void multiply_rows(const BoxCopy& job, const ConvPhase* given, Floats bias) {
  constexpr int kWide = 4;
  const BoxCopy box = job;
  const ConvPhase phases[] = {given[0], given[Phases - 1]};
  const ptrdiff_t whole = box.columns / Phases >= kLanes ? box.columns / Phases : 0;
  for_each_row(box, [&](ptrdiff_t from, float* target) __attribute__((always_inline)) {
    ptrdiff_t i = 0;
    for (; i + kWide * kLanes <= whole; i += kWide * kLanes) {
      KERNLET_UNROLL
      for (int cell = 0; cell < Phases * kWide * kLanes; cell += 16)
        prefetch(target + Phases * i + cell, box.next_target);
      multiply_cells<Phases, kWide>(phases, from + i, bias, target + Phases * i);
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
      store(target + 2 * x, xsimd::zip_lo(even, odd));
      store(target + 2 * x + kLanes, xsimd::zip_hi(even, odd));
    });
  });
}

void multiply_into(const BoxCopy& box, const ConvPhase* phases, int phase_count, float bias) {
  if (phase_count == 1) {
    multiply_rows<1>(box, phases, Floats(bias));
  } else if (phases[0].depth == 4 && phases[1].depth == 4 && box.columns % 2 == 0 && box.columns >= 2 * kLanes) {
    multiply_four_taps(box, phases, Floats(bias));
  } else {
    multiply_rows<2>(box, phases, Floats(bias));
  }
}

void copy(const BoxCopy& job) {
  const BoxCopy box = job;
  if (box.source_steps.column == 1 && box.target_steps.column == 1 && box.columns >= kLanes) {
    for_each_row(box, [&](ptrdiff_t from, float* target) {
      for_each_vector(box.columns, [&](ptrdiff_t i) {
        prefetch(box.source + from + i, box.next_source);
        prefetch(target + i, box.next_target);
        store(target + i, load(box.source + from + i));
      });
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
    for (ptrdiff_t i = 0; i < box.columns; ++i) {
      target[i * box.target_steps.column] = box.source[from + i * box.source_steps.column];
    }
  });
}

void interleave(const BoxCopy& job, const float* odd) {
  const BoxCopy box = job;
  const ptrdiff_t pairs = box.columns / 2;
  const ptrdiff_t vectorised = pairs >= kLanes ? pairs : 0;
  for_each_row(box, [&](ptrdiff_t from, float* target) {
    for_each_vector(vectorised, [&](ptrdiff_t i) {
      const Floats first = load(box.source + from + i);
      const Floats second = load(odd + from + i);
      prefetch(target + 2 * i, box.next_target);
      store(target + 2 * i, xsimd::zip_lo(first, second));
      store(target + 2 * i + kLanes, xsimd::zip_hi(first, second));
    });
    for (ptrdiff_t i = 2 * vectorised; i < box.columns; ++i) target[i] = (i % 2 == 0 ? box.source : odd)[from + i / 2];
  });
}

bool pack(const WeightPacking& packing) {
  const WeightPacking job = packing;
  ptrdiff_t total = 0;
  // Channel by channel, as the source lies: its channels are often a power of two apart, and would evict each other.
  for (ptrdiff_t channel = 0; channel < job.channels; ++channel) {
    const float* const source = job.source + channel * job.channel_step;
    for (ptrdiff_t b = 0, first = 0; b < job.block_count; first += job.block_sizes[b++]) {
      const ptrdiff_t count = job.block_sizes[b];
      float* const target = job.target + first * job.channels + channel * count;
      const std::int32_t* const sources = job.sources + first;
      ptrdiff_t i = 0;
      for (; i + kLanes <= count; i += kLanes) store(target + i, gather(source, sources + i));
      for (; i < count; ++i) target[i] = source[sources[i]];
      total += count;
    }
  }

  Mask finite(true);
  for (ptrdiff_t i = 0; i < total; i += kLanes) {
    const Floats weights = i + kLanes <= total ? load(job.target + i) : load_first(job.target + i, total - i);
    finite = finite & (xsimd::abs(weights) < Floats(__builtin_inff()));
  }
  return xsimd::all(finite);
}

}  // namespace

extern const ConvolutionKernels kConvolution{
    .multiply = multiply,
    .multiply_into = multiply_into,
    .copy = copy,
    .interleave = interleave,
    .pack = pack,
};

}  // namespace kernlet::kernels::KERNLET_TARGET
