#pragma once

#include <memory>
#include <mutex>

#include "ops/conv/plan.h"
#include "runtime/buffer.h"

namespace kernlet::conv {

/// The weights between one chunk of output channels and the slice of input channels from `first_channel` on.
struct WeightSlice {
  std::int64_t group;
  std::int64_t chunk;
  std::int64_t first_channel;

  bool operator==(const WeightSlice&) const = default;
};

/// One thread's room for a weight that is packed as it is used, each chunk's slices in order.
class FreshWeights {
 public:
  /// A null `weight` takes no room. `in_bands` says that a chunk may be needed several times running.
  FreshWeights(const Plan& plan, const float* weight, bool in_bands);

  /// Null if a weight is not finite. Slices share one place, which stays in the cache, unless the chunk `comes_again`.
  const float* pack(const WeightSlice& slice, bool comes_again);

 private:
  const Plan& plan_;
  const float* weight_;
  std::int64_t room_channels_;
  runtime::Buffer<float> values_;
  WeightSlice first_slice_{-1, 0, 0};
  bool keeps_chunk_ = false;
  bool has_chunk_ = false;
};

/// Every slice of a weight, packed.
class PackedWeight {
 public:
  PackedWeight(const Plan& plan, const float* weight);

  bool is_finite() const { return is_finite_; }
  /// The packing seldom depends on the input's size: only where that leaves taps unused, or rows are very short.
  bool suits(const Plan& plan) const {
    return plan.slice_channels == slice_channels_ && plan.whole_chunk.order == whole_order_ &&
           plan.last_chunk.order == last_order_;
  }
  float* at(const Plan& plan, const WeightSlice& slice) const {
    const std::int64_t channel = slice.group * plan.conv.out_channels + slice.chunk * kChunkChannels;
    return values_.data() +
           (channel * plan.conv.in_channels + slice.first_channel * plan.channels_of(slice.chunk)) * plan.taps();
  }

 private:
  runtime::Buffer<float> values_;
  std::int64_t slice_channels_;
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
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
  // std::mutex would bring system_error and printf into the download, 7 kB in all.
  struct NoMutex {
    void lock() {}
    void unlock() {}
  };
  NoMutex mutex_;
#else
  std::mutex mutex_;
#endif
  std::shared_ptr<const conv::PackedWeight> packed_;
};

}  // namespace kernlet::detail
