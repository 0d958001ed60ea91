#pragma once

#include <memory>

#include "base/buffer.h"
#include "ops/conv/plan.h"

namespace kernlet::conv {

/// The weights between one MC block of output channels and the KC block of input channels from `first_channel` on.
struct WeightBlock {
  std::int64_t group;
  std::int64_t mc_block;
  std::int64_t first_channel;

  bool operator==(const WeightBlock&) const = default;
};

/// One thread's room for a weight that is packed as it is used, each MC block's KC blocks in order.
class FreshWeights {
 public:
  /// A null `weight` takes no room. `in_bands` says that an MC block may be needed several times running.
  FreshWeights(const Plan& plan, const float* weight, bool in_bands);

  /// Null if a weight is not finite. KC blocks share one place, which stays in the cache, unless the MC block
  /// `comes_again`.
  const float* pack(const WeightBlock& kc_block, bool comes_again);

 private:
  const Plan& plan_;
  const float* weight_;
  std::int64_t room_channels_;
  Buffer<float> values_;
  WeightBlock first_kc_block_{-1, 0, 0};
  bool keeps_mc_block_ = false;
  bool has_mc_block_ = false;
};

/// Every KC block of a weight, packed.
class PackedWeight : public Storage::Packed {
 public:
  PackedWeight(const Plan& plan, const float* weight);

  /// The packing that a module's weight keeps, which is made anew if it does not suit the plan.
  static std::shared_ptr<const PackedWeight> kept(const Plan& plan, const Tensor& weight);

  bool is_finite() const { return is_finite_; }
  /// The packing seldom depends on the input's size: only where that leaves taps unused, or rows are very short.
  bool suits(const Plan& plan) const {
    return channels_of(plan) == channels_of(plan_) && plan.kc_channels == plan_.kc_channels &&
           plan.whole_mc_block.order == plan_.whole_mc_block.order &&
           plan.last_mc_block.order == plan_.last_mc_block.order;
  }
  float* at(const Plan& plan, const WeightBlock& kc_block) const {
    const std::int64_t channel = kc_block.group * plan.conv.out_channels + kc_block.mc_block * kMC;
    return values_.data() +
           (channel * plan.conv.in_channels + kc_block.first_channel * plan.channels_of(kc_block.mc_block)) *
               plan.taps();
  }

 private:
  /// One weight may serve convolutions of other groups or of the other direction.
  static std::array<std::int64_t, 4> channels_of(const Plan& plan) {
    return {plan.conv.groups, plan.conv.in_channels, plan.conv.out_channels, plan.conv.weight_in_step()};
  }

  static void unpack_all(const Packed& self, std::byte* elements);

  Plan plan_;
  Buffer<float> values_;
  bool is_finite_ = true;
};

}  // namespace kernlet::conv
