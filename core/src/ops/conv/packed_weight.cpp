#include "ops/conv/packed_weight.h"

#include "base/parallel.h"
#include "simd/dispatch.h"

namespace kernlet::conv {
namespace {

/// In floats, for each thread.
constexpr std::int64_t kLargestKeptBlock = 2 * kL2Floats;
constexpr char kTag = 0;

std::int64_t start_of(const Convolution& conv, const WeightBlock& kc_block) {
  return kc_block.group * conv.weight_group_step() + kc_block.mc_block * kMC * conv.weight_out_step() +
         kc_block.first_channel * conv.weight_in_step();
}

/// Packs a KC block in the order its MR panels read it. Returns whether every weight is finite.
bool pack_kc_block(const Plan& plan, const float* weight, const WeightBlock& kc_block, float* target) {
  const Convolution& conv = plan.conv;
  const auto& [mr_panels, order, taps] = plan.layout_of(kc_block.mc_block);
  return dispatch<kernels::ConvKernels>().pack({
      .source = weight + start_of(conv, kc_block),
      .target = target,
      .channels = offset(plan.kc_block_size(kc_block.first_channel)),
      .channel_step = offset(conv.weight_in_step()),
      .sources = order.sources.data(),
      .mr_panel_sizes = order.mr_panel_sizes.data(),
      .mr_panel_count = std::ssize(order.mr_panel_sizes),
      .taps = taps.data(),
      .tap_count = std::ssize(taps),
      .outputs = offset(plan.channels_of(kc_block.mc_block)),
      .output_step = offset(conv.weight_out_step()),
  });
}

}  // namespace

FreshWeights::FreshWeights(const Plan& plan, const float* weight, bool in_bands)
    : plan_(plan),
      weight_(weight),
      room_channels_(in_bands && plan.mc_block_weights(plan.conv.in_channels) <= kLargestKeptBlock
                         ? plan.conv.in_channels
                         : plan.kc_channels),
      values_(weight != nullptr ? plan.mc_block_weights(room_channels_) : 0) {}

const float* FreshWeights::pack(const WeightBlock& kc_block, bool comes_again) {
  if (kc_block.first_channel == 0) {
    const std::int64_t channels = plan_.conv.in_channels;
    has_mc_block_ = keeps_mc_block_ && kc_block == first_kc_block_;
    keeps_mc_block_ = has_mc_block_ || plan_.kc_channels == channels || (comes_again && room_channels_ == channels);
    first_kc_block_ = kc_block;
  }
  float* const place = values_.data() + (keeps_mc_block_ ? plan_.mc_block_weights(kc_block.first_channel) : 0);
  return has_mc_block_ || pack_kc_block(plan_, weight_, kc_block, place) ? place : nullptr;
}

PackedWeight::PackedWeight(const Plan& plan, const float* weight)
    : Packed{&kTag},
      plan_(plan),
      values_(plan.conv.groups * plan.conv.out_channels * plan.conv.in_channels * plan.taps()) {
  const std::int64_t mc_blocks = plan.mc_blocks();
  std::atomic<bool> finite = true;
  const auto pack_mc_blocks = [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      for (std::int64_t first = 0; first < plan.conv.in_channels; first += plan.kc_channels) {
        const WeightBlock kc_block{i / mc_blocks, i % mc_blocks, first};
        if (!pack_kc_block(plan, weight, kc_block, at(plan, kc_block))) finite = false;
      }
    }
  };
  const auto mc_block_weights = static_cast<double>(plan.mc_block_weights(plan.conv.in_channels));
  parallel_for(plan.conv.groups * mc_blocks, mc_block_weights / 2, pack_mc_blocks);
  is_finite_ = finite;
  // Taps that meet no input are left out.
  if (is_finite_ && plan.taps() == plan.conv.kernel_plane()) unpack = unpack_all;
}

void PackedWeight::unpack_all(const Packed& self, std::byte* elements) {
  const auto& own = static_cast<const PackedWeight&>(self);
  const Plan& plan = own.plan_;
  for (std::int64_t i = 0; i < plan.conv.groups * plan.mc_blocks(); ++i) {
    for (std::int64_t first = 0; first < plan.conv.in_channels; first += plan.kc_channels) {
      const WeightBlock kc_block{i / plan.mc_blocks(), i % plan.mc_blocks(), first};
      const PackingOrder& order = plan.layout_of(kc_block.mc_block).order;
      float* const weight = reinterpret_cast<float*>(elements) + start_of(plan.conv, kc_block);
      const float* packed = own.at(plan, kc_block);
      const std::int32_t* places = order.sources.data();
      for (const std::int32_t size : order.mr_panel_sizes) {
        for (std::int64_t channel = 0; channel < plan.kc_block_size(first); ++channel) {
          float* const kernels = weight + channel * plan.conv.weight_in_step();
          for (std::int32_t k = 0; k < size; ++k) kernels[places[k]] = *packed++;
        }
        places += size;
      }
    }
  }
}

std::shared_ptr<const PackedWeight> PackedWeight::kept(const Plan& plan, const Tensor& weight) {
  Storage& storage = *Storage::of(weight);
  if (const auto packed = storage.packed(); packed != nullptr && packed->tag == &kTag) {
    auto own = std::static_pointer_cast<const PackedWeight>(packed);
    if (own->suits(plan)) return own;
  }
  storage.restore();
  auto fresh = std::make_shared<const PackedWeight>(plan, elements<float>(weight));
  storage.set_packed(fresh);
  storage.shed();
  return fresh;
}

}  // namespace kernlet::conv
