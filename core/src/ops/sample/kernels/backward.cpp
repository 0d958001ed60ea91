#include "ops/sample/cubic_slopes.h"
#include "ops/sample/kernels/points.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// The pixels of one axis that a vector of points reads.
template <int Taps>
struct AxisTaps {
  /// Always inside the input. Taps that are really outside it are not `used`.
  Ints offsets[Taps];
  Floats used[Taps];
  Floats weights[Taps];
  /// How far the point moves, in pixels, for each unit of the grid.
  Floats speed;
  Floats fraction;
};

template <int Taps>
KERNLET_INLINE void find_taps(const Padder& padder, Floats pixel, Ints step, AxisTaps<Taps>& taps) {
  const Floats zero(0.0F);
  // Bicubic pads each tap; the others pad the point.
  const Floats point = Taps == 4 ? pixel : padder(pixel);
  const Floats floor = Taps == 1 ? (point + Floats(kRoundingBias)) - Floats(kRoundingBias) : xsimd::floor(point);
  taps.fraction = point - floor;
  taps.speed = padder.period * Floats(0.25F);
  if constexpr (Taps == 4) cubic_weights(taps.fraction, taps.weights);
  if constexpr (Taps == 1) taps.weights[0] = Floats(1.0F);
  if constexpr (Taps == 2) {
    taps.weights[0] = Floats(1.0F) - taps.fraction;
    taps.weights[1] = taps.fraction;
    if (padder.mode == SamplePadding::kReflection) {
      const Floats turns = (pixel - padder.low) / padder.period;
      taps.speed = xsimd::select(turns - xsimd::floor(turns) > Floats(0.5F), -taps.speed, taps.speed);
    }
    if (padder.mode != SamplePadding::kZeros) taps.speed &= ones_where((point > zero) & (point < padder.last));
  }
  KERNLET_UNROLL
  for (int tap = 0; tap < Taps; ++tap) {
    const Floats place =
        Taps == 4 ? padder(floor + Floats(static_cast<float>(tap - 1))) : floor + Floats(static_cast<float>(tap));
    const Floats clamped = clamp(place, zero, padder.last);
    taps.used[tap] = ones_where(place == clamped);
    taps.offsets[tap] = nearest_int(Taps == 4 ? xsimd::floor(clamped) : clamped) * step;
  }
}

/// One of the pixels that each point of a vector reads.
struct Tap {
  std::int32_t offsets[kLanes];
  Floats used;
  Floats weight;
};

/// What is known of a vector of points beside its taps.
struct Vector {
  Floats fractions[3];
  Floats speeds[3];
  bool any_inside;
  bool all_inside;
};

/// A block's points. The taps of a vector lie together, with x running fastest.
struct Footprints {
  int taps_per_point;
  Vector vectors[Points::kMostVectors];
  Tap taps[SampleGradientBlock::kMostTaps / kLanes];
};

template <int Taps, int Axes>
void find_footprints(const SampleBlock& block, const Points& points, Footprints& found) {
  constexpr int kLayers = Axes == 3 ? Taps : 1;
  const Padder padders[] = {Padder(block, 0), Padder(block, 1), Padder(block, 2)};
  const Ints steps[] = {Ints(1), Ints(block.sizes[0]), Ints(block.sizes[0] * block.sizes[1])};
  found.taps_per_point = Taps * Taps * kLayers;
  Tap* tap = found.taps;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    Vector& vector = found.vectors[v];
    AxisTaps<Taps> axes[Axes];
    for (int axis = 0; axis < Axes; ++axis) {
      find_taps(padders[axis], points.along(axis, v), steps[axis], axes[axis]);
      vector.fractions[axis] = axes[axis].fraction;
      vector.speeds[axis] = axes[axis].speed;
    }
    Floats any(0.0F);
    Floats all = ones_where(Mask(true));
    for (int row = 0; row < Taps * kLayers; ++row) {
      Ints offsets = axes[1].offsets[row % Taps];
      Floats used = axes[1].used[row % Taps];
      Floats weight = axes[1].weights[row % Taps];
      if constexpr (Axes == 3) {
        offsets += axes[2].offsets[row / Taps];
        used &= axes[2].used[row / Taps];
        weight *= axes[2].weights[row / Taps];
      }
      KERNLET_UNROLL
      for (int x = 0; x < Taps; ++x, ++tap) {
        store(tap->offsets, offsets + axes[0].offsets[x]);
        tap->used = used & axes[0].used[x];
        tap->weight = weight * axes[0].weights[x];
        any |= tap->used;
        all &= tap->used;
      }
    }
    vector.any_inside = xsimd::any(xsimd::isnan(any));
    vector.all_inside = xsimd::all(xsimd::isnan(all));
  }
}

/// Asks for the pixels that later points will need and, if `has_next`, for those of the next channel.
template <class Pixel>
void fetch_pixels(const SampleBlock& block, const Pixel* plane, bool has_next, const Points& points,
                  const Footprints& found) {
  constexpr ptrdiff_t kLine = kCacheLine / sizeof(Pixel);
  const int taps = found.taps_per_point;
  LaterPixels(block, points.vectors(), [&](int v) { return found.taps[v * taps].offsets[0]; }).fetch_from(plane, 1, 0);
  if (!has_next || block.drift != 0) return;
  const Pixel* const next = plane + block.input_plane;
  if (block.input_plane <= kLine * block.points) {
    for (ptrdiff_t pixel = 0; pixel < block.input_plane; pixel += kLine) prefetch(next, pixel);
  } else {
    for (int v = 1; v <= points.vectors(); ++v) prefetch(next, found.taps[v * taps - 1].offsets[0]);
  }
}

/// For bilinear points whose four pixels are all inside the image, so that one offset finds them.
KERNLET_INLINE void add_to_corners(double* plane, ptrdiff_t width, const Tap* taps, Floats grad) {
  float shares[4][kLanes];
  KERNLET_UNROLL
  for (int corner = 0; corner < 4; ++corner) store(shares[corner], grad * taps[corner].weight);
  for (int lane = 0; lane < kLanes; ++lane) {
    double* const pixel = plane + taps->offsets[lane];
    pixel[0] += shares[0][lane];
    pixel[width] += shares[2][lane];
    pixel[1] += shares[1][lane];
    pixel[width + 1] += shares[3][lane];
  }
}

[[gnu::noinline]] void scatter(const SampleGradientBlock& block, const Points& points, const Footprints& found) {
  const int taps = found.taps_per_point;
  const Floats lanes = xsimd::to_float(lane_numbers());
  for (ptrdiff_t channel = 0; channel < block.forward.channels; ++channel) {
    const float* const grads = block.grad_output + channel * block.forward.output_plane;
    double* const plane = block.grad_input + channel * block.forward.input_plane;
    fetch_pixels(block.forward, plane, channel + 1 < block.forward.channels, points, found);
    for (int v = 0, count = points.vectors(); v < count; ++v) {
      if (!found.vectors[v].any_inside) continue;
      const Floats grad = load(grads + points.start(v));
      if (taps == 4 && found.vectors[v].all_inside && points.start(v) == v * kLanes) {
        add_to_corners(plane, block.forward.sizes[0], found.taps + 4 * v, grad);
        continue;
      }
      // Lanes that overlap the vector before have been counted.
      const Floats fresh = ones_where(lanes >= Floats(static_cast<float>(v * kLanes - points.start(v))));
      for (const Tap *tap = found.taps + v * taps, *const end = tap + taps; tap != end; ++tap) {
        float shares[kLanes];
        store(shares, (grad * tap->weight) & tap->used & fresh);
        KERNLET_UNROLL
        for (int lane = 0; lane < kLanes; ++lane) plane[tap->offsets[lane]] += shares[lane];
      }
    }
  }
}

using Slopes = Floats[Points::kMostVectors][3];

/// Takes differences of pixels first, as PyTorch does: they are exact where the image is smooth.
[[gnu::noinline]] void bilinear_slopes(const SampleGradientBlock& block, const Points& points, const Footprints& found,
                                       Slopes& slopes) {
  for (ptrdiff_t channel = 0; channel < block.forward.channels; ++channel) {
    const float* const grads = block.grad_output + channel * block.forward.output_plane;
    const float* const plane = block.forward.input + channel * block.forward.input_plane;
    fetch_pixels(block.forward, plane, channel + 1 < block.forward.channels, points, found);
    for (int v = 0, count = points.vectors(); v < count; ++v) {
      const Vector& vector = found.vectors[v];
      const Tap* const taps = found.taps + 4 * v;
      FloatsPair rows[2] = {{Floats(0.0F), Floats(0.0F)}, {Floats(0.0F), Floats(0.0F)}};
      if (vector.all_inside) {
        rows[0] = load_pairs(plane, taps[0].offsets);
        rows[1] = load_pairs(plane, taps[2].offsets);
      } else if (vector.any_inside) {
        const auto pixels = [&](int tap) { return gather(plane, taps[tap].offsets) & taps[tap].used; };
        rows[0] = {pixels(0), pixels(1)};
        rows[1] = {pixels(2), pixels(3)};
      }
      const auto [top, bottom] = rows;
      const auto blend = [](Floats a, Floats b, Floats t) { return multiply_add(b, t, a * (Floats(1.0F) - t)); };
      const Floats grad = load(grads + points.start(v));
      const Floats across = blend(top.second - top.first, bottom.second - bottom.first, vector.fractions[1]);
      const Floats down = blend(bottom.first - top.first, bottom.second - top.second, vector.fractions[0]);
      slopes[v][0] = multiply_add(across, grad, slopes[v][0]);
      slopes[v][1] = multiply_add(down, grad, slopes[v][1]);
    }
  }
}

/// For bicubic and for volumes: sums each tap over the channels, then weighs it by its weight's derivatives.
[[gnu::noinline]] void tap_slopes(const SampleGradientBlock& block, const Points& points, Footprints& found,
                                  Slopes& slopes) {
  const int taps = found.taps_per_point;
  const int axes = block.forward.axes;
  const int vectors = points.vectors();
  // The weights have served; their places take the sums.
  for (int i = 0; i < vectors * taps; ++i) found.taps[i].weight = Floats(0.0F);
  for (ptrdiff_t channel = 0; channel < block.forward.channels; ++channel) {
    const float* const grads = block.grad_output + channel * block.forward.output_plane;
    const float* const plane = block.forward.input + channel * block.forward.input_plane;
    fetch_pixels(block.forward, plane, channel + 1 < block.forward.channels, points, found);
    for (int v = 0; v < vectors; ++v) {
      const Floats grad = load(grads + points.start(v));
      for (Tap *tap = found.taps + v * taps, *const end = tap + taps; tap != end; ++tap) {
        tap->weight = multiply_add(gather(plane, tap->offsets) & tap->used, grad, tap->weight);
      }
    }
  }

  for (int v = 0; v < vectors; ++v) {
    const Tap* tap = found.taps + v * taps;
    const Floats* const fractions = found.vectors[v].fractions;
    if (axes == 3) {
      KERNLET_UNROLL
      for (int corner = 0; corner < 8; ++corner, ++tap) {
        KERNLET_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
          Floats term = tap->weight & tap->used;
          KERNLET_UNROLL
          for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
            term *= (corner >> other & 1) != 0 ? fractions[other] : Floats(1.0F) - fractions[other];
          }
          slopes[v][axis] += (corner >> axis & 1) != 0 ? term : -term;
        }
      }
      continue;
    }
    Floats weights[2][4];
    Floats derivatives[2][4];
    for (int axis = 0; axis < 2; ++axis) {
      cubic_weights(fractions[axis], weights[axis]);
      sample::cubic_slopes(fractions[axis], derivatives[axis]);
    }
    KERNLET_UNROLL
    for (int y = 0; y < 4; ++y) {
      Floats across(0.0F);
      Floats value(0.0F);
      KERNLET_UNROLL
      for (int x = 0; x < 4; ++x, ++tap) {
        across = multiply_add(tap->weight, derivatives[0][x], across);
        value = multiply_add(tap->weight, weights[0][x], value);
      }
      slopes[v][0] = multiply_add(across, weights[1][y], slopes[v][0]);
      slopes[v][1] = multiply_add(value, derivatives[1][y], slopes[v][1]);
    }
  }
}

void grid_gradient(const SampleGradientBlock& block, const Points& points, Footprints& found) {
  Slopes slopes;
  __builtin_memset(static_cast<void*>(slopes), 0, static_cast<std::size_t>(points.vectors()) * sizeof(slopes[0]));
  if (found.taps_per_point == 4) {
    bilinear_slopes(block, points, found, slopes);
  } else {
    tap_slopes(block, points, found, slopes);
  }
  const int axes = block.forward.axes;
  for (int v = 0, count = points.vectors(); v < count; ++v) {
    float* const target = block.grad_grid + points.start(v) * axes;
    const auto along = [&](int axis) { return slopes[v][axis] * found.vectors[v].speeds[axis]; };
    if (axes == 2) {
      store(target, xsimd::zip_lo(along(0), along(1)));
      store(target + kLanes, xsimd::zip_hi(along(0), along(1)));
      continue;
    }
    for (int axis = 0; axis < 3; ++axis) {
      float lanes[kLanes];
      store(lanes, along(axis));
      KERNLET_UNROLL
      for (int lane = 0; lane < kLanes; ++lane) target[3 * lane + axis] = lanes[lane];
    }
  }
}

}  // namespace

bool sample_gradient(const SampleGradientBlock& block) {
  const SampleBlock& forward = block.forward;
  Points points(forward);
  // The slope jumps at each pixel, so the side that a point falls on matters as it does for nearest.
  if (!points.locate(forward, Rounding::kExact)) return false;
  Footprints found;
  if (forward.axes == 3) {
    (block.taps == 1 ? find_footprints<1, 3> : find_footprints<2, 3>)(forward, points, found);
  } else if (block.taps == 4) {
    find_footprints<4, 2>(forward, points, found);
  } else {
    (block.taps == 1 ? find_footprints<1, 2> : find_footprints<2, 2>)(forward, points, found);
  }
  if (block.grad_input != nullptr) scatter(block, points, found);
  if (block.grad_grid != nullptr) grid_gradient(block, points, found);
  return true;
}

}  // namespace kernlet::kernels::KERNLET_TARGET
