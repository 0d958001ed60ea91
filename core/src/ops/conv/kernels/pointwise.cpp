#include "ops/conv/kernels/pointwise.h"

#include "ops/conv/kernels/microkernel.h"

// The last vector of a block ends with it, and so may overlap the one before.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

using Block = PointwiseKernels::Block;

/// 24 accumulators of AVX-512's 32 registers, and otherwise 12 of 16, or 8 where each product needs a register too.
constexpr int kRows = kWideLanes > kLanes ? 8 : kFusesMultiplyAdd ? 6 : 4;
constexpr int kVectors = kWideLanes > kLanes ? 3 : 2;
constexpr ptrdiff_t kCells = ptrdiff_t{kVectors} * kWideLanes;

void pack(const Block& given) {
  const Block block = given;
  const ptrdiff_t last = block.count - kWideLanes;
  for (ptrdiff_t channel = 0; channel < block.channels; ++channel) {
    const float* const source = block.input + channel * block.plane;
    float* target = block.packed + channel * kCells;
    for (ptrdiff_t cell = 0; cell < block.count; cell += kCells, target += block.channels * kCells) {
      prefetch(source + cell, 2 * block.plane);
      KERNLET_UNROLL
      for (ptrdiff_t lane = 0; lane < kCells; lane += kWideLanes)
        WideFloats::load_unaligned(source + lesser(cell + lane, last)).store_unaligned(target + lane);
    }
  }
}

/// The NR panels from cell `first` up to cell `end`, of which it takes `Vectors` vectors each.
template <int Rows, int Vectors>
[[gnu::noinline]] void multiply_cells(const Block& block, const PointwiseKernels::Rows& job, ptrdiff_t first,
                                      ptrdiff_t end) {
  constexpr ptrdiff_t kKC = PointwiseKernels::kKC;
  const ptrdiff_t depth = block.channels;
  // What the last sum is added to: the bias, and any sums before it.
  alignas(kCacheLine) float starts[Rows * Vectors][kWideLanes];
  for (bool has_bias = false; first < end; first += kCells) {
    if (!has_bias) {
      KERNLET_UNROLL
      for (int i = 0; i < Rows * Vectors; ++i) WideFloats(job.bias[i / Vectors]).store_unaligned(starts[i]);
    }
    has_bias = depth <= kKC;
    Accumulators<Rows, Vectors> accumulators;
    for (ptrdiff_t k = 0;; k += kKC) {
      multiply_panel<Rows, Vectors, 1, kRows, kVectors>(
          job.weights + k * kRows, block.packed + first * depth + k * kCells, lesser(kKC, depth - k), accumulators);
      if (k + kKC >= depth) break;
      KERNLET_UNROLL
      for (int i = 0; i < Rows * Vectors; ++i)
        (WideFloats(accumulators[i]) + WideFloats::load_unaligned(starts[i])).store_unaligned(starts[i]);
    }
    const ptrdiff_t overlap =
        first + (Vectors - 1) * kWideLanes - lesser(first + (Vectors - 1) * kWideLanes, block.count - kWideLanes);
    const ptrdiff_t plane = block.plane;
    const ptrdiff_t rows = job.count;
    float* target = job.output + first;
    KERNLET_UNROLL
    for (int i = 0; i < Rows * Vectors; ++i)
      accumulators[i] = in_order(WideFloats(accumulators[i]) + WideFloats::load_unaligned(starts[i]));
    const WideFloats low(job.bounds.low), high(job.bounds.high);
    KERNLET_UNROLL
    for (int row = 0; row < Rows; ++row, target += plane) {
      if (row > 0 && row >= rows) break;
      prefetch(target, 2 * kCells);
      KERNLET_UNROLL
      for (int v = 0; v < Vectors; ++v) {
        keep_min(keep_max(WideFloats(accumulators[row * Vectors + v]), low), high)
            .store_unaligned(target + v * kWideLanes - (v + 1 == Vectors ? overlap : 0));
      }
    }
  }
}

template <int Rows>
void multiply_rows(const Block& block, const PointwiseKernels::Rows& job) {
  const ptrdiff_t vectors = (block.count + kWideLanes - 1) / kWideLanes;
  const ptrdiff_t whole = vectors / kVectors * kCells;
  multiply_cells<Rows, kVectors>(block, job, 0, whole);
  if (vectors % kVectors == 1) multiply_cells<Rows, 1>(block, job, whole, block.count);
  if constexpr (kVectors == 3) {
    if (vectors % kVectors == 2) multiply_cells<Rows, 2>(block, job, whole, block.count);
  }
}

void multiply(const Block& block, const PointwiseKernels::Rows& job) {
  if (job.count <= 4) return multiply_rows<4>(block, job);
  multiply_rows<kRows>(block, job);
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(PointwiseKernels, own::kWideLanes, own::kRows, own::kCells, own::pack, own::multiply);
