#include "kernels/sample_patches.h"
#include "runtime/relaxed_simd.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// At an edge, each row and column of a patch is padded on its own.
struct Edge {
  /// Each tap's column, then its row.
  Floats pixels[2][4];
  Floats used[2][4];
};

/// Returns the lesser end of four neighbouring taps, and puts their weights in rising order.
KERNLET_INLINE Floats put_in_order(const Floats* taps, Floats* weights) {
  const Mask falls = taps[3] < taps[0];
  for (int tap = 0; tap < 2; ++tap) {
    const Floats own = weights[tap];
    weights[tap] = xsimd::select(falls, weights[3 - tap], own);
    weights[3 - tap] = xsimd::select(falls, own, weights[3 - tap]);
  }
  return keep_min(taps[0], taps[3]);
}

/// `corner` is each axis's second tap. Away from the folds a reflected patch is a whole one too: then this moves
/// `corner` there and returns false.
bool pad_patch(const Padder* padders, Floats* corner, Patch& patch, Edge& edge) {
  const auto pad_taps = [&](int first, int last) {
    for (int axis = 0; axis < 2; ++axis) {
      for (int tap = first; tap <= last; tap += last - first) {
        const Floats padded = padders[axis](corner[axis] + Floats(static_cast<float>(tap - 1)));
        const Floats clamped = clamp(padded, Floats(0.0F), padders[axis].last);
        edge.used[axis][tap] = ones_where(padded == clamped);
        edge.pixels[axis][tap] = clamped;
      }
    }
  };
  // Padding only ever brings taps closer together, until rounding moves them too.
  const auto is_whole = [&](int axis) {
    return (xsimd::abs(edge.pixels[axis][3] - edge.pixels[axis][0]) == constant<3.0F>()) &
           (xsimd::abs(corner[axis]) < constant<0x1p22F>());
  };
  // The ends first, as a whole patch needs no others.
  for (int first = 0; first < 2; ++first) {
    pad_taps(first, 3 - first);
    if (xsimd::all(is_whole(0) & is_whole(1))) {
      for (int axis = 0; axis < 2; ++axis)
        corner[axis] = put_in_order(edge.pixels[axis], patch.weights[axis]) + constant<1.0F>();
      return false;
    }
  }
  return true;
}

/// Returns whether any patch is at an edge.
bool place_patches(const SampleBlock& block, const Points& points, Patch* patches, Edge* edges) {
  const Floats one = constant<1.0F>();
  const Padder padders[] = {{block, 0}, {block, 1}};
  const Floats ends[] = {padders[0].last - one, padders[1].last - one};
  const Ints width(block.sizes[0]);
  bool meets_edge = false;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    Floats x = xsimd::floor(points.along(0, v));
    Floats y = xsimd::floor(points.along(1, v));
    Patch& patch = patches[v];
    patch.at_edge = false;
    if (!xsimd::all((x >= one) & (x < ends[0]) & (y >= one) & (y < ends[1]))) {
      Floats corner[] = {x, y};
      if (pad_patch(padders, corner, patch, edges[v])) {
        patch.at_edge = meets_edge = true;
        continue;
      }
      x = corner[0];
      y = corner[1];
    }
    store(patch.offsets, nearest_int(x - one) + nearest_int(y - one) * width);
  }
  return meets_edge;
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
        sum = xsimd::fma(gather(input, offsets[column][row]) & edge.used[1][row] & edge.used[0][column],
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
  runtime::relaxed_simd_or<weigh_patches>("weigh")(points, patches);
  const bool meets_edge = place_patches(block, points, patches, edges);
  const LaterPixels later(block, points.vectors(),
                          [&](int v) { return patches[v].at_edge ? 0 : patches[v].offsets[0] + 2 * block.sizes[0]; });
  // The download has room for the loop over several channels only once, in the relaxed module.
  const auto blend = runtime::relaxed_simd_or<blend_inside<kFusesMultiplyAdd>>("blend");
  for (ptrdiff_t channel = 0; channel < block.channels; channel += kPatchChannels) {
    const ptrdiff_t end = lesser(channel + kPatchChannels, block.channels);
    later.fetch_from(block.input + channel * block.input_plane, end - channel, block.input_plane);
    blend(block, points, patches, channel, end);
    for (int v = 0; v < points.vectors() && meets_edge; ++v) {
      if (patches[v].at_edge) blend_edge(block, patches[v], edges[v], points.start(v), channel, end);
    }
  }
  return true;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
