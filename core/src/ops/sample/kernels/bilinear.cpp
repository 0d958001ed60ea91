#include "ops/sample/kernels/points.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

KERNLET_INLINE Floats last_pixel(const SampleBlock& block, int axis) {
  return Floats(static_cast<float>(block.sizes[axis] - 1));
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
  Floats weights[4];
  std::int32_t offsets[kLanes];
  int vector;
};

struct EdgeCorners : Corners {
  Floats used[4];
};

/// Vectors inside and at an edge have lists and loops of their own, which leaves the usual ones enough registers.
struct Slice {
  Corners inside[Points::kMostVectors];
  EdgeCorners edges[Points::kMostVectors];
  Corners* inside_end;
  EdgeCorners* edges_end;
};

/// Lists the vectors of an image that are inside it, and leaves the others to `weigh_edges`.
KERNLET_INLINE void sort_vectors(const SampleBlock& block, const Points& points, Slice& slice) {
  const Floats zero(0.0F);
  const Floats one = constant<1.0F>();
  // All of a volume counts as its edge.
  const Floats last_x = block.axes == 3 ? zero : last_pixel(block, 0);
  const Floats last_y = last_pixel(block, 1);
  const Ints width(block.sizes[0]);
  Corners* inside = slice.inside;
  EdgeCorners* edge = slice.edges;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    const Floats x = points.along(0, v);
    const Floats y = points.along(1, v);
    if (!xsimd::all((x >= zero) & (x < last_x) & (y >= zero) & (y < last_y))) {
      edge++->vector = v;
      continue;
    }
    const Floats left = xsimd::floor(x);
    const Floats top = xsimd::floor(y);
    const Floats across[] = {one - (x - left), x - left};
    const Floats down[] = {one - (y - top), y - top};
    store(inside->offsets, nearest_int(left) + nearest_int(top) * width);
    KERNLET_UNROLL
    for (int i = 0; i < 4; ++i) inside->weights[i] = down[i / 2] * across[i % 2];
    inside++->vector = v;
  }
  slice.inside_end = inside;
  slice.edges_end = edge;
}

/// Moves the vectors that are wholly outside from the edges' list to the result.
KERNLET_INLINE void skip_outside(const SampleBlock& block, const Points& points, Slice& slice) {
  OutsideVectors outside;
  EdgeCorners* kept = slice.edges;
  for (const EdgeCorners *edge = slice.edges, *end = slice.edges_end; edge != end; ++edge) {
    if (!outside.take(block, points, edge->vector, 1)) kept++->vector = edge->vector;
  }
  slice.edges_end = kept;
  outside.write_zeros(block);
}

/// `layer` is 0 for an image, and 0 or 1 for the two slices around a point in a volume.
KERNLET_INLINE void weigh_edges(const SampleBlock& block, const Points& points, int layer, Slice& slice) {
  const Floats last_x = last_pixel(block, 0);
  const Floats last_y = last_pixel(block, 1);
  const Ints width(block.sizes[0]);
  const bool is_volume = block.axes == 3;
  for (EdgeCorners *edge = slice.edges, *end = slice.edges_end; edge != end; ++edge) {
    const int v = edge->vector;
    const Neighbours across = neighbours_of(points.along(0, v), last_x);
    Neighbours down = neighbours_of(points.along(1, v), last_y);
    Ints row = nearest_int(down.first);
    if (is_volume) {
      const Neighbours deep = neighbours_of(points.along(2, v), last_pixel(block, 2));
      row += (nearest_int(deep.first) + Ints(layer)) * Ints(block.sizes[1]);
      for (Floats& weight : down.weights) weight *= deep.weights[layer];
      for (Floats& used : down.used) used &= deep.used[layer];
    }
    const Floats any_used = (across.used[0] | across.used[1]) & (down.used[0] | down.used[1]);
    store(edge->offsets, (nearest_int(across.first) + row * width) & bits_of(any_used));
    KERNLET_UNROLL
    for (int i = 0; i < 4; ++i) {
      edge->weights[i] = down.weights[i / 2] * across.weights[i % 2];
      edge->used[i] = down.used[i / 2] & across.used[i % 2];
    }
  }
}

struct Pixels {
  FloatsPair top;
  FloatsPair bottom;
};

KERNLET_INLINE Floats blend(const Pixels& pixels, const Corners& corners) {
  return multiply_add(pixels.top.second, corners.weights[1], pixels.top.first * corners.weights[0]) +
         multiply_add(pixels.bottom.second, corners.weights[3], pixels.bottom.first * corners.weights[2]);
}

/// `accumulate` is only for volumes, all of whose vectors count as at an edge.
void blend_corners(const SampleBlock& block, const Points& points, const Slice& slice, ptrdiff_t first_channel,
                   ptrdiff_t channels, bool accumulate) {
  const ptrdiff_t input_plane = block.input_plane;
  const ptrdiff_t output_plane = block.output_plane;
  const float* const first_input = block.input + first_channel * input_plane;
  float* const first_output = block.output + first_channel * output_plane;
  const ptrdiff_t row_below = block.sizes[1] > 1 ? block.sizes[0] : 0;
  const ptrdiff_t drift = block.drift;
  const auto pixels_of = [&](ptrdiff_t channel, const Corners& corners) __attribute__((always_inline)) {
    const float* const input = first_input + channel * input_plane;
    prefetch(input, corners.offsets[0] + drift);
    return Pixels{load_pairs(input, corners.offsets), load_pairs(input + row_below, corners.offsets)};
  };

  const ptrdiff_t last_start = points.start(points.vectors() - 1);
  for (const Corners *inside = slice.inside, *end = slice.inside_end; inside != end; ++inside) {
    const Corners corners = *inside;
    const ptrdiff_t start = lesser<ptrdiff_t>(corners.vector * kLanes, last_start);
    prefetch(block.grid, 2 * (block.points + start));
    KERNLET_UNROLL
    for (int channel = 0; channel < kChannelsAtOnce; ++channel) {
      store(first_output + start + channel * output_plane, blend(pixels_of(channel, corners), corners));
      if (channel + 1 == channels) break;
    }
  }
  for (const EdgeCorners *edge = slice.edges, *end = slice.edges_end; edge != end; ++edge) {
    const Corners corners = *edge;
    const Floats* const used = edge->used;
    const int v = corners.vector;
    const ptrdiff_t start = points.start(v);
    prefetch(block.grid, 2 * (block.points + start));
    for (ptrdiff_t channel = 0; channel < channels; ++channel) {
      const auto [top, bottom] = pixels_of(channel, corners);
      Floats sum = blend(
          {{top.first & used[0], top.second & used[1]}, {bottom.first & used[2], bottom.second & used[3]}}, corners);
      float* const output = first_output + channel * output_plane + start;
      if (accumulate) {
        // Lanes that overlap the vector before already hold their whole sum.
        const Floats fresh_from(static_cast<float>(v * kLanes - start));
        sum = load(output) + (sum & ones_where(xsimd::to_float(lane_numbers()) >= fresh_from));
      }
      store(output, sum);
    }
  }
}

bool bilinear(const SampleBlock& block) {
  Points points(block);
  if (!points.locate(block, Rounding::kLoose)) return false;
  points.pad(block);
  Slice slice;
  sort_vectors(block, points, slice);
  skip_outside(block, points, slice);
  const LaterPixels later(block, kPrefetchesAmongLoads ? 0 : static_cast<int>(slice.inside_end - slice.inside),
                          [&](int i) { return slice.inside[i].offsets[0]; });
  for (int layer = 0; layer < lesser(block.sizes[2], 2); ++layer) {
    weigh_edges(block, points, layer, slice);
    for (ptrdiff_t channel = 0; channel < block.channels; channel += kChannelsAtOnce) {
      const float* const input = block.input + channel * block.input_plane;
      const ptrdiff_t channels = lesser(kChannelsAtOnce, block.channels - channel);
      later.fetch_from(input, channels, block.input_plane);
      if (block.covers_planes) fetch_all(input, channels * block.input_plane);
      blend_corners(block, points, slice, channel, channels, layer > 0);
    }
  }
  return true;
}

void perspective_row(const PerspectiveRow& job) {
  const PerspectiveRow row = job;
  const Floats columns = xsimd::to_float(lane_numbers()) + static_cast<float>(row.first);
  for_each_vector(row.count, [&](ptrdiff_t i) {
    const Floats column = columns + static_cast<float>(i);
    // Not fused, so that all builds agree near the horizon, where the divisor is little more than its rounding.
    const auto part = [&](int k) { return column * row.slopes[k] + row.starts[k]; };
    const Floats x = part(0) / part(2);
    const Floats y = part(1) / part(2);
    store(row.points + 2 * i, xsimd::zip_lo(x, y));
    store(row.points + 2 * i + kLanes, xsimd::zip_hi(x, y));
  });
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

bool nearest(const SampleBlock& block);
bool bicubic(const SampleBlock& block);
bool sample_gradient(const SampleGradientBlock& block);

}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(SampleKernels, .nearest = own::nearest, .bilinear = own::bilinear, .bicubic = own::bicubic,
                       .backward = own::sample_gradient, .affine_row = own::affine_row,
                       .perspective_row = own::perspective_row);
