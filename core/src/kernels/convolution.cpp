#include "kernels/convolution.h"

#include "kernels/intrinsics.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr int kRunVectors = kRunLength / kLanes;

/// Enough sums to keep the multipliers busy, and few enough to stay in registers.
constexpr int runs_at_once(int rows) {
  if (kLanes == 8) return rows >= 3 ? 3 : 4;
  if (kFusesMultiplyAdd) return 2;
  return rows >= 3 ? 1 : 2;
}

template <int Rows, int Runs>
KERNLET_INLINE void multiply_runs(const ConvBlock& block, const std::int32_t* runs) {
  constexpr int kVectors = Runs * kRunVectors;
  Floats sums[Rows][kVectors];
  const char* starts[Runs];
  KERNLET_UNROLL
  for (int run = 0; run < Runs; ++run) starts[run] = reinterpret_cast<const char*>(block.staged + runs[run]);
  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) sums[row][v] = Floats(block.bias[row]);
  }

  const auto add_tap = [&](ptrdiff_t offset, const float* weights) __attribute__((always_inline)) {
    Floats inputs[kVectors];
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      inputs[v] = load(reinterpret_cast<const float*>(starts[v / kRunVectors] + offset) + v % kRunVectors * kLanes);
    }
    KERNLET_UNROLL
    for (int row = 0; row < Rows; ++row) {
      const Floats weight(weights[row]);
      KERNLET_UNROLL
      for (int v = 0; v < kVectors; ++v) sums[row][v] = xsimd::fma(inputs[v], weight, sums[row][v]);
    }
  };
  const float* weights = block.weights;
  const std::int32_t* offset = block.offsets;
  for (const std::int32_t* const end = offset + block.depth; offset != end; ++offset, weights += Rows) {
    add_tap(*offset, weights);
  }

  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      store(block.results[row] + runs[v / kRunVectors] + v % kRunVectors * kLanes, sums[row][v]);
    }
  }
}

template <int Rows>
void multiply(const ConvBlock& job) {
  constexpr int kRuns = runs_at_once(Rows);
  const ConvBlock block = job;
  ptrdiff_t run = 0;
  for (; run + kRuns <= block.run_count; run += kRuns) multiply_runs<Rows, kRuns>(block, block.runs + run);
  if constexpr (kRuns > 2) {
    if (run + 2 <= block.run_count) {
      multiply_runs<Rows, 2>(block, block.runs + run);
      run += 2;
    }
  }
  if constexpr (kRuns > 1) {
    if (run < block.run_count) multiply_runs<Rows, 1>(block, block.runs + run);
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

void copy(const BoxCopy& job) {
  const BoxCopy box = job;
  if (box.source_steps.column == 1 && box.target_steps.column == 1 && box.columns >= kLanes) {
    for_each_row(box, [&](ptrdiff_t from, float* target) {
      for_each_vector(box.columns, [&](ptrdiff_t i) { store(target + i, load(box.source + from + i)); });
    });
    return;
  }
  if (box.source_steps.column == 2 && box.target_steps.column == 1 && box.columns >= kLanes) {
    for_each_row(box, [&](ptrdiff_t from, float* target) {
      for_each_vector(box.columns, [&](ptrdiff_t i) { store(target + i, load_evens(box.source + from + 2 * i)); });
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
    .multiply = {multiply<1>, multiply<2>, multiply<3>, multiply<4>},
    .copy = copy,
    .interleave = interleave,
    .pack = pack,
};

}  // namespace kernlet::kernels::KERNLET_TARGET
