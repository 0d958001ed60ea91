#pragma once

#include <memory>
#include <mutex>

#include "ops/conv/plan.h"
#include "runtime/buffer.h"

namespace kernlet::conv {

/// Packs one chunk of one group in the order its blocks read it. Returns whether every weight is finite.
bool pack_chunk(const Plan& plan, const float* weight, std::int64_t group, std::int64_t chunk, float* target);

/// Every chunk of a weight, packed.
class PackedWeight {
 public:
  PackedWeight(const Plan& plan, const float* weight);

  bool is_finite() const { return is_finite_; }
  /// The packing depends on the input's size only where that leaves taps unused.
  bool suits(const Plan& plan) const {
    return plan.whole_chunk.order == whole_order_ && plan.last_chunk.order == last_order_;
  }
  float* chunk(const Plan& plan, std::int64_t group, std::int64_t index) const {
    return values_.data() + (group * plan.conv.out_channels + index * kChunkChannels) * plan.weights_per_channel();
  }

 private:
  runtime::Buffer<float> values_;
  PackingOrder whole_order_;
  PackingOrder last_order_;
  bool is_finite_ = true;
};

}  // namespace kernlet::conv

namespace kernlet::detail {

/// The latest packing of one unchanging weight, for any number of threads.
class PackedWeightCache {
 public:
  std::shared_ptr<const conv::PackedWeight> get(const conv::Plan& plan, const float* weight);

 private:
  std::mutex mutex_;
  std::shared_ptr<const conv::PackedWeight> packed_;
};

}  // namespace kernlet::detail
