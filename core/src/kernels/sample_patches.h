#pragma once

#include "kernels/sample_points.h"

// The loops of bicubic sampling that are mostly multiply-adds.
namespace kernlet::kernels::KERNLET_TARGET {

/// The 4 x 4 pixels around each point of a vector.
struct Patch {
  /// Across, then down.
  Floats weights[2][4];
  /// Of the top left pixel; not set at an edge.
  std::int32_t offsets[kLanes];
  bool at_edge;
};

/// Channels blended together share the work of spreading each weight. Their sums take twelve registers.
inline constexpr int kPatchChannels = 3;

inline void weigh_patches(const Points& points, Patch* patches) {
  for (int axis = 0; axis < 2; ++axis) {
    for (int v = 0, count = points.vectors(); v < count; ++v) {
      const Floats pixel = points.along(axis, v);
      cubic_weights(pixel - xsimd::floor(pixel), patches[v].weights[axis]);
    }
  }
}

KERNLET_INLINE Floats sum_across(const Floats* columns, const Patch& patch) {
  const Floats* const across = patch.weights[0];
  return multiply_add(columns[1], across[1], columns[0] * across[0]) +
         multiply_add(columns[3], across[3], columns[2] * across[2]);
}

/// Adds a row of one point's patch to each quad of `sums[channel][Lane]`.
template <int Lane, int Channels>
KERNLET_INLINE void add_row(const float* const (&rows)[Channels], const std::int32_t* offsets, Floats weights,
                            Floats (&sums)[Channels][4]) {
  const Floats weight = shuffle_quads<Lane, Lane, Lane, Lane>(weights, weights);
  KERNLET_UNROLL
  for (int i = 0; i < Channels; ++i) {
    const Floats pixels = load_quads(rows[i] + offsets[Lane], rows[i] + offsets[Lane + kLanes - 4]);
    sums[i][Lane] = in_order(multiply_add(pixels, weight, sums[i][Lane]));
  }
}

template <int Channels>
KERNLET_INLINE void blend_channels(const SampleBlock& block, const Points& points, const Patch* patches,
                                   ptrdiff_t first_channel) {
  const ptrdiff_t input_plane = block.input_plane;
  const ptrdiff_t output_plane = block.output_plane;
  const ptrdiff_t width = block.sizes[0];
  const float* const input = block.input + first_channel * input_plane;
  float* const output = block.output + first_channel * output_plane;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    const Patch& patch = patches[v];
    if (patch.at_edge) continue;
    const float* rows[Channels];
    Floats sums[Channels][4];
    KERNLET_UNROLL
    for (int i = 0; i < Channels; ++i) {
      rows[i] = input + i * input_plane;
      sums[i][0] = sums[i][1] = sums[i][2] = sums[i][3] = Floats(0.0F);
    }
    for (const Floats down : patch.weights[1]) {
      add_row<0>(rows, patch.offsets, down, sums);
      add_row<1>(rows, patch.offsets, down, sums);
      add_row<2>(rows, patch.offsets, down, sums);
      add_row<3>(rows, patch.offsets, down, sums);
      KERNLET_UNROLL
      for (const float*& row : rows) row += width;
    }
    float* const first = output + points.start(v);
    KERNLET_UNROLL
    for (int i = 0; i < Channels; ++i) {
      transpose_quads(sums[i]);
      store(first + i * output_plane, sum_across(sums[i], patch));
    }
  }
}

/// Samples the vectors that are not at an edge, in at most kPatchChannels channels.
template <bool Together>
void blend_inside(const SampleBlock& block, const Points& points, const Patch* patches, ptrdiff_t channel,
                  ptrdiff_t end) {
  if (Together && end - channel == kPatchChannels) {
    blend_channels<kPatchChannels>(block, points, patches, channel);
    return;
  }
  for (; channel < end; ++channel) blend_channels<1>(block, points, patches, channel);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
