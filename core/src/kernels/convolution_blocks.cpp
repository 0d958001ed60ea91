// The innermost loops of a convolution: one block of rows over some runs.
#include "kernels/convolution_shared.h"
#include "runtime/relaxed_simd.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// How many runs' sums fit in the registers, beside a run's inputs and a weight.
constexpr int runs_in_registers(int rows) { return kFusesMultiplyAdd || rows == 1 ? 3 : 1; }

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

template <int Rows>
KERNLET_INLINE Rowset<Rows> rowset_of(const ConvProduct& job, const ConvBlock& block, const float* weights) {
  Rowset<Rows> rows;
  rows.offsets = job.offsets + block.first_offset;
  rows.end = rows.offsets + block.taps * job.channels;
  rows.weights = weights;
  rows.has_bias = job.bias != nullptr && !block.continues;
  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    rows.results[row] = job.results + block.results[row];
    rows.bias[row] = rows.has_bias ? job.bias[block.channels[row]] : 0;
  }
  return rows;
}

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
  const float* starts[Runs];
  KERNLET_UNROLL
  for (int run = 0; run < Runs; ++run) starts[run] = in_register(staged + runs[run]);
  const auto add_tap = [&]() __attribute__((always_inline)) {
    Floats::register_type inputs[kVectors];
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      inputs[v] = in_register(load_staged(starts[v / kRunVectors], *offset, v % kRunVectors));
    }
    KERNLET_UNROLL
    for (int row = 0; row < Rows; ++row) {
      const Floats weight(weights[row]);
      KERNLET_UNROLL
      for (int v = 0; v < kVectors; ++v) sums[row][v] = xsimd::fma(Floats(inputs[v]), weight, Floats(sums[row][v]));
    }
  };
  if constexpr (kFusesMultiplyAdd && Rows >= 3) {  // NOLINT(bugprone-branch-clone): the pragma differs.
    // g++ unrolls this after it has placed the sums. Given four taps in the source, it spills two of them.
#pragma GCC unroll kTapsAtOnce
    for (; offset != rows.end; ++offset, weights += Rows) add_tap();
  } else {
    for (; offset != rows.end; ++offset, weights += Rows) add_tap();
  }

  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) store(rows.results[row] + position(v), Floats(sums[row][v]));
  }
}

template <int Rows>
void multiply_block(const ConvProduct& job, const ConvBlock& block, const float* weights, const std::int32_t* runs,
                    ptrdiff_t count) {
  const Rowset<Rows> rows = rowset_of<Rows>(job, block, weights);
  const float* const staged = job.staged;
  const std::int32_t* const end = runs + count;
  if constexpr (Rows == 1 && kRunVectors == 1) {
    // Three sums would leave the multipliers waiting for their own results.
    for (; end - runs >= 6; runs += 6) {
      const ptrdiff_t six[] = {runs[0], runs[1], runs[2], runs[3], runs[4], runs[5]};
      multiply_runs<Rows, 6>(rows, staged, six);
    }
  }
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
constexpr MultiplyBlock* kByRows[] = {multiply_block<1>, multiply_block<2>, multiply_block<3>, multiply_block<4>};

}  // namespace

void multiply(const ConvProduct& job) {
  runtime::prefer_relaxed_simd<kByRows>("block");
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

}  // namespace kernlet::kernels::KERNLET_TARGET
