#include "ops/conv/kernels/pointwise.h"

#include <utility>

#include "base/parallel.h"
#include "ops/conv/panels.h"
#include "ops/conv/variants.h"
#include "simd/dispatch.h"

namespace kernlet::conv {

using Kernels = kernels::PointwiseKernels;

bool try_pointwise(const Convolution& conv, const Operands& operands) {
  const Kernels& table = dispatch<Kernels>();
  const auto fits = [](const ConvAxis& axis) { return axis.kernel == 1 && axis.stride == 1 && axis.padding == 0; };
  const std::int64_t plane = conv.output_plane();
  if (conv.transposed || !fits(conv.rows) || !fits(conv.columns) ||
      plane != operands.input.size(-2) * operands.input.size(-1) || plane < table.lanes ||
      conv.in_channels > kMostPartialSums * Kernels::kKC) {
    return false;
  }
  // On a small plane, packing a weight for one call takes longer than the product.
  if (!prefers(Variant::kConvPointwise,
               conv.in_channels > 1 && (Storage::of(operands.weight)->keeps_packed() || conv.batch * plane >= 1024)))
    return false;

  const std::shared_ptr<const WeightPanels> weights = WeightPanels::of(conv, operands.weight, table.mr);
  const std::int64_t panels = ceil_div(conv.out_channels, table.mr);
  // A block's packed input stays in the cache, and its rows are long enough to be prefetched.
  const std::int64_t most = std::clamp<std::int64_t>(kL2Floats / 2 / conv.in_channels, 128, 1024);
  const std::int64_t length = round_up(ceil_div(plane, ceil_div(plane, most)), table.nr);
  // The last block takes in a remainder that is shorter than a vector.
  const std::int64_t blocks = std::max<std::int64_t>(1, (plane + length - table.lanes) / length);
  const double cost = static_cast<double>(length * table.mr * (conv.in_channels + 4)) / 32;
  parallel_workers(conv.batch * conv.groups * blocks * panels, cost, [&](Ranges& ranges) {
    const Buffer<float> packed(conv.in_channels * (length + table.nr));
    Kernels::Block block{nullptr, packed.data(), offset(conv.in_channels), 0, offset(plane)};
    for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
      while (item < end) {
        const std::int64_t index = item / panels % blocks;
        const std::int64_t group = item / panels / blocks;
        const float* const input = elements<float>(operands.input) + group * conv.in_channels * plane + index * length;
        block.count = offset(index + 1 < blocks ? length : plane - index * length);
        if (std::exchange(block.input, input) != input) table.pack(block);
        const std::int64_t own_group = group % conv.groups;
        for (std::int64_t panel = item % panels; panel < panels && item < end; ++panel, ++item) {
          const std::int64_t channel = panel * table.mr;
          const std::int64_t count = std::min<std::int64_t>(table.mr, conv.out_channels - channel);
          const std::int64_t first = (group * conv.out_channels + channel) * plane + index * length;
          const auto bias = bias_of(operands, own_group * conv.out_channels + channel, count);
          table.multiply(block,
                         {weights->panel(own_group, panel), bias.data(), elements<float>(operands.output) + first,
                          offset(count), operands.bounds.value_or(kernels::Bounds())});
          if (operands.epilogue == nullptr || operands.bounds) continue;
          for (std::int64_t row = 0, rows = blocks == 1 ? count : 1; row < count; row += rows)
            (*operands.epilogue)(first + row * plane, rows * block.count);
        }
      }
    }
  });
  return true;
}

}  // namespace kernlet::conv
