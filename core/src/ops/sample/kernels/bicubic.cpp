#include "ops/sample/kernels/points.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// The 4 x 4 pixels around each point of a vector.
struct Patch {
  /// Across, then down.
  Floats weights[2][4];
  /// Of the top left pixel; not set at an edge.
  std::int32_t offsets[kLanes];
  bool at_edge;
};

/// Channels blended together share the work of spreading each weight. Their accumulators take twelve registers,
/// which leaves none for the product where multiply-adds are not fused.
constexpr int kPatchChannels = 3;

void weigh_patches(const Points& points, Patch* patches) {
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
                            Floats (&accumulators)[Channels][4]) {
  const Floats weight = shuffle_quads<Lane, Lane, Lane, Lane>(weights, weights);
  KERNLET_UNROLL
  for (int i = 0; i < Channels; ++i) {
    const Floats pixels = load_quads(rows[i] + offsets[Lane], rows[i] + offsets[Lane + kLanes - 4]);
    accumulators[i][Lane] = in_order(multiply_add(pixels, weight, accumulators[i][Lane]));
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
    Floats accumulators[Channels][4];
    KERNLET_UNROLL
    for (int i = 0; i < Channels; ++i) {
      rows[i] = input + i * input_plane;
      accumulators[i][0] = accumulators[i][1] = accumulators[i][2] = accumulators[i][3] = Floats(0.0F);
    }
    for (const Floats down : patch.weights[1]) {
      add_row<0>(rows, patch.offsets, down, accumulators);
      add_row<1>(rows, patch.offsets, down, accumulators);
      add_row<2>(rows, patch.offsets, down, accumulators);
      add_row<3>(rows, patch.offsets, down, accumulators);
      KERNLET_UNROLL
      for (const float*& row : rows) row += width;
    }
    float* const first = output + points.start(v);
    KERNLET_UNROLL
    for (int i = 0; i < Channels; ++i) {
      transpose_quads(accumulators[i]);
      store(first + i * output_plane, sum_across(accumulators[i], patch));
    }
  }
}

/// Samples the vectors that are not at an edge, in at most kPatchChannels channels.
void blend_inside(const SampleBlock& block, const Points& points, const Patch* patches, ptrdiff_t channel,
                  ptrdiff_t end) {
  if (kFusesMultiplyAdd && end - channel == kPatchChannels) {
    blend_channels<kPatchChannels>(block, points, patches, channel);
    return;
  }
  for (; channel < end; ++channel) blend_channels<1>(block, points, patches, channel);
}

/// At an edge, each row and column of a patch is padded on its own.
struct Edge {
  /// Each tap's column, then its row.
  Floats pixels[2][4];
  Floats used[2][4];
  int vector;
};

/// `corner` is a patch's second tap.
KERNLET_INLINE Mask is_inside(Floats corner, const Padder& padder) {
  const Floats one = constant<1.0F>();
  return (corner >= one) & (corner < padder.last - one);
}

/// Away from the folds a reflected patch is a whole one too, perhaps back to front. If all are, this moves `corner` to
/// where they lie inside, and turns their weights.
KERNLET_INLINE bool reflect_whole(const Padder* padders, Floats* corner, Patch& patch) {
  Floats moved[2];
  Mask flips[2];
  Mask are_whole(true);
  KERNLET_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    const Padder& padder = padders[axis];
    const Floats rest = corner[axis] - xsimd::floor(corner[axis] / padder.period) * padder.period;
    flips[axis] = rest > padder.last;
    moved[axis] = xsimd::select(flips[axis], padder.period + padder.low + padder.low - constant<1.0F>() - rest, rest);
    // Further out, rounding moves the taps.
    are_whole = are_whole & is_inside(moved[axis], padder) & (xsimd::abs(corner[axis]) < constant<0x1p22F>());
  }
  if (!xsimd::all(are_whole)) return false;
  KERNLET_UNROLL
  for (int axis = 0; axis < 2; ++axis) {
    corner[axis] = moved[axis];
    if (xsimd::none(flips[axis])) continue;
    Floats* const weights = patch.weights[axis];
    KERNLET_UNROLL
    for (int tap = 0; tap < 2; ++tap) {
      const Floats own = weights[tap];
      weights[tap] = xsimd::select(flips[axis], weights[3 - tap], own);
      weights[3 - tap] = xsimd::select(flips[axis], own, weights[3 - tap]);
    }
  }
  return true;
}

void pad_taps(const Padder& padder, Floats corner, Floats* pixels, Floats* used) {
  for (int tap = 0; tap < 4; ++tap) {
    const Floats padded = padder(corner + Floats(static_cast<float>(tap - 1)));
    pixels[tap] = clamp(padded, Floats(0.0F), padder.last);
    used[tap] = ones_where(padded == pixels[tap]);
  }
}

/// Lists the patches that are at an edge from `edge` on, and returns the end of them. Writes those wholly outside.
Edge* place_patches(const SampleBlock& block, const Points& points, Patch* patches, Edge* edge) {
  const Floats one = constant<1.0F>();
  const Padder padders[] = {{block, 0}, {block, 1}};
  const Ints width(block.sizes[0]);
  const bool reflects = block.padding == SamplePadding::kReflection;
  OutsideVectors outside;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    Floats corner[] = {xsimd::floor(points.along(0, v)), xsimd::floor(points.along(1, v))};
    Patch& patch = patches[v];
    const bool is_whole = xsimd::all(is_inside(corner[0], padders[0]) & is_inside(corner[1], padders[1])) ||
                          (reflects && reflect_whole(padders, corner, patch));
    patch.at_edge = !is_whole;
    if (is_whole) {
      store(patch.offsets, nearest_int(corner[0] - one) + nearest_int(corner[1] - one) * width);
      continue;
    }
    if (outside.take(block, points, v, 2)) continue;
    for (int axis = 0; axis < 2; ++axis)
      pad_taps(padders[axis], xsimd::floor(points.along(axis, v)), edge->pixels[axis], edge->used[axis]);
    edge++->vector = v;
  }
  outside.write_zeros(block);
  return edge;
}

void blend_edge(const SampleBlock& block, const Patch& patch, const Edge& edge, ptrdiff_t start, ptrdiff_t channel,
                ptrdiff_t end) {
  // Millions of pixels out, rounding reflects a tap to between two pixels.
  const auto index = [&](int axis, int tap) { return nearest_int(xsimd::floor(edge.pixels[axis][tap])); };
  std::int32_t offsets[4][4][kLanes];
  for (int row = 0; row < 4; ++row) {
    const Ints row_start = index(1, row) * Ints(block.sizes[0]);
    for (int column = 0; column < 4; ++column) store(offsets[column][row], index(0, column) + row_start);
  }
  for (; channel < end; ++channel) {
    const float* const input = block.input + channel * block.input_plane;
    Floats columns[4];
    for (int column = 0; column < 4; ++column) {
      Floats sum(0.0F);
      KERNLET_UNROLL
      for (int row = 0; row < 4; ++row) {
        sum = multiply_add(gather(input, offsets[column][row]) & edge.used[1][row] & edge.used[0][column],
                           patch.weights[1][row], sum);
      }
      columns[column] = sum;
    }
    store(block.output + channel * block.output_plane + start, sum_across(columns, patch));
  }
}

}  // namespace

bool bicubic(const SampleBlock& block) {
  Points points(block);
  points.locate(block, Rounding::kLoose);
  Patch patches[Points::kMostVectors];
  Edge edges[Points::kMostVectors];
  weigh_patches(points, patches);
  const Edge* const edges_end = place_patches(block, points, patches, edges);
  const LaterPixels later(block, points.vectors(),
                          [&](int v) { return patches[v].at_edge ? 0 : patches[v].offsets[0] + 2 * block.sizes[0]; });
  for (ptrdiff_t channel = 0; channel < block.channels; channel += kPatchChannels) {
    const ptrdiff_t end = lesser(channel + kPatchChannels, block.channels);
    later.fetch_from(block.input + channel * block.input_plane, end - channel, block.input_plane);
    blend_inside(block, points, patches, channel, end);
    for (const Edge* edge = edges; edge != edges_end; ++edge)
      blend_edge(block, patches[edge->vector], *edge, points.start(edge->vector), channel, end);
  }
  return true;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
