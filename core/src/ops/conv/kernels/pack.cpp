#include "ops/conv/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

// Each returns the sum of its weights times zero, which is NaN unless all are finite.

KERNLET_INLINE Floats gather_channel(const WeightPacking& job, const float* source, ptrdiff_t channel) {
  Floats zeros(0.0F);
  float zero = 0;
  for (ptrdiff_t b = 0, first = 0; b < job.mr_panel_count; first += job.mr_panel_sizes[b++]) {
    const ptrdiff_t count = job.mr_panel_sizes[b];
    float* const target = job.target + first * job.channels + channel * count;
    const std::int32_t* const sources = job.sources + first;
    ptrdiff_t i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      const Floats weights = gather(source, sources + i);
      store(target + i, weights);
      zeros += weights * 0.0F;
    }
    for (; i < count; ++i) {
      target[i] = source[sources[i]];
      zero += target[i] * 0.0F;
    }
  }
  return zeros + zero;
}

/// Four taps of four output channels are a square in the source, and a quad of each of four MR panels when transposed.
KERNLET_INLINE Floats transpose_channel(const WeightPacking& job, const float* source, ptrdiff_t channel) {
  Floats zeros(0.0F);
  for_each_vector<4>(job.tap_count, [&](ptrdiff_t tap) {
    float* targets[4];
    ptrdiff_t next_mr_panel[4];
    KERNLET_UNROLL
    for (int i = 0; i < 4; ++i) {
      const TapPlace& place = job.taps[tap + i];
      targets[i] = job.target + place.mr_panel_start * job.channels + channel * place.mr_panel_size + place.within;
      next_mr_panel[i] = place.mr_panel_size * job.channels;
    }
    for (ptrdiff_t mr_panel = 0; mr_panel * kMR < job.outputs; mr_panel += kLanes / 4) {
      Floats square[4];
      KERNLET_UNROLL
      for (int row = 0; row < 4; ++row) {
        const float* const quad = source + (mr_panel * kMR + row) * job.output_step + tap;
        square[row] = load_quads(quad, quad + (kLanes - 4) * job.output_step);
      }
      zeros += (square[0] * 0.0F + square[1] * 0.0F) + (square[2] * 0.0F + square[3] * 0.0F);
      transpose_quads(square);
      KERNLET_UNROLL
      for (int i = 0; i < kLanes; ++i)
        store_quad(targets[i % 4] + (mr_panel + i / 4) * next_mr_panel[i % 4], square[i % 4], i / 4);
    }
  });
  return zeros;
}

}  // namespace

bool pack(const WeightPacking& packing) {
  const WeightPacking job = packing;
  ptrdiff_t per_channel = 0;
  for (ptrdiff_t b = 0; b < job.mr_panel_count; ++b) per_channel += job.mr_panel_sizes[b];
  // A channel's weights are one stretch of memory where the outputs' kernels lie side by side.
  for (ptrdiff_t channel = 0; job.tap_count == job.output_step && channel < job.channels; ++channel)
    fetch_all(job.source + channel * job.channel_step, per_channel);
  Floats zeros(0.0F);
  // Channel by channel, as the source lies: its channels are often a power of two apart, and would evict each other.
  for (ptrdiff_t channel = 0; channel < job.channels; ++channel) {
    const float* const source = job.source + channel * job.channel_step;
    for (ptrdiff_t i = 0; i < per_channel; i += kLineFloats) prefetch(source, 2 * job.channel_step + i);
    zeros += job.tap_count > 0 ? transpose_channel(job, source, channel) : gather_channel(job, source, channel);
  }
  return !has_nan(zeros);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
