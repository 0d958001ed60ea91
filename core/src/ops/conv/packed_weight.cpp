#include "ops/conv/packed_weight.h"

#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet::conv {

bool pack_chunk(const Plan& plan, const float* weight, std::int64_t group, std::int64_t chunk, float* target) {
  const Convolution& conv = plan.conv;
  const PackingOrder& order = plan.layout_of(chunk).order;
  return runtime::kernel_table().convolution->pack({
      .source = weight + group * conv.weight_group_step() + chunk * kChunkChannels * conv.weight_out_step(),
      .target = target,
      .channels = geometry::offset(conv.in_channels),
      .channel_step = geometry::offset(conv.weight_in_step()),
      .sources = order.sources.data(),
      .block_sizes = order.block_sizes.data(),
      .block_count = std::ssize(order.block_sizes),
  });
}

PackedWeight::PackedWeight(const Plan& plan, const float* weight)
    : values_(plan.conv.groups * plan.conv.out_channels * plan.weights_per_channel()),
      whole_order_(plan.whole_chunk.order),
      last_order_(plan.last_chunk.order) {
  const std::int64_t chunks = plan.chunks();
  std::atomic<bool> finite = true;
  runtime::parallel_for(plan.conv.groups * chunks, static_cast<double>(plan.weights_per_channel()) * 2,
                        [&](std::int64_t begin, std::int64_t end) {
                          for (std::int64_t i = begin; i < end; ++i) {
                            float* const target = chunk(plan, i / chunks, i % chunks);
                            if (!pack_chunk(plan, weight, i / chunks, i % chunks, target)) finite = false;
                          }
                        });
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
