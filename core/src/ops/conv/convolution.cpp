#include "ops/conv/convolution.h"

#include <utility>

#include "kernlet/threads.h"
#include "ops/conv/packed_weight.h"
#include "ops/conv/tile.h"
#include "runtime/parallel.h"

namespace kernlet::conv {
namespace {

// In positions. A thread that takes over a band may have to pack its weights again, which natively costs more beside
// the multiplying.
#ifdef __EMSCRIPTEN__
constexpr std::int64_t kLeastBand = 32;
#else
constexpr std::int64_t kLeastBand = 64;
#endif

/// Threads can share a chunk of a tile in bands of so many rows. A small layer has too few chunks to even out their
/// loads otherwise.
std::int64_t band_rows(const Plan& plan) {
  if (!runtime::kHasThreads || plan.is_direct) return plan.tiling.rows;
  return geometry::ceil_div(kLeastBand, plan.tiling.images * plan.tiling.columns);
}

/// Null for weights that one tile reads, or that dwarf the other operands: those are packed a slice at a time.
std::shared_ptr<const PackedWeight> pack_ahead(const Plan& plan, const Operands& operands,
                                               detail::PackedWeightCache* cache) {
  const float* const weight = operands.weight.data_ptr<float>();
  if (cache != nullptr) return cache->get(plan, weight);
  constexpr std::size_t kSmall = 2 << 20;
  const bool dwarfs = operands.weight.nbytes() > kSmall && operands.input.nbytes() + operands.output.nbytes() < kSmall;
  return plan.tiles() > 1 && !dwarfs ? std::make_shared<PackedWeight>(plan, weight) : nullptr;
}

/// Returns false for a weight that is not finite: times the staged border's zeros, it would give NaN.
bool convolve_in_tiles(const Plan& plan, const Operands& operands, detail::PackedWeightCache* cache) {
  const std::shared_ptr<const PackedWeight> packed = pack_ahead(plan, operands, cache);
  if (packed != nullptr && !packed->is_finite()) return false;

  const float* const weight = operands.weight.data_ptr<float>();
  const std::int64_t tiles = plan.tiles();
  const std::int64_t chunks = plan.chunks();
  const std::int64_t band = band_rows(plan);
  const std::int64_t bands = runtime::kHasThreads ? geometry::ceil_div(plan.tiling.rows, band) : 1;
  const std::int64_t chunk_weights = plan.chunk_weights(plan.conv.in_channels);
  const auto positions = static_cast<double>(plan.tiling.images * plan.tiling.rows * plan.tiling.columns);
  const double cost =
      positions / static_cast<double>(bands) *
      (static_cast<double>(chunk_weights) / 48 + static_cast<double>(plan.channels_of(0) * plan.output_phases()) / 8);
  std::atomic<bool> finite = true;
  runtime::parallel_workers(plan.conv.groups * tiles * chunks * bands, cost, [&](runtime::Ranges& ranges) {
    Tile tile(plan, operands);
    FreshWeights fresh(plan, packed != nullptr ? nullptr : weight, bands > 1 && get_num_threads() > 1);
    std::int64_t staged = -1;
    for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
      while (item < end) {
        const std::int64_t index = item / bands / chunks;
        const std::int64_t chunk = item / bands % chunks;
        const std::int64_t first_band = item % bands;
        const std::int64_t band_count = std::min(end - item, bands - first_band);
        item += band_count;
        if (std::exchange(staged, index) != index) tile.stage(index / tiles, index % tiles);
        if (!tile.select_rows(first_band * band, band_count * band)) continue;
        for (std::int64_t first = 0; first < plan.conv.in_channels; first += plan.slice_channels) {
          const WeightSlice slice{index / tiles, chunk, first};
          const float* const weights =
              packed != nullptr ? packed->at(plan, slice) : fresh.pack(slice, first_band + band_count < bands);
          if (weights == nullptr) {
            finite = false;
            return;
          }
          tile.multiply(chunk, first, weights);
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
    const Plan plan(convolution);
    if (plan.is_usable() && convolve_in_tiles(plan, operands, cache)) return;
  }
  convolve_plainly(convolution, operands);
}

}  // namespace kernlet::conv
