#include "ops/conv/kernels/depthwise.h"

#include "simd/wide.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr int kRows = DepthwiseKernels::kTileRows;
constexpr ptrdiff_t kPitch = DepthwiseKernels::kPitch;

template <int Count, class Vector>
KERNLET_INLINE void add_taps(const float* cells, const float* weights, const std::int32_t* places,
                             typename Vector::register_type* accumulators) {
  Vector held[Count];
  KERNLET_UNROLL
  for (int tap = 0; tap < Count; ++tap) held[tap] = in_order(Vector(weights[places[tap]]));
  KERNLET_UNROLL
  for (int y = 0; y < kRows + Count - 1; ++y) {
    const Vector input = in_register(in_order(Vector::load_unaligned(cells + y * kPitch)));
    KERNLET_UNROLL
    for (int tap = 0; tap < Count; ++tap) {
      if (y >= tap && y - tap < kRows)
        accumulators[y - tap] = in_order(multiply_add(input, held[tap], Vector(accumulators[y - tap])));
    }
  }
}

/// One plane's tiles, a row of them after another.
template <class Vector>
[[gnu::noinline]] void multiply_plane(const DepthwiseKernels::Block& block, const float* packed, const float* weights,
                                      float bias, float* output, const float* end) {
  constexpr ptrdiff_t kWidth = Vector::size;
  const ptrdiff_t columns = block.columns;
  const ptrdiff_t pitch = block.pitch;
  const ptrdiff_t last = columns > kWidth ? columns - kWidth : 0;
  for (ptrdiff_t rows = block.rows; rows > 0; rows -= kRows, packed += kRows * kPitch, output += kRows * pitch) {
    for (ptrdiff_t next = 0; next < columns; next += kWidth) {
      const ptrdiff_t x = lesser(next, last);
      typename Vector::register_type accumulators[kRows];
      KERNLET_UNROLL
      for (auto& accumulator : accumulators) accumulator = Vector(bias);
      for (const auto *taps = block.taps, *const taps_end = taps + block.tap_groups; taps != taps_end; ++taps) {
        const float* const cells = packed + x + taps->offset;
        if (taps->count == 3) {
          add_taps<3, Vector>(cells, weights, taps->weights, accumulators);
        } else if (taps->count == 2) {
          add_taps<2, Vector>(cells, weights, taps->weights, accumulators);
        } else {
          add_taps<1, Vector>(cells, weights, taps->weights, accumulators);
        }
      }
      const Vector low(block.bounds.low), high(block.bounds.high);
      // A vector that is wider than a row runs on into cells that are written later, unless it would leave the block.
      float tile[kRows][kWidth];
      const bool fits = rows >= kRows && end - output >= (kRows - 1) * pitch + x + kWidth;
      float* const target = fits ? output + x : tile[0];
      const ptrdiff_t step = fits ? pitch : kWidth;
      KERNLET_UNROLL
      for (int y = 0; y < kRows; ++y)
        keep_min(keep_max(Vector(accumulators[y]), low), high).store_unaligned(target + y * step);
      for (ptrdiff_t y = 0; !fits && y < lesser<ptrdiff_t>(rows, kRows); ++y) {
        if (columns >= kWidth) {
          Vector::load_unaligned(tile[y]).store_unaligned(output + y * pitch + x);
        } else {
          store_first(output + y * pitch, Vector::load_unaligned(tile[y]), columns);
        }
      }
    }
  }
}

void multiply(const DepthwiseKernels::Block& block) {
  const auto kernel = block.columns > kLanes ? multiply_plane<WideFloats> : multiply_plane<Floats>;
  for (ptrdiff_t channel = 0; channel < block.channels; ++channel) {
    float* const output = block.output + channel * block.plane;
    // Whole planes lie end to end.
    const ptrdiff_t planes = block.rows * block.columns == block.plane ? block.channels - 1 - channel : 0;
    kernel(block, block.packed + channel * block.packed_step, block.weights + channel * block.kernel,
           block.bias != nullptr ? block.bias[channel] : 0, output,
           output + planes * block.plane + (block.rows - 1) * block.pitch + block.columns);
  }
}

bool are_finite(const float* values, ptrdiff_t count) {
  // Any value times 0 is NaN unless it is finite.
  Floats zeros = load_first(values, count) * Floats(0.0F);
  if (count >= kLanes) for_each_vector(count, [&](ptrdiff_t i) { zeros |= load(values + i) * Floats(0.0F); });
  return !has_nan(zeros);
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(DepthwiseKernels, own::multiply, own::are_finite);
