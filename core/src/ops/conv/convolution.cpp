#include "ops/conv/convolution.h"

#include <kernlet/ops/shape.h>
#include <kernlet/threads.h>

#include <utility>

#include "base/parallel.h"
#include "ops/conv/packed_weight.h"
#include "ops/conv/tile.h"
#include "ops/conv/variants.h"
#include "simd/dispatch.h"

namespace kernlet::conv {
namespace {

// In positions. A thread that takes over a band may have to pack its weights again, which natively costs more beside
// the multiplying.
#ifdef __EMSCRIPTEN__
constexpr std::int64_t kLeastBand = 32;
#else
constexpr std::int64_t kLeastBand = 64;
#endif

/// Threads can share an MC block of a tile in bands of so many rows. A small layer has too few MC blocks to even out
/// their loads otherwise.
std::int64_t band_rows(const Plan& plan) {
  if (!kHasThreads || plan.is_direct) return plan.tiling.rows;
  return ceil_div(kLeastBand, plan.tiling.images * plan.tiling.columns);
}

/// Null if the weights are to be packed a KC block at a time: where only one tile reads them, or where a whole copy
/// beside the tile would pass the bound on scratch.
std::shared_ptr<const PackedWeight> pack_ahead(const Plan& plan, const Operands& operands) {
  if (Storage::of(operands.weight)->keeps_packed()) return PackedWeight::kept(plan, operands.weight);
  const std::int64_t weights = operands.weight.numel();
  const std::int64_t scratch = weights + (plan.packed_planes() + plan.result_planes()) * plan.tiling.plane_step;
  const bool fits = is_allowed_scratch(scratch, operands);
  return plan.tiles() > 1 && fits ? std::make_shared<PackedWeight>(plan, elements<float>(operands.weight)) : nullptr;
}

/// Returns false for a weight that is not finite: times the packed halo's zeros, it would give NaN.
bool convolve_in_tiles(const Plan& plan, const Operands& operands) {
  const std::shared_ptr<const PackedWeight> packed = pack_ahead(plan, operands);
  if (packed != nullptr && !packed->is_finite()) return false;

  const float* const weight = elements<float>(operands.weight);
  const std::int64_t tiles = plan.tiles();
  const std::int64_t mc_blocks = plan.mc_blocks();
  const std::int64_t band = band_rows(plan);
  const std::int64_t bands = kHasThreads ? ceil_div(plan.tiling.rows, band) : 1;
  const std::int64_t mc_block_weights = plan.mc_block_weights(plan.conv.in_channels);
  const auto positions = static_cast<double>(plan.tiling.images * plan.tiling.rows * plan.tiling.columns);
  const double cost = positions / static_cast<double>(bands) *
                      (static_cast<double>(mc_block_weights) / 48 +
                       static_cast<double>(plan.channels_of(0) * plan.output_phases()) / 8);
  std::atomic<bool> finite = true;
  parallel_workers(plan.conv.groups * tiles * mc_blocks * bands, cost, [&](Ranges& ranges) {
    Tile tile(plan, operands);
    FreshWeights fresh(plan, packed != nullptr ? nullptr : weight, bands > 1 && get_num_threads() > 1);
    std::int64_t packed_input = -1;
    for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
      while (item < end) {
        const std::int64_t index = item / bands / mc_blocks;
        const std::int64_t mc_block = item / bands % mc_blocks;
        const std::int64_t first_band = item % bands;
        const std::int64_t band_count = std::min(end - item, bands - first_band);
        item += band_count;
        if (std::exchange(packed_input, index) != index) tile.pack_input(index / tiles, index % tiles);
        if (!tile.select_rows(first_band * band, band_count * band)) continue;
        for (std::int64_t first = 0; first < plan.conv.in_channels; first += plan.kc_channels) {
          const WeightBlock kc_block{index / tiles, mc_block, first};
          const float* const weights =
              packed != nullptr ? packed->at(plan, kc_block) : fresh.pack(kc_block, first_band + band_count < bands);
          if (weights == nullptr) {
            finite = false;
            return;
          }
          tile.multiply(mc_block, first, weights);
        }
      }
    }
  });
  return finite;
}

/// A tile multiplies every tap at every position. Where a kernel is far longer than the input, nearly all of those
/// products are with the halo, and the fallback is quicker.
bool is_mostly_halo(const Convolution& conv) {
  const auto positions_per_input = [&](const ConvAxis& axis) {
    const double ratio = static_cast<double>(axis.strided) / static_cast<double>(ceil_div(axis.dense, axis.stride));
    // A lone input cell gets a phase for each tap.
    return std::max(1.0, !conv.transposed ? ratio : axis.strided > 1 ? 1 / ratio : 1);
  };
  return positions_per_input(conv.rows) * positions_per_input(conv.columns) > 64;
}

Tensor padded_input(const Convolution& conv, const Operands& operands) {
  const Tensor& input = operands.input;
  const Pair added(conv.input_rows() - input.size(-2), conv.input_columns() - input.size(-1));
  if (added == Pair(0)) return input;
  const auto [top, left] = *operands.padding.before;
  return nn::functional::pad(
      input, nn::functional::PadFuncOptions({left, added[1] - left, top, added[0] - top}).mode(operands.padding.mode));
}

}  // namespace

void finish_box(const Convolution& conv, const Operands& operands, std::int64_t first, std::int64_t channels,
                std::int64_t rows, std::int64_t columns) {
  if (operands.epilogue == nullptr) return;
  const std::int64_t width = conv.transposed ? conv.columns.dense : conv.columns.strided;
  const std::int64_t plane = conv.output_plane();
  // Whole rows, and whole planes, lie end to end.
  const std::int64_t joined_rows = columns == width ? rows : 1;
  const std::int64_t joined_planes = rows * columns == plane ? channels : 1;
  for (std::int64_t channel = 0; channel < channels; channel += joined_planes) {
    for (std::int64_t row = 0; row < rows; row += joined_rows)
      (*operands.epilogue)(first + channel * plane + row * width, joined_planes * joined_rows * columns);
  }
}

void convolve(const Convolution& convolution, const Operands& operands) {
  if (operands.output.numel() == 0) return;
  if (operands.output.dtype() == kFloat32 && uses_kernels() && !is_mostly_halo(convolution)) {
    if (try_linear(convolution, operands) || try_pointwise(convolution, operands) ||
        try_depthwise_strided(convolution, operands) || try_depthwise(convolution, operands) ||
        try_winograd(convolution, operands))
      return;
    const Plan plan(convolution);
    if (plan.is_usable() && convolve_in_tiles(plan, operands))
      return note_variant(plan.is_direct ? Variant::kConvDirect : Variant::kConvGemm);
  }
  Storage::of(operands.weight)->restore();
  convolve_fallback(convolution,
                    {padded_input(convolution, operands), operands.weight, operands.bias, operands.output});
  if (operands.epilogue != nullptr) parallel_blocks(operands.output.numel(), kL1Floats, 1, *operands.epilogue);
}

}  // namespace kernlet::conv
