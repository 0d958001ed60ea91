#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

/// Positions are computed in runs of this many.
inline constexpr int kRunLength = 8;
/// The most rows (output channels, or phases of them) that share one pass over the input.
inline constexpr int kBlockRows = 4;

/// results[row][p] = bias[row] + the sum over k of weights[k][row] * staged[p + offsets[k]], for each p of each run.
struct ConvBlock {
  const float* staged;
  /// The first position of each run.
  const std::int32_t* runs;
  std::ptrdiff_t run_count;
  /// In bytes, which saves WebAssembly a shift in the innermost loop.
  const std::int32_t* offsets;
  std::ptrdiff_t depth;
  const float* weights;
  float bias[kBlockRows];
  float* results[kBlockRows];
};

struct Steps {
  std::ptrdiff_t image;
  std::ptrdiff_t row;
  std::ptrdiff_t column;
};

/// A box of cells, to be moved between two layouts.
struct BoxCopy {
  const float* source;
  float* target;
  Steps source_steps;
  Steps target_steps;
  std::ptrdiff_t images;
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;
};

/// Puts each block's weights together, channel after channel.
struct WeightPacking {
  const float* source;
  float* target;
  std::ptrdiff_t channels;
  std::ptrdiff_t channel_step;
  /// Offsets into one input channel's weights, block after block.
  const std::int32_t* sources;
  const std::int32_t* block_sizes;
  std::ptrdiff_t block_count;
};

struct ConvolutionKernels {
  /// By the number of rows, less one.
  void (*multiply[kBlockRows])(const ConvBlock&);
  void (*copy)(const BoxCopy&);
  /// Fills the target's even columns from the source and its odd ones from `odd`, which is laid out alike.
  void (*interleave)(const BoxCopy&, const float* odd);
  /// Returns whether every weight is finite.
  bool (*pack)(const WeightPacking&);
};

}  // namespace kernlet::kernels
