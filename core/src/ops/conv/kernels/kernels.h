#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

// The microkernel multiplies an MR panel, which is the weights of up to kMR rows, by NR panels, each of which is kNR
// neighbouring positions of the packed input. docs/architecture.md has a picture.

inline constexpr int kNR = 8;
/// This many NR panels meet every MR panel in turn, while their inputs are in the first-level cache.
inline constexpr int kNRPanelsAtOnce = 6;
/// A row is an output channel, or one phase of one.
inline constexpr int kMR = 4;
/// The most phases that are interleaved in registers on their way to the output.
inline constexpr int kMostDirectPhases = 3;

/// What results are clamped to as they are stored, which is all that a ReLU needs. NaN stays NaN.
struct Bounds {
  float low = -__builtin_inff();
  float high = __builtin_inff();
};

/// Rows that read the same packed cells.
struct MRPanel {
  std::int32_t rows;
  /// For each input channel.
  std::int32_t taps;
  std::int32_t first_offset;
  /// Whether an earlier MR panel has begun these rows' results, so that it adds to them even given a bias.
  bool continues;
  /// Of each row: its channel, and where its results start.
  std::int32_t channels[kMR];
  std::int32_t results[kMR];
};

/// For each row of each MR panel, and each position p of each NR panel:
/// results[row][p] += the sum over k of weights[k][row] * packed[p + offsets[k]].
/// That sum starts from 0, so that its small terms are not rounded against a large result.
struct ConvProduct {
  const float* packed_input;
  std::ptrdiff_t channels;
  /// The first position of each NR panel.
  const std::int32_t* nr_panels;
  std::ptrdiff_t nr_panel_count;
  const MRPanel* mr_panels;
  std::ptrdiff_t mr_panel_count;
  /// In bytes, which saves WebAssembly a shift in the innermost loop.
  const std::int32_t* offsets;
  /// One MR panel after another.
  const float* weights;
  /// What each channel's results start from; null to add to those already there.
  const float* bias;
  float* results;
};

/// One phase of one output channel, for a kernel that computes it straight into the output. Its depth may be 0.
struct ConvPhase {
  const float* packed_input;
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

/// Where one tap of the first kMR output channels goes. The MR panels of the next channels follow that one.
struct TapPlace {
  /// As in WeightPacking's `sources`.
  std::int32_t mr_panel_start;
  std::int32_t mr_panel_size;
  std::int32_t within;
};

/// Puts each MR panel's weights together, channel after channel.
struct WeightPacking {
  const float* source;
  float* target;
  std::ptrdiff_t channels;
  std::ptrdiff_t channel_step;
  /// Offsets into one input channel's weights, MR panel after MR panel.
  const std::int32_t* sources;
  const std::int32_t* mr_panel_sizes;
  std::ptrdiff_t mr_panel_count;
  /// The same order in a form that is quicker to follow, if `tap_count` is not 0: then it is at least 4, and `outputs`
  /// is a multiple of 8.
  const TapPlace* taps;
  std::ptrdiff_t tap_count;
  std::ptrdiff_t outputs;
  std::ptrdiff_t output_step;
};

/// sums[r][c] += the dot product of rows[r] and columns[c].
struct DotProducts {
  /// Counts that are multiples of these are the quickest.
  static constexpr int kRows = 6;
  static constexpr int kColumns = 4;

  const float* rows;
  const float* columns;
  float* sums;
  std::ptrdiff_t row_count;
  std::ptrdiff_t column_count;
  /// A multiple of 8.
  std::ptrdiff_t length;
  /// Of both the rows and the columns.
  std::ptrdiff_t pitch;
  std::ptrdiff_t sums_pitch;
};

struct ConvKernels {
  static constexpr bool kHasAvx512 = true;

  void (*multiply)(const ConvProduct&);
  /// Computes up to kMostDirectPhases boxes that differ only in their rows, a row of each in turn.
  void (*multiply_into)(const DirectBox* boxes, int box_count, int phase_count, float bias);
  void (*copy)(const BoxCopy&);
  /// Fills the target's columns from two or more phases in turn, each laid out as the source would be.
  void (*interleave)(const BoxCopy&, const float* const* phases, int phase_count);
  /// Returns whether every weight is finite.
  bool (*pack)(const WeightPacking&);
  /// Returns whether every sum is finite.
  bool (*add_dot_products)(const DotProducts&);
};

}  // namespace kernlet::kernels
