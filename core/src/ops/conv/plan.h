#pragma once

#include "geometry/conv_phases.h"
#include "kernels/convolution.h"
#include "ops/conv/convolution.h"

// The input is staged tile by tile in zero-bordered scratch. For each chunk of output channels, blocks of rows are
// multiplied out over the tile, one slice of the input channels at a time, into more scratch, whose phases are then
// interleaved into the output.
namespace kernlet::conv {

inline constexpr std::int64_t kChunkChannels = 4 * kernels::kBlockRows;
inline constexpr std::int64_t kMostInterleaved = 8;

using Indices = runtime::SmallVector<std::int32_t, 64>;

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
  Indices block_sizes;

  bool operator==(const PackingOrder&) const = default;
};

struct Chunk {
  runtime::SmallVector<kernels::ConvBlock, 8> blocks;
  PackingOrder order;
  /// By place in the kernel. Empty unless every block's rows are kBlockRows channels.
  runtime::SmallVector<kernels::TapPlace, 16> taps;
};

struct Plan {
  explicit Plan(const Convolution& convolution);

  /// False if no tap meets the input, or if even one tile would take more scratch than the operands justify.
  bool is_usable() const { return !offsets.empty(); }

  Convolution conv;
  /// Few output channels with few taps, as in a depthwise layer, are computed one by one, and at a stride up to 3
  /// straight into the output. Each phase of each is a block, and all input channels are one slice.
  bool is_direct;
  geometry::ConvPhases rows;
  geometry::ConvPhases columns;
  Tiling tiling{};
  std::int64_t slice_channels = 0;
  /// Into one slice.
  Indices offsets;
  /// Of kChunkChannels channels, and of the channels left over in each group. Either may be unused.
  Chunk whole_chunk;
  Chunk last_chunk;

  std::int64_t input_phases() const { return std::ssize(rows.input_origins) * std::ssize(columns.input_origins); }
  std::int64_t output_phases() const { return std::ssize(rows.phases) * std::ssize(columns.phases); }
  /// How many phases take turns along a row and are written together; 1 if each is written on its own.
  std::int64_t interleaved() const {
    return columns.has_gaps() || columns.output_stride > kMostInterleaved ? 1 : columns.output_stride;
  }
  /// Whether sums go straight to the output, and not through scratch.
  bool skips_results() const { return is_direct && columns.output_stride <= kernels::kMostDirectPhases; }
  std::int64_t staged_planes() const { return conv.in_channels * input_phases(); }
  std::int64_t result_planes() const { return is_direct ? interleaved() : channels_of(0) * output_phases(); }
  std::int64_t taps() const { return std::ssize(rows.taps) * std::ssize(columns.taps); }

  std::int64_t chunks() const { return geometry::ceil_div(conv.out_channels, kChunkChannels); }
  std::int64_t channels_of(std::int64_t chunk) const {
    return std::min(kChunkChannels, conv.out_channels - chunk * kChunkChannels);
  }
  /// Of the largest chunk, for so many input channels.
  std::int64_t chunk_weights(std::int64_t inputs) const { return channels_of(0) * inputs * taps(); }
  const Chunk& layout_of(std::int64_t chunk) const {
    return channels_of(chunk) == kChunkChannels ? whole_chunk : last_chunk;
  }

  /// Of the slice that starts at input channel `first`.
  std::int64_t slice_size(std::int64_t first) const { return std::min(slice_channels, conv.in_channels - first); }

  std::int64_t tiles_across() const { return geometry::ceil_div(columns.positions, tiling.columns); }
  std::int64_t tiles_down() const { return geometry::ceil_div(rows.positions, tiling.rows); }
  /// Of each group.
  std::int64_t tiles() const { return geometry::ceil_div(conv.batch, tiling.images) * tiles_down() * tiles_across(); }
};

}  // namespace kernlet::conv
