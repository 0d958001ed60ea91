#include "kernels/sample_points.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

KERNLET_INLINE Floats last_pixel(const SampleBlock& block, int axis) {
  return Floats(static_cast<float>(block.sizes[axis] - 1));
}

bool nearest(const SampleBlock& block) {
  Points points(block);
  if (!points.locate(block, true)) return false;
  points.pad(block);

  const int vectors = points.vectors();
  std::int32_t offsets[kMostSamplePoints];
  Floats inside[Points::kMostVectors];
  const Ints lasts[] = {Ints(block.sizes[0] - 1), Ints(block.sizes[1] - 1), Ints(block.sizes[2] - 1)};
  const Ints width(block.sizes[0]);
  const Ints height(block.sizes[1]);
  const bool is_volume = block.axes == 3;
  for (int v = 0; v < vectors; ++v) {
    // A wild coordinate gives a wild index, never one inside. Either term is negative for an index outside.
    Ints outside(0);
    const auto index_along = [&](int axis) {
      const Ints index = nearest_int(points.along(axis, v));
      outside |= index | (lasts[axis] - index);
      return index;
    };
    const Ints x = index_along(0);
    const Ints y = index_along(1);
    const Ints z = is_volume ? index_along(2) : Ints(0);
    const Ints within = ~outside >> 31;
    inside[v] = from_bits(within);
    // Points outside all read one pixel: down the input's edge they would miss the cache for nothing.
    Ints row = y & within;
    if (is_volume) row += (z & within) * height;
    store(offsets + v * kLanes, (x & within) + row * width);
    prefetch(block.grid, 2 * (block.points + v * kLanes));
  }

  const int count = block.points;
  const ptrdiff_t drift = block.drift;
  for (ptrdiff_t channel = 0; channel < block.channels; ++channel) {
    const float* const input = block.input + channel * block.input_plane;
    float* const output = block.output + channel * block.output_plane;
    if constexpr (!kPrefetchesAmongLoads)
      fetch_ahead(block, input, vectors, [&](int v) { return offsets[v * kLanes]; });
    for (int v = 0; v < vectors; ++v) {
      prefetch(output, count + v * kLanes);
      for (int lane = 0; lane < kLanes; lane += 4) prefetch(input, offsets[v * kLanes + lane] + drift);
      store(output + lesser(v * kLanes, count - kLanes), gather(input, offsets + v * kLanes) & inside[v]);
    }
  }
  return true;
}

/// Two neighbouring pixels of one axis that are safe to load, and what a sample takes from each.
struct Neighbours {
  Floats first;
  Floats weights[2];
  /// Values are masked, not weights: an infinite pixel times a weight of 0 would be NaN.
  Floats used[2];
};

KERNLET_INLINE Neighbours neighbours_of(Floats pixel, Floats last) {
  const Floats one = constant<1.0F>();
  const Floats floor = xsimd::floor(pixel);
  const Floats fraction = pixel - floor;
  const Floats first = keep_max(Floats(0.0F), keep_min(last - one, floor));
  // At an edge the pair slides inwards, and the one tap that is inside changes places.
  const Mask in_place = floor == first;
  const Floats rest = one - fraction;
  return {first,
          {xsimd::select(in_place, rest, fraction), xsimd::select(in_place, fraction, rest)},
          {ones_where(in_place | (floor + one == first)),
           ones_where((in_place | (floor == first + one)) & (first < last))}};
}

/// The four pixels around each point of a vector, in one slice.
struct Corners {
  std::int32_t offsets[kLanes];
  Floats weights[4];
};

struct Slice {
  Corners corners[Points::kMostVectors];
  /// Set only for the vectors that are `at_edge`.
  Floats used[Points::kMostVectors][4];
  bool at_edge[Points::kMostVectors];
  bool meets_edge;
};

/// `layer` is 0 for an image, and 0 or 1 for the two slices around a point in a volume.
void find_corners(const SampleBlock& block, const Points& points, int layer, Slice& slice) {
  const Floats zero(0.0F);
  const Floats one = constant<1.0F>();
  const Floats last_x = last_pixel(block, 0);
  const Floats last_y = last_pixel(block, 1);
  const Ints width(block.sizes[0]);
  const bool is_volume = block.axes == 3;
  slice.meets_edge = false;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    const Floats x = points.along(0, v);
    const Floats y = points.along(1, v);
    Corners& corners = slice.corners[v];
    if (!is_volume && xsimd::all((x >= zero) & (x < last_x) & (y >= zero) & (y < last_y))) {
      slice.at_edge[v] = false;
      const Floats left = xsimd::floor(x);
      const Floats top = xsimd::floor(y);
      const Floats across[] = {one - (x - left), x - left};
      const Floats down[] = {one - (y - top), y - top};
      store(corners.offsets, nearest_int(left) + nearest_int(top) * width);
      KERNLET_UNROLL
      for (int i = 0; i < 4; ++i) corners.weights[i] = down[i / 2] * across[i % 2];
      continue;
    }

    slice.at_edge[v] = slice.meets_edge = true;
    const Neighbours across = neighbours_of(x, last_x);
    Neighbours down = neighbours_of(y, last_y);
    Ints row = nearest_int(down.first);
    if (is_volume) {
      const Neighbours deep = neighbours_of(points.along(2, v), last_pixel(block, 2));
      row += (nearest_int(deep.first) + Ints(layer)) * Ints(block.sizes[1]);
      for (Floats& weight : down.weights) weight *= deep.weights[layer];
      for (Floats& used : down.used) used &= deep.used[layer];
    }
    const Floats any_used = (across.used[0] | across.used[1]) & (down.used[0] | down.used[1]);
    store(corners.offsets, (nearest_int(across.first) + row * width) & bits_of(any_used));
    KERNLET_UNROLL
    for (int i = 0; i < 4; ++i) {
      corners.weights[i] = down.weights[i / 2] * across.weights[i % 2];
      slice.used[v][i] = down.used[i / 2] & across.used[i % 2];
    }
  }
}

/// Some channels of a block, to be blended together.
struct Channels {
  const float* input;
  float* output;
  ptrdiff_t count;
  ptrdiff_t input_plane;
  ptrdiff_t output_plane;
  ptrdiff_t row_below;
  ptrdiff_t drift;
};

/// Calls `finish(output, corner values)` in each channel, for one vector of points.
template <class Finish>
KERNLET_INLINE void for_each_channel(const Channels& channels, const Corners& corners, ptrdiff_t start,
                                     const Finish& finish) {
  const float* input = channels.input;
  float* output = channels.output + start;
  for (ptrdiff_t left = channels.count;; input += channels.input_plane, output += channels.output_plane) {
    prefetch(input, corners.offsets[0] + channels.drift);
    finish(output, load_pairs(input, corners.offsets), load_pairs(input + channels.row_below, corners.offsets));
    if (--left == 0) return;
  }
}

KERNLET_INLINE Floats blend(FloatsPair top, FloatsPair bottom, const Corners& corners) {
  return xsimd::fma(top.second, corners.weights[1], top.first * corners.weights[0]) +
         xsimd::fma(bottom.second, corners.weights[3], bottom.first * corners.weights[2]);
}

/// `accumulate` is only for volumes, all of whose vectors count as at an edge.
void blend_corners(const SampleBlock& block, const Points& points, const Slice& slice, ptrdiff_t first_channel,
                   bool accumulate) {
  const Channels channels{
      .input = block.input + first_channel * block.input_plane,
      .output = block.output + first_channel * block.output_plane,
      .count = lesser(kChannelsAtOnce, block.channels - first_channel),
      .input_plane = block.input_plane,
      .output_plane = block.output_plane,
      .row_below = block.sizes[1] > 1 ? block.sizes[0] : 0,
      .drift = block.drift,
  };
  const int vectors = points.vectors();
  for (ptrdiff_t channel = 0; !kPrefetchesAmongLoads && channel < channels.count; ++channel) {
    fetch_ahead(block, channels.input + channel * channels.input_plane, vectors,
                [&](int v) { return slice.corners[v].offsets[0]; });
  }
  // Inside and at an edge in loops of their own, which leaves the usual one enough registers.
  const ptrdiff_t last_start = points.start(vectors - 1);
  for (int v = 0; v < vectors; ++v) {
    prefetch(block.grid, 2 * (block.points + v * kLanes));
    if (slice.at_edge[v]) continue;
    const Corners corners = slice.corners[v];
    for_each_channel(
        channels, corners, lesser<ptrdiff_t>(v * kLanes, last_start),
        [&](float* output, FloatsPair top, FloatsPair bottom) { store(output, blend(top, bottom, corners)); });
  }
  for (int v = 0; v < vectors && slice.meets_edge; ++v) {
    if (!slice.at_edge[v]) continue;
    const Corners corners = slice.corners[v];
    const Floats* const used = slice.used[v];
    const ptrdiff_t start = points.start(v);
    for_each_channel(channels, corners, start, [&](float* output, FloatsPair top, FloatsPair bottom) {
      Floats sum = blend({top.first & used[0], top.second & used[1]}, {bottom.first & used[2], bottom.second & used[3]},
                         corners);
      if (accumulate) {
        // Lanes that overlap the vector before already hold their whole sum.
        const Floats fresh_from(static_cast<float>(v * kLanes - start));
        sum = load(output) + (sum & ones_where(xsimd::to_float(lane_numbers()) >= fresh_from));
      }
      store(output, sum);
    });
  }
}

bool bilinear(const SampleBlock& block) {
  Points points(block);
  if (!points.locate(block, false)) return false;
  points.pad(block);
  Slice slice;
  for (int layer = 0; layer < lesser(block.sizes[2], 2); ++layer) {
    find_corners(block, points, layer, slice);
    for (ptrdiff_t channel = 0; channel < block.channels; channel += kChannelsAtOnce) {
      blend_corners(block, points, slice, channel, layer > 0);
    }
  }
  return true;
}

void affine_row(const AffineRow& job) {
  const AffineRow row = job;
  const float theta[2][3] = {{row.theta[0], row.theta[1], row.theta[2]}, {row.theta[3], row.theta[4], row.theta[5]}};
  for_each_vector(row.width, [&](ptrdiff_t i) {
    const auto along = [&](const float* factors) {
      return exact_multiply_add(Floats(row.y), Floats(factors[1]), load(row.xs + i) * factors[0]) + factors[2];
    };
    const Floats x = along(theta[0]);
    const Floats y = along(theta[1]);
    store(row.points + 2 * i, xsimd::zip_lo(x, y));
    store(row.points + 2 * i + kLanes, xsimd::zip_hi(x, y));
  });
}

}  // namespace

bool bicubic(const SampleBlock& block);

extern const SampleKernels kSample{
    .nearest = nearest, .bilinear = bilinear, .bicubic = bicubic, .affine_row = affine_row};

}  // namespace kernlet::kernels::KERNLET_TARGET
