#include "kernels/convolution.h"

#include "kernels/convolution_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

void copy(const BoxCopy& job) {
  const BoxCopy box = job;
  if (box.source_steps.column == 1 && box.target_steps.column == 1 && box.columns >= kLanes) {
    for_each_row(box, [&](ptrdiff_t from, float* target) {
      for_each_vector(box.columns, [&](ptrdiff_t i) {
        prefetch(box.source + from + i, box.next_source);
        prefetch(target + i, box.next_target);
        store(target + i, load(box.source + from + i));
      });
    });
    return;
  }
  if (box.source_steps.column == 2 && box.target_steps.column == 1 && box.columns >= kLanes) {
    for_each_row(box, [&](ptrdiff_t from, float* target) {
      for_each_vector(box.columns, [&](ptrdiff_t i) {
        prefetch(box.source + from + 2 * i, box.next_source);
        store(target + i, load_evens(box.source + from + 2 * i));
      });
    });
    return;
  }
  for_each_row(box, [&](ptrdiff_t from, float* target) {
    const float* source = box.source + from;
    const auto copy_one = [&](ptrdiff_t i) {
      target[i * box.target_steps.column] = source[i * box.source_steps.column];
    };
    ptrdiff_t i = 0;
    for (; i + 4 <= box.columns; i += 4) {
      KERNLET_UNROLL
      for (int more = 0; more < 4; ++more) copy_one(i + more);
    }
    for (; i < box.columns; ++i) copy_one(i);
  });
}

void interleave(const BoxCopy& job, const float* odd) {
  const BoxCopy box = job;
  const ptrdiff_t pairs = box.columns / 2;
  const ptrdiff_t vectorised = pairs >= kLanes ? pairs : 0;
  for_each_row(box, [&](ptrdiff_t from, float* target) {
    for_each_vector(vectorised, [&](ptrdiff_t i) {
      const Floats first = load(box.source + from + i);
      const Floats second = load(odd + from + i);
      prefetch(target + 2 * i, box.next_target);
      store(target + 2 * i, xsimd::zip_lo(first, second));
      store(target + 2 * i + kLanes, xsimd::zip_hi(first, second));
    });
    for (ptrdiff_t i = 2 * vectorised; i < box.columns; ++i) {
      const float* const phase = i % 2 == 0 ? box.source : odd;
      target[i] = phase[from + i / 2];
    }
  });
}

bool pack(const WeightPacking& packing) {
  const WeightPacking job = packing;
  ptrdiff_t per_channel = 0;
  for (ptrdiff_t b = 0; b < job.block_count; ++b) per_channel += job.block_sizes[b];
  // Channel by channel, as the source lies: its channels are often a power of two apart, and would evict each other.
  for (ptrdiff_t channel = 0; channel < job.channels; ++channel) {
    const float* const source = job.source + channel * job.channel_step;
    for (ptrdiff_t i = 0; i < per_channel; i += 16) prefetch(source, 2 * job.channel_step + i);
    for (ptrdiff_t b = 0, first = 0; b < job.block_count; first += job.block_sizes[b++]) {
      const ptrdiff_t count = job.block_sizes[b];
      float* const target = job.target + first * job.channels + channel * count;
      const std::int32_t* const sources = job.sources + first;
      ptrdiff_t i = 0;
      for (; i + kLanes <= count; i += kLanes) store(target + i, gather(source, sources + i));
      for (; i < count; ++i) target[i] = source[sources[i]];
    }
  }

  const ptrdiff_t total = per_channel * job.channels;
  Mask finite(true);
  for (ptrdiff_t i = 0; i < total; i += kLanes) {
    const Floats weights = i + kLanes <= total ? load(job.target + i) : load_first(job.target + i, total - i);
    finite = finite & (xsimd::abs(weights) < Floats(__builtin_inff()));
  }
  return xsimd::all(finite);
}

}  // namespace

extern const ConvolutionKernels kConvolution{
    .multiply = multiply,
    .multiply_into = multiply_into,
    .copy = copy,
    .interleave = interleave,
    .pack = pack,
};

}  // namespace kernlet::kernels::KERNLET_TARGET
