#pragma once

#include "ops/conv/convolution.h"
#include "ops/conv/kernels/kernels.h"
#include "ops/conv/phases.h"

// A convolution is a matrix product whose right side is never built. The input is packed, a tile at a time, into
// scratch with a halo of zeros, where each tap is an offset. A tile is multiplied by kMC output channels at a time (an
// MC block), and within that by as many input channels as stay in the first-level cache (a KC block). The results go to
// more scratch, from which their phases are interleaved into the output.
namespace kernlet::conv {

inline constexpr std::int64_t kMC = 4 * kernels::kMR;
inline constexpr std::int64_t kMostInterleaved = 8;

using Indices = SmallVector<std::int32_t, 64>;

/// The size of a tile in positions, and its layout in scratch.
struct Tiling {
  std::int64_t images;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t pitch;
  std::int64_t image_step;
  std::int64_t plane_step;
};

/// See kernels::WeightPacking.
struct PackingOrder {
  Indices sources;
  Indices mr_panel_sizes;

  bool operator==(const PackingOrder&) const = default;
};

struct MCBlock {
  SmallVector<kernels::MRPanel, 8> mr_panels;
  PackingOrder order;
  /// By place in the kernel. Empty unless every MR panel's rows are kMR channels.
  SmallVector<kernels::TapPlace, 16> taps;
};

struct Plan {
  explicit Plan(const Convolution& convolution);

  /// False if no tap meets the input, or if even one tile would take more scratch than the operands justify.
  bool is_usable() const { return !offsets.empty(); }

  Convolution conv;
  /// Few output channels with few taps, as in a depthwise layer, are computed one by one, and at a stride up to 3
  /// straight into the output. Each phase of each is an MR panel, and all input channels are one KC block.
  bool is_direct;
  ConvPhases rows;
  ConvPhases columns;
  Tiling tiling{};
  std::int64_t kc_channels = 0;
  /// Into one KC block.
  Indices offsets;
  /// Of kMC channels, and of the channels left over in each group. Either may be unused.
  MCBlock whole_mc_block;
  MCBlock last_mc_block;

  std::int64_t input_phases() const { return std::ssize(rows.input_origins) * std::ssize(columns.input_origins); }
  std::int64_t output_phases() const { return std::ssize(rows.phases) * std::ssize(columns.phases); }
  /// How many phases take turns along a row and are written together; 1 if each is written on its own.
  std::int64_t interleaved() const {
    return columns.has_gaps() || columns.output_stride > kMostInterleaved ? 1 : columns.output_stride;
  }
  /// Whether sums go straight to the output, and not through scratch.
  bool skips_results() const { return is_direct && columns.output_stride <= kernels::kMostDirectPhases; }
  std::int64_t packed_planes() const { return conv.in_channels * input_phases(); }
  std::int64_t result_planes() const { return is_direct ? interleaved() : channels_of(0) * output_phases(); }
  std::int64_t taps() const { return std::ssize(rows.taps) * std::ssize(columns.taps); }
  /// The most that one output cell has, for each input channel.
  std::int64_t taps_per_cell() const { return rows.most_taps() * columns.most_taps(); }
  /// Whether the results need accumulators beside them.
  bool has_long_sums() const {
    return ceil_div(conv.in_channels, kc_channels) * ceil_div(taps_per_cell(), kMostKC) > kMostPartialSums;
  }

  std::int64_t mc_blocks() const { return ceil_div(conv.out_channels, kMC); }
  std::int64_t channels_of(std::int64_t mc_block) const { return std::min(kMC, conv.out_channels - mc_block * kMC); }
  /// Of the largest MC block, for so many input channels.
  std::int64_t mc_block_weights(std::int64_t inputs) const { return channels_of(0) * inputs * taps(); }
  const MCBlock& layout_of(std::int64_t mc_block) const {
    return channels_of(mc_block) == kMC ? whole_mc_block : last_mc_block;
  }

  /// Of the KC block that starts at input channel `first`.
  std::int64_t kc_block_size(std::int64_t first) const { return std::min(kc_channels, conv.in_channels - first); }

  std::int64_t tiles_across() const { return ceil_div(columns.positions, tiling.columns); }
  std::int64_t tiles_down() const { return ceil_div(rows.positions, tiling.rows); }
  /// Of each group.
  std::int64_t tiles() const { return ceil_div(conv.batch, tiling.images) * tiles_down() * tiles_across(); }
};

}  // namespace kernlet::conv
