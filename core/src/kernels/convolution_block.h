#pragma once

#include "kernels/convolution_shared.h"

// The innermost loops of a convolution: one block of rows over some runs.
namespace kernlet::kernels::KERNLET_TARGET {

#ifdef __wasm_relaxed_simd__

KERNLET_INLINE Floats add_product(Floats sum, Floats a, Floats b) { return in_order(multiply_add(a, b, sum)); }

/// Broadcasts floats in turn, a whole number of quads. From memory V8 takes two instructions; from a register it takes
/// one, but that competes with the multiply-adds for their ports. So quads go one way and the other in turn.
struct WeightReader {
  KERNLET_INLINE Floats operator()(int at) {
    using Quad = float __attribute__((vector_size(sizeof(Floats))));
    if (at % 8 < 4) return Floats(weights[at]);
    if (at % 4 == 0) quad = in_order(load(weights + at));
    return Floats(__builtin_bit_cast(Quad, quad.data)[at % 4]);
  }

  const float* weights;
  Floats quad{};
};

#else

KERNLET_INLINE Floats add_product(Floats sum, Floats a, Floats b) { return xsimd::fma(a, b, sum); }

#endif

inline constexpr int kRunVectors = kRunLength / kLanes;

/// With fused multiply-adds the loop's own instructions count, above all when the core's other thread is busy too.
inline constexpr int kTapsAtOnce = 4;

/// How many runs' sums fit in the registers, beside a run's inputs and a weight.
constexpr int runs_in_registers(int rows) { return kFusesMultiplyAdd || rows == 1 ? 3 : 1; }

/// A block with its addresses worked out. Little is left to do between one pass of the innermost loop and the next,
/// which matters, as that loop's end is mispredicted and the multipliers have only a few dozen cycles queued.
template <int Rows>
struct Rowset {
  const std::int32_t* offsets;
  const std::int32_t* unrolled_end;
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
  const ptrdiff_t depth = block.taps * job.channels;
  rows.unrolled_end = rows.offsets + (depth & -kTapsAtOnce);
  rows.end = rows.offsets + depth;
  rows.weights = weights;
  rows.has_bias = job.bias != nullptr && !block.continues;
  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    rows.results[row] = job.results + block.results[row];
    rows.bias[row] = rows.has_bias ? job.bias[block.channels[row]] : 0;
  }
  return rows;
}

/// Computes `Vectors` vectors of the runs, starting with vector `First`.
template <int Rows, int Runs, int Vectors = Runs * kRunVectors, int First = 0>
KERNLET_INLINE void multiply_runs(const Rowset<Rows>& rows, const float* staged, const ptrdiff_t* runs) {
  const auto position = [&](int v) { return runs[(First + v) / kRunVectors] + (First + v) % kRunVectors * kLanes; };
  Floats::register_type sums[Rows][Vectors];
  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      sums[row][v] = rows.has_bias ? Floats(rows.bias[row]) : load(rows.results[row] + position(v));
    }
  }

  const std::int32_t* offset = rows.offsets;
  const float* weights = rows.weights;
  const float* starts[Runs];
  KERNLET_UNROLL
  for (int run = 0; run < Runs; ++run) starts[run] = in_register(staged + runs[run]);
  const auto add_tap = [&](int tap, auto&& weight_at) __attribute__((always_inline)) {
    Floats::register_type inputs[Vectors];
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      inputs[v] = in_register(load_staged(starts[(First + v) / kRunVectors], offset[tap], (First + v) % kRunVectors));
    }
    KERNLET_UNROLL
    for (int row = 0; row < Rows; ++row) {
      const Floats weight = weight_at(tap * Rows + row);
      KERNLET_UNROLL
      for (int v = 0; v < Vectors; ++v) sums[row][v] = add_product(sums[row][v], inputs[v], weight);
    }
  };
  const auto each_weight = [&](int at) { return Floats(weights[at]); };
#ifdef __wasm_relaxed_simd__
  for (; Rows == 3 && offset != rows.unrolled_end; offset += kTapsAtOnce, weights += kTapsAtOnce * Rows) {
    WeightReader reader{weights};
    KERNLET_UNROLL
    for (int tap = 0; tap < kTapsAtOnce; ++tap) add_tap(tap, reader);
  }
#endif
  if constexpr (kFusesMultiplyAdd && Rows >= 3) {  // NOLINT(bugprone-branch-clone): the pragma differs.
    // g++ unrolls this after it has placed the sums. Given four taps in the source, it spills two of them.
#pragma GCC unroll kTapsAtOnce
    for (; offset != rows.end; ++offset, weights += Rows) add_tap(0, each_weight);
  } else {
    for (; offset != rows.end; ++offset, weights += Rows) add_tap(0, each_weight);
  }

  KERNLET_UNROLL
  for (int row = 0; row < Rows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < Vectors; ++v) store(rows.results[row] + position(v), Floats(sums[row][v]));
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
#ifdef __wasm_relaxed_simd__
  // A run and a half at a time: six sums would keep the multipliers waiting, and twelve do not fit in the registers.
  for (; Rows == 3 && end - runs >= 3; runs += 3) {
    const ptrdiff_t three[] = {runs[0], runs[1], runs[2]};
    multiply_runs<Rows, 2, 3, 0>(rows, staged, three);
    multiply_runs<Rows, 2, 3, 1>(rows, staged, three + 1);
  }
  for (; Rows == 2 && end - runs >= 2; runs += 2) {
    const ptrdiff_t two[] = {runs[0], runs[1]};
    multiply_runs<Rows, 2>(rows, staged, two);
  }
#endif
  for (; runs != end; ++runs) {
    const ptrdiff_t one = *runs;
    multiply_runs<Rows, 1>(rows, staged, &one);
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
