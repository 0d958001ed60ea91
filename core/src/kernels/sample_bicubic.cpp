#include "kernels/sample_points.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// The 4 x 4 pixels around each point of a vector.
struct Patch {
  Floats across[4];
  Floats down[4];
  /// Of the top left pixel; not set at an edge.
  std::int32_t offsets[kLanes];
};

/// At an edge, each row and column of a patch is padded on its own.
struct EdgePatch {
  Ints columns[4];
  Ints rows[4];
  Floats column_used[4];
  Floats row_used[4];
};

struct Patches {
  Patch patches[Points::kMostVectors];
  EdgePatch edges[Points::kMostVectors];
  bool at_edge[Points::kMostVectors];
};

/// Whether four taps are `step` apart, either way.
KERNLET_INLINE Ints::batch_bool_type are_neighbours(const Ints* taps, Ints step) {
  const Ints first = taps[1] - taps[0];
  return (xsimd::abs(first) == step) & (taps[2] - taps[1] == first) & (taps[3] - taps[2] == first);
}

/// Returns the least of four neighbouring taps, and puts their weights in rising order.
KERNLET_INLINE Ints put_in_order(const Ints* taps, Floats* weights) {
  const Mask falls = xsimd::batch_bool_cast<float>(taps[3] < taps[0]);
  for (int tap = 0; tap < 2; ++tap) {
    const Floats own = weights[tap];
    weights[tap] = xsimd::select(falls, weights[3 - tap], own);
    weights[3 - tap] = xsimd::select(falls, own, weights[3 - tap]);
  }
  return xsimd::min(taps[0], taps[3]);
}

void find_patches(const SampleBlock& block, const Points& points, Patches& found) {
  const Floats one = constant<1.0F>();
  const Padder pad_x(block, 0);
  const Padder pad_y(block, 1);
  const Ints width(block.sizes[0]);
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    const Floats x = xsimd::floor(points.along(0, v));
    const Floats y = xsimd::floor(points.along(1, v));
    Patch& patch = found.patches[v];
    cubic_weights(points.along(0, v) - x, patch.across);
    cubic_weights(points.along(1, v) - y, patch.down);
    found.at_edge[v] = !xsimd::all((x >= one) & (x < pad_x.last - one) & (y >= one) & (y < pad_y.last - one));
    if (!found.at_edge[v]) {
      store(patch.offsets, nearest_int(x - one) + nearest_int(y - one) * width);
      continue;
    }
    EdgePatch& edge = found.edges[v];
    for (int tap = 0; tap < 4; ++tap) {
      const auto place = [tap](const Padder& padder, Floats floor, Floats& used) {
        const Floats padded = padder(floor + Floats(static_cast<float>(tap - 1)));
        const Floats clamped = clamp(padded, Floats(0.0F), padder.last);
        used = ones_where(padded == clamped);
        // Millions of pixels out, rounding reflects a tap to between two pixels.
        return nearest_int(xsimd::floor(clamped));
      };
      edge.columns[tap] = place(pad_x, x, edge.column_used[tap]);
      edge.rows[tap] = place(pad_y, y, edge.row_used[tap]) * width;
    }
    // Away from the folds, a reflected patch is a whole one too.
    if (xsimd::all(are_neighbours(edge.columns, Ints(1)) & are_neighbours(edge.rows, width))) {
      found.at_edge[v] = false;
      store(patch.offsets, put_in_order(edge.columns, patch.across) + put_in_order(edge.rows, patch.down));
    }
  }
}

/// One point's four columns in each quad, each already summed down its rows.
template <int Lane>
KERNLET_INLINE Floats sum_down(const float* input, ptrdiff_t width, const Patch& patch) {
  const float* const low = input + patch.offsets[Lane];
  const float* const high = input + patch.offsets[Lane + kLanes - 4];
  const auto weight = [&](int row) { return shuffle_quads<Lane, Lane, Lane, Lane>(patch.down[row], patch.down[row]); };
  Floats sum = load_quads(low, high) * weight(0);
  KERNLET_UNROLL
  for (int row = 1; row < 4; ++row)
    sum = xsimd::fma(load_quads(low + row * width, high + row * width), weight(row), sum);
  return sum;
}

KERNLET_INLINE Floats sum_across(const Floats* columns, const Patch& patch) {
  return xsimd::fma(columns[1], patch.across[1], columns[0] * patch.across[0]) +
         xsimd::fma(columns[3], patch.across[3], columns[2] * patch.across[2]);
}

void blend_patches(const SampleBlock& block, const Points& points, const Patches& found, ptrdiff_t first_channel) {
  const ptrdiff_t channels = lesser(kChannelsAtOnce, block.channels - first_channel);
  const ptrdiff_t input_plane = block.input_plane;
  const ptrdiff_t output_plane = block.output_plane;
  const ptrdiff_t width = block.sizes[0];
  const float* const first_input = block.input + first_channel * input_plane;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    const Patch& patch = found.patches[v];
    float* const output = block.output + first_channel * output_plane + points.start(v);
    if (!found.at_edge[v]) {
      for (ptrdiff_t channel = 0; channel < channels; ++channel) {
        const float* const input = first_input + channel * input_plane;
        Floats columns[] = {sum_down<0>(input, width, patch), sum_down<1>(input, width, patch),
                            sum_down<2>(input, width, patch), sum_down<3>(input, width, patch)};
        transpose_quads(columns);
        store(output + channel * output_plane, sum_across(columns, patch));
      }
      continue;
    }

    const EdgePatch& edge = found.edges[v];
    std::int32_t offsets[4][4][kLanes];
    for (int tap = 0; tap < 16; ++tap) store(offsets[tap / 4][tap % 4], edge.columns[tap / 4] + edge.rows[tap % 4]);
    for (ptrdiff_t channel = 0; channel < channels; ++channel) {
      const float* const input = first_input + channel * input_plane;
      Floats columns[4];
      for (int column = 0; column < 4; ++column) {
        Floats sum(0.0F);
        KERNLET_UNROLL
        for (int row = 0; row < 4; ++row) {
          sum = xsimd::fma(gather(input, offsets[column][row]) & edge.row_used[row] & edge.column_used[column],
                           patch.down[row], sum);
        }
        columns[column] = sum;
      }
      store(output + channel * output_plane, sum_across(columns, patch));
    }
  }
}

}  // namespace

bool bicubic(const SampleBlock& block) {
  Points points(block);
  points.locate(block, Rounding::kLoose);
  Patches found;
  find_patches(block, points, found);
  const LaterPixels later(block, points.vectors(), [&](int v) {
    return found.at_edge[v] ? 0 : found.patches[v].offsets[0] + 2 * block.sizes[0];
  });
  for (ptrdiff_t channel = 0; channel < block.channels; channel += kChannelsAtOnce) {
    later.fetch_from(block.input + channel * block.input_plane, lesser(kChannelsAtOnce, block.channels - channel),
                     block.input_plane);
    blend_patches(block, points, found, channel);
  }
  return true;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
