#include "ops/conv/convolution.h"

#include "ops/conv/packed_weight.h"
#include "ops/conv/tile.h"
#include "runtime/parallel.h"

namespace kernlet::conv {
namespace {

/// Returns false for a weight that is not finite: times the staged border's zeros, it would give NaN.
bool convolve_in_tiles(const Plan& plan, const Operands& operands, detail::PackedWeightCache* cache) {
  const float* const weight = operands.weight.data_ptr<float>();
  const std::int64_t tiles = plan.tiles();
  const std::int64_t chunks = plan.chunks();

  // Weights that one tile reads, or that dwarf the other operands, are packed a slice at a time as they are needed.
  constexpr std::size_t kSmall = 2 << 20;
  const bool dwarfs = operands.weight.nbytes() > kSmall && operands.input.nbytes() + operands.output.nbytes() < kSmall;
  std::shared_ptr<const PackedWeight> packed;
  if (cache != nullptr) {
    packed = cache->get(plan, weight);
  } else if (tiles > 1 && !dwarfs) {
    packed = std::make_shared<PackedWeight>(plan, weight);
  }
  if (packed != nullptr && !packed->is_finite()) return false;

  const std::int64_t chunk_weights = plan.channels_of(0) * plan.conv.in_channels * plan.taps();
  const auto positions = static_cast<double>(plan.tiling.images * plan.tiling.rows * plan.tiling.columns);
  const double cost = positions * (static_cast<double>(chunk_weights) / 48 +
                                   static_cast<double>(plan.channels_of(0) * plan.output_phases()) / 8);
  std::atomic<bool> finite = true;
  runtime::parallel_workers(plan.conv.groups * tiles * chunks, cost, [&](runtime::Ranges& ranges) {
    Tile tile(plan, operands);
    const runtime::Buffer<float> fresh(packed != nullptr ? 0 : plan.channels_of(0) * plan.slice_channels * plan.taps());
    std::int64_t staged = -1;
    for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
      for (; item < end; ++item) {
        const std::int64_t group = item / chunks / tiles;
        const std::int64_t chunk = item % chunks;
        if (staged != item / chunks) {
          staged = item / chunks;
          tile.stage(group, staged % tiles);
        }
        for (std::int64_t first = 0; first < plan.conv.in_channels; first += plan.slice_channels) {
          const WeightSlice slice{group, chunk, first};
          if (packed == nullptr && !pack_slice(plan, weight, slice, fresh.data())) {
            finite = false;
            return;
          }
          tile.multiply(chunk, first, packed != nullptr ? packed->at(plan, slice) : fresh.data());
        }
      }
    }
  });
  return finite;
}

}  // namespace

void convolve(const Convolution& convolution, const Operands& operands, detail::PackedWeightCache* cache) {
  if (operands.output.numel() == 0) return;
  if (operands.output.dtype() == kFloat32) {
    const std::optional<Plan> plan = plan_convolution(convolution);
    if (plan && convolve_in_tiles(*plan, operands, cache)) return;
  }
  convolve_plainly(convolution, operands);
}

}  // namespace kernlet::conv
