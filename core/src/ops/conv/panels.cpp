#include "ops/conv/panels.h"

#include <cstring>

#include "base/parallel.h"
#include "ops/conv/kernels/kernels.h"
#include "simd/dispatch.h"

namespace kernlet::conv {
namespace {

constexpr char kTag = 0;

void copy_line(const float* source, std::int64_t source_step, float* target, std::int64_t target_step,
               std::int64_t count) {
  dispatch<kernels::ConvKernels>().copy(
      {source, target, {0, 0, offset(source_step)}, {0, 0, offset(target_step)}, 1, 1, offset(count)});
}

}  // namespace

void WeightPanels::for_each_channel(Callback<std::int64_t, float*> visit) const {
  parallel_for(groups_ * panels_, static_cast<double>(depth_ * width_), [&](std::int64_t index, std::int64_t end) {
    for (; index < end; ++index) {
      const std::int64_t first = index % panels_ * width_;
      for (std::int64_t lane = 0; lane < std::min(width_, channels_ - first); ++lane)
        visit((index / panels_ * channels_ + first + lane) * depth_, panel(0, index) + lane);
    }
  });
}

WeightPanels::WeightPanels(const Convolution& conv, const float* weight, std::int64_t width)
    : Packed{&kTag},
      groups_(conv.groups),
      channels_(conv.out_channels),
      depth_(conv.in_channels * conv.kernel_plane()),
      width_(width),
      panels_(ceil_div(channels_, width)),
      values_(groups_ * panels_ * depth_ * width) {
  for (std::int64_t group = 0; group < groups_ && channels_ % width != 0; ++group)
    std::memset(panel(group, panels_ - 1), 0, static_cast<std::size_t>(depth_ * width) * sizeof(float));
  for_each_channel([&](std::int64_t first, float* packed) { copy_line(weight + first, 1, packed, width_, depth_); });
  unpack = [](const Packed& self, std::byte* elements) {
    const auto& own = static_cast<const WeightPanels&>(self);
    own.for_each_channel([&](std::int64_t first, const float* packed) {
      copy_line(packed, own.width_, reinterpret_cast<float*>(elements) + first, 1, own.depth_);
    });
  };
}

std::shared_ptr<const WeightPanels> WeightPanels::of(const Convolution& conv, const Tensor& weight,
                                                     std::int64_t width) {
  Storage& storage = *Storage::of(weight);
  if (const auto packed = storage.packed(); packed != nullptr && packed->tag == &kTag) {
    auto own = std::static_pointer_cast<const WeightPanels>(packed);
    if (own->width_ == width && own->groups_ == conv.groups && own->channels_ == conv.out_channels) return own;
  }
  storage.restore();
  auto fresh = std::make_shared<const WeightPanels>(conv, elements<float>(weight), width);
  if (storage.keeps_packed()) storage.set_packed(fresh);
  storage.shed();
  return fresh;
}

}  // namespace kernlet::conv
