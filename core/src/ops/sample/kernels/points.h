#pragma once

#include "ops/sample/kernels/kernels.h"
#include "simd/intrinsics.h"

// From a block's grid to pixel coordinates: SampleAxis, a vector at a time.
namespace kernlet::kernels::KERNLET_TARGET {

/// distance - turns * period, without rounding the product.
Floats exact_rest(Floats distance, Floats turns, Floats period);

/// One axis's padding.
struct Padder {
  KERNLET_INLINE Padder(const SampleBlock& block, int axis)
      : mode(block.padding),
        last(static_cast<float>(block.sizes[axis] - 1)),
        low(block.align_corners ? 0.0F : -0.5F),
        period(static_cast<float>(2 * (block.sizes[axis] - (block.align_corners ? 1 : 0)))) {}

  KERNLET_INLINE Floats operator()(Floats pixel) const {
    if (mode == SamplePadding::kZeros) return pixel;
    if (mode == SamplePadding::kReflection) {
      const Floats distance = xsimd::abs(pixel - low);
      const Floats turns = xsimd::floor(distance / period);
      // xsimd's fnma is not fused on NEON.
      Floats rest = multiply_add(turns, -period, distance);
      // Up to there the product is a whole number that a float holds.
      if (!kFusesMultiplyAdd && xsimd::any(distance > constant<0x1p23F>())) [[unlikely]] {
        rest = exact_rest(distance, turns, period);
      }
      pixel = keep_min(rest, period - rest) + low;
    }
    return clamp(pixel, Floats(0.0F), last);
  }

  SamplePadding mode;
  Floats last;
  Floats low;
  Floats period;
};

/// A pixel is (coordinate + 1) * scale + shift.
KERNLET_INLINE float scale_of(const SampleBlock& block, int axis) {
  return static_cast<float>(block.sizes[axis] - (block.align_corners ? 1 : 0)) / 2;
}
KERNLET_INLINE float shift_of(const SampleBlock& block) { return block.align_corners ? 0.0F : -0.5F; }

/// How closely a target with no fused multiply-add must follow PyTorch, which uses one to find a pixel.
enum class Rounding : std::uint8_t { kLoose, kSameNearest, kExact };

/// A block's points in pixels, a vector for each `kLanes` of them. The last vector may overlap the one before it.
class Points {
 public:
  static constexpr int kMostVectors = kMostSamplePoints / kLanes;

  /// Fetches the grid, which every use of the points starts by reading.
  KERNLET_INLINE explicit Points(const SampleBlock& block)
      : vectors_((block.points + kLanes - 1) / kLanes), last_start_(block.points - kLanes) {
    fetch_all(block.grid, block.grid_ahead);
  }

  bool locate(const SampleBlock& block, Rounding rounding);
  void pad(const SampleBlock& block);
  /// For an image. Where `needs_exact(x, y)`, the multiply-add is done again without rounding the product.
  template <class NeedsExact>
  KERNLET_INLINE void locate_in_image(const SampleBlock& block, const NeedsExact& needs_exact) {
    const Floats scales[] = {Floats(scale_of(block, 0)), Floats(scale_of(block, 1))};
    const Floats shift(shift_of(block));
    const Floats one = constant<1.0F>();
    const float* const grid = block.grid;
    ptrdiff_t vector = 0;
    for_each_vector(block.points, [&](ptrdiff_t point) __attribute__((always_inline)) {
      const auto [across, down] = deinterleave(load(grid + 2 * point), load(grid + 2 * point + kLanes));
      Floats x = multiply_add(across + one, scales[0], shift);
      Floats y = multiply_add(down + one, scales[1], shift);
      if (needs_exact(x, y)) [[unlikely]] {
        x = exact_multiply_add(across + one, scales[0], shift);
        y = exact_multiply_add(down + one, scales[1], shift);
      }
      pixels_[0][vector] = x;
      pixels_[1][vector++] = y;
    });
  }

  KERNLET_INLINE int vectors() const { return vectors_; }
  KERNLET_INLINE ptrdiff_t start(int vector) const { return lesser(vector * kLanes, last_start_); }
  KERNLET_INLINE Floats along(int axis, int vector) const { return pixels_[axis][vector]; }

 private:
  int vectors_;
  int last_start_;
  Floats pixels_[3][kMostVectors];
};

/// The vectors of an image that meet nothing but zeros of padding, as in the corners of a rotation.
class OutsideVectors {
 public:
  /// Lists `vector` if it is one. `halo` is how far a point's taps are from it.
  KERNLET_INLINE bool take(const SampleBlock& block, const Points& points, int vector, float halo) {
    if (block.axes != 2 || block.padding != SamplePadding::kZeros) return false;
    const Floats x = points.along(0, vector);
    const Floats y = points.along(1, vector);
    const auto is_beyond = [&](Floats pixel, int axis) {
      return (pixel < Floats(-halo)) | (pixel > Floats(static_cast<float>(block.sizes[axis] - 1) + halo));
    };
    // An infinite point gives NaN.
    const Mask is_finite = xsimd::abs(x) + xsimd::abs(y) < constant<__builtin_inff()>();
    if (!xsimd::all((is_beyond(x, 0) | is_beyond(y, 1)) & is_finite)) return false;
    starts_[count_++] = static_cast<std::int32_t>(points.start(vector));
    return true;
  }

  void write_zeros(const SampleBlock& block) const;

 private:
  int count_ = 0;
  std::int32_t starts_[Points::kMostVectors];
};

/// cubic_weights, a vector at a time. PyTorch's vectorised kernel fuses only the inner two.
KERNLET_INLINE void cubic_weights(Floats t, Floats* weights) {
  constexpr float kA = -0.75F;
  const auto inner = [](Floats x) {
    return multiply_add(multiply_add(constant<kA + 2>(), x, constant<-(kA + 3)>()) * x, x, constant<1.0F>());
  };
  const auto outer = [](Floats x) {
    return ((constant<kA>() * x - constant<5 * kA>()) * x + constant<8 * kA>()) * x - constant<4 * kA>();
  };
  weights[0] = outer(t + constant<1.0F>());
  weights[1] = inner(t);
  weights[2] = inner(constant<1.0F>() - t);
  weights[3] = outer(constant<2.0F>() - t);
}

/// A grid that crosses the input's rows meets new cache lines in an order that no hardware prefetcher follows.
/// These are pixels that later rows of the grid will need, one for every eight points.
class LaterPixels {
 public:
  /// `offset_of(vector)` is any of the vector's offsets.
  template <class OffsetOf>
  KERNLET_INLINE LaterPixels(const SampleBlock& block, int vectors, const OffsetOf& offset_of) {
    if (block.drift == 0) return;
    const auto last = static_cast<std::uint32_t>(block.input_plane - 1);
    const auto drift = static_cast<std::uint32_t>(block.drift);
    int count = 0;
    KERNLET_SCALAR
    for (int v = 0; v < vectors; v += 8 / kLanes) offsets_[count++] = lesser(offset_of(v) + drift, last);
    count_ = count;
  }

  /// Does little else, so that many cache lines are on their way at a time.
  template <class Pixel>
  void fetch_from(const Pixel* plane, ptrdiff_t planes, ptrdiff_t plane_step) const;

 private:
  int count_ = 0;
  std::uint32_t offsets_[kMostSamplePoints / 8];
};

/// A true prefetch does not hold up later instructions, and does better among the loads than in a burst before them.
#ifdef KERNLET_TARGET_SIMD128
inline constexpr bool kPrefetchesAmongLoads = false;
#else
inline constexpr bool kPrefetchesAmongLoads = true;
#endif

/// Channels sampled bilinearly together share the loads of offsets and weights; more would thrash the cache.
inline constexpr ptrdiff_t kChannelsAtOnce = 4;

}  // namespace kernlet::kernels::KERNLET_TARGET
