#pragma once

#include "ops/conv/convolution.h"

namespace kernlet::conv {

/// A forward convolution's weight in panels of output channels: [groups][panels][inputs and taps][width]. The last
/// panel of a group is filled up with zeros.
class WeightPanels : public Storage::Packed {
 public:
  WeightPanels(const Convolution& conv, const float* weight, std::int64_t width);

  /// Those that a module's weight keeps, or else new ones.
  static std::shared_ptr<const WeightPanels> of(const Convolution& conv, const Tensor& weight, std::int64_t width);

  float* panel(std::int64_t group, std::int64_t index) const {
    return values_.data() + (group * panels_ + index) * depth_ * width_;
  }

 private:
  /// Calls `visit(in the weight, in the panels)` with the first value of each output channel.
  void for_each_channel(Callback<std::int64_t, float*> visit) const;

  std::int64_t groups_;
  std::int64_t channels_;
  std::int64_t depth_;
  std::int64_t width_;
  std::int64_t panels_;
  Buffer<float> values_;
};

}  // namespace kernlet::conv
