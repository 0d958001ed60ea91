#include "ops/conv/packed_weight.h"

#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet::conv {
namespace {

/// In floats, for each thread.
constexpr std::int64_t kLargestKeptChunk = 256 << 10;

/// Packs a slice in the order its blocks read it. Returns whether every weight is finite.
bool pack_slice(const Plan& plan, const float* weight, const WeightSlice& slice, float* target) {
  const Convolution& conv = plan.conv;
  const auto& [blocks, order, taps] = plan.layout_of(slice.chunk);
  return runtime::kernel_table().convolution->pack({
      .source = weight + slice.group * conv.weight_group_step() +
                slice.chunk * kChunkChannels * conv.weight_out_step() + slice.first_channel * conv.weight_in_step(),
      .target = target,
      .channels = geometry::offset(plan.slice_size(slice.first_channel)),
      .channel_step = geometry::offset(conv.weight_in_step()),
      .sources = order.sources.data(),
      .block_sizes = order.block_sizes.data(),
      .block_count = std::ssize(order.block_sizes),
      .taps = taps.data(),
      .tap_count = std::ssize(taps),
      .outputs = geometry::offset(plan.channels_of(slice.chunk)),
      .output_step = geometry::offset(conv.weight_out_step()),
  });
}

}  // namespace

FreshWeights::FreshWeights(const Plan& plan, const float* weight, bool in_bands)
    : plan_(plan),
      weight_(weight),
      room_channels_(in_bands && plan.chunk_weights(plan.conv.in_channels) <= kLargestKeptChunk ? plan.conv.in_channels
                                                                                                : plan.slice_channels),
      values_(weight != nullptr ? plan.chunk_weights(room_channels_) : 0) {}

const float* FreshWeights::pack(const WeightSlice& slice, bool comes_again) {
  if (slice.first_channel == 0) {
    const std::int64_t channels = plan_.conv.in_channels;
    has_chunk_ = keeps_chunk_ && slice == first_slice_;
    keeps_chunk_ = has_chunk_ || plan_.slice_channels == channels || (comes_again && room_channels_ == channels);
    first_slice_ = slice;
  }
  float* const place = values_.data() + (keeps_chunk_ ? plan_.chunk_weights(slice.first_channel) : 0);
  return has_chunk_ || pack_slice(plan_, weight_, slice, place) ? place : nullptr;
}

PackedWeight::PackedWeight(const Plan& plan, const float* weight)
    : values_(plan.conv.groups * plan.conv.out_channels * plan.conv.in_channels * plan.taps()),
      slice_channels_(plan.slice_channels),
      whole_order_(plan.whole_chunk.order),
      last_order_(plan.last_chunk.order) {
  const std::int64_t chunks = plan.chunks();
  std::atomic<bool> finite = true;
  const auto pack_chunks = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      for (std::int64_t first = 0; first < plan.conv.in_channels; first += plan.slice_channels) {
        const WeightSlice slice{i / chunks, i % chunks, first};
        if (!pack_slice(plan, weight, slice, at(plan, slice))) finite = false;
      }
    }
  };
  const auto chunk_weights = static_cast<double>(plan.chunk_weights(plan.conv.in_channels));
  runtime::parallel_for(plan.conv.groups * chunks, chunk_weights / 2, pack_chunks);
  is_finite_ = finite;
}

}  // namespace kernlet::conv

namespace kernlet::detail {

std::shared_ptr<const conv::PackedWeight> PackedWeightCache::get(const conv::Plan& plan, const float* weight) {
  const std::scoped_lock lock(mutex_);
  if (packed_ == nullptr || !packed_->suits(plan)) packed_ = std::make_shared<conv::PackedWeight>(plan, weight);
  return packed_;
}

}  // namespace kernlet::detail
