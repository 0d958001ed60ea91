#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

/// Positions are computed in runs of this many.
inline constexpr int kRunLength = 8;
/// This many runs go through all blocks together, while their inputs are in the first-level cache.
inline constexpr int kRunsAtOnce = 6;
/// The most rows (output channels, or phases of them) that share one pass over the input.
inline constexpr int kBlockRows = 4;
/// The most phases that are interleaved in registers on their way to the output.
inline constexpr int kMostDirectPhases = 3;

/// Rows that read the same staged cells.
struct ConvBlock {
  std::int32_t rows;
  /// For each input channel.
  std::int32_t taps;
  std::int32_t first_offset;
  /// Whether an earlier block has begun these rows' results, so that it adds to them even given a bias.
  bool continues;
  /// Of each row: its channel, and where its results start.
  std::int32_t channels[kBlockRows];
  std::int32_t results[kBlockRows];
};

/// For each row of each block, and each position p of each run:
/// results[row][p] += the sum over k of weights[k][row] * staged[p + offsets[k]].
struct ConvProduct {
  const float* staged;
  std::ptrdiff_t channels;
  /// The first position of each run.
  const std::int32_t* runs;
  std::ptrdiff_t run_count;
  const ConvBlock* blocks;
  std::ptrdiff_t block_count;
  /// In bytes, which saves WebAssembly a shift in the innermost loop.
  const std::int32_t* offsets;
  /// Block after block.
  const float* weights;
  /// What each channel's results start from; null to add to those already there.
  const float* bias;
  float* results;
};

/// One block of a product, over `count` of its runs.
using MultiplyBlock = void(const ConvProduct&, const ConvBlock&, const float* weights, const std::int32_t* runs,
                           std::ptrdiff_t count);

/// One phase of one output channel, for a kernel that computes it straight into the output. Its depth may be 0.
struct ConvPhase {
  const float* staged;
  const std::int32_t* offsets;
  const float* weights;
  std::ptrdiff_t depth;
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
  /// How far on the next box will be, for prefetching.
  std::ptrdiff_t next_source = 0;
  std::ptrdiff_t next_target = 0;
};

/// A box of the output, computed from phases that take turns along a row. It has no source.
struct DirectBox {
  BoxCopy box;
  ConvPhase phases[kMostDirectPhases];
};

/// Where one tap of the first kBlockRows output channels goes. The blocks of the next channels follow that one.
struct TapPlace {
  /// As in WeightPacking's `sources`.
  std::int32_t block_start;
  std::int32_t block_size;
  std::int32_t within;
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
  /// The same order in a form that is quicker to follow, if `tap_count` is not 0: then it is at least 4, and `outputs`
  /// is a multiple of 8.
  const TapPlace* taps;
  std::ptrdiff_t tap_count;
  std::ptrdiff_t outputs;
  std::ptrdiff_t output_step;
};

struct ConvolutionKernels {
  void (*multiply)(const ConvProduct&);
  /// Computes up to kMostDirectPhases boxes that differ only in their rows, a row of each in turn.
  void (*multiply_into)(const DirectBox* boxes, int box_count, int phase_count, float bias);
  void (*copy)(const BoxCopy&);
  /// Fills the target's columns from two or more phases in turn, each laid out as the source would be.
  void (*interleave)(const BoxCopy&, const float* const* phases, int phase_count);
  /// Returns whether every weight is finite.
  bool (*pack)(const WeightPacking&);
};

}  // namespace kernlet::kernels
