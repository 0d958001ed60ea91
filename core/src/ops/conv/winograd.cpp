#include "ops/conv/kernels/winograd.h"

#include <mutex>
#include <utility>

#include "base/parallel.h"
#include "ops/conv/input_reader.h"
#include "ops/conv/panels.h"
#include "ops/conv/variants.h"
#include "simd/dispatch.h"

namespace kernlet::conv {
namespace {

using Kernels = kernels::WinogradKernels;
constexpr std::int64_t kTile = Kernels::kTile;
constexpr std::int64_t kComponents = std::int64_t{Kernels::kPatch} * Kernels::kPatch;

/// An odd number of cache lines, so that what lies so far apart does not compete for the same sets.
std::int64_t spread(std::int64_t floats) { return (ceil_div(floats, kLineFloats) | 1) * kLineFloats; }

/// The output is cut into blocks of tiles, whose components stay in the second-level cache.
struct Blocks {
  Blocks(const Convolution& conv, const Kernels& table) {
    // A block transforms the weights anew, so it has at least so many tiles.
    constexpr std::int64_t kFewest = 16;
    const std::int64_t most = std::max(kFewest, kL2Floats / kComponents / std::max<std::int64_t>(conv.in_channels, 32));
    const std::int64_t tiles_down = ceil_div(conv.rows.strided, kTile);
    const std::int64_t tiles_across = ceil_div(conv.columns.strided, kTile);
    across = ceil_div(tiles_across, most);
    columns = ceil_div(tiles_across, across);
    across = ceil_div(tiles_across, columns);
    rows = ceil_div(tiles_down, ceil_div(tiles_down, most / columns));
    down = ceil_div(tiles_down, rows);
    // The widest vectors would be half empty.
    const bool is_narrow = table.wide_lanes > table.lanes && conv.out_channels < 4 * table.wide_lanes &&
                           (conv.out_channels - 1) / table.wide_lanes % 2 == 0;
    nr = is_narrow ? table.wide_lanes : 2 * table.wide_lanes;
  }

  std::int64_t tiles() const { return round_up(rows * columns, Kernels::kTilesAtOnce); }

  /// In tiles.
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t down;
  std::int64_t across;
  std::int64_t nr;
};

/// One thread's scratch, and the block whose inputs it has transformed.
class Worker {
 public:
  Worker(const Convolution& conv, const Operands& operands, const Blocks& blocks)
      : conv_(conv), operands_(operands), blocks_(blocks), input_(conv, operands) {
    // A last, odd tile has a partner, whose products are dropped.
    for (std::int64_t i = 0; i < kc_blocks_ * kComponents; ++i)
      std::fill_n(components_.data() + i * block_.input_step + (blocks.tiles() - 1) * Kernels::kPitch, Kernels::kKC,
                  0.0F);
  }

  /// `index` counts the blocks of each group of each image.
  void transform_inputs(std::int64_t index) {
    top_ = index / blocks_.across % blocks_.down * blocks_.rows * kTile;
    left_ = index % blocks_.across * blocks_.columns * kTile;
    group_ = index / blocks_.across / blocks_.down % conv_.groups;
    image_ = index / blocks_.across / blocks_.down / conv_.groups;
    block_.rows = offset(std::min(blocks_.rows, ceil_div(conv_.rows.strided - top_, kTile)));
    const InputReader::Window window = input_.window({top_ - conv_.rows.padding, 1, block_.rows * kTile + 2},
                                                     {left_ - conv_.columns.padding, 1, pitch_});
    if (std::exchange(written_, window.written) != window.written)
      std::fill_n(planes_.data(), table_.lanes * plane_, 0.0F);
    for (std::int64_t first = 0; first < conv_.in_channels; first += table_.lanes) {
      const Span planes{(image_ * conv_.groups + group_) * conv_.in_channels + first,
                        std::min<std::int64_t>(table_.lanes, conv_.in_channels - first)};
      input_.copy(window, planes, 1, planes_.data(), {offset(plane_), offset(pitch_), 1});
      table_.transform_inputs(block_,
                              {planes_.data(), offset(plane_), offset(pitch_), planes_.data() + table_.lanes * plane_,
                               components_of(first / Kernels::kKC) + first % Kernels::kKC});
    }
  }

  /// Computes the output channels of one NR panel. Returns whether they are finite.
  bool compute(const WeightPanels& weights, std::int64_t panel, Kernels::Peaks& peaks) const {
    const std::int64_t nr = blocks_.nr;
    for (std::int64_t first = 0; first < conv_.in_channels; first += Kernels::kKC) {
      table_.multiply(block_, {weights.panel(group_, panel) + first * 9 * nr,
                               offset(std::min<std::int64_t>(Kernels::kKC, conv_.in_channels - first)),
                               components_of(first / Kernels::kKC),
                               products_.data() + kComponents * block_.product_step, products_.data(), first > 0});
    }
    const std::int64_t width = conv_.columns.strided;
    const std::int64_t rows = std::min<std::int64_t>(block_.rows * kTile, conv_.rows.strided - top_);
    const std::int64_t columns = std::min<std::int64_t>(block_.columns * kTile, width - left_);
    for (std::int64_t first = panel * nr; first < std::min((panel + 1) * nr, conv_.out_channels);
         first += table_.lanes) {
      const std::int64_t channels = std::min<std::int64_t>(table_.lanes, conv_.out_channels - first);
      const std::int64_t channel = group_ * conv_.out_channels + first;
      const std::int64_t start =
          (image_ * conv_.groups * conv_.out_channels + channel) * conv_.output_plane() + top_ * width + left_;
      const auto bias = bias_of(operands_, channel, channels);
      if (!table_.transform_outputs(
              block_,
              {products_.data() + first % nr, bias.data(), elements<float>(operands_.output) + start, offset(channels),
               offset(rows), offset(columns), offset(conv_.output_plane()), offset(width),
               operands_.bounds.value_or(kernels::Bounds())},
              peaks)) {
        return false;
      }
      if (!operands_.bounds) finish_box(conv_, operands_, start, channels, rows, columns);
    }
    return true;
  }

 private:
  float* components_of(std::int64_t kc_block) const {
    return components_.data() + kc_block * kComponents * block_.input_step;
  }

  const Kernels& table_ = dispatch<Kernels>();
  const Convolution& conv_;
  const Operands& operands_;
  const Blocks& blocks_;
  InputReader input_;
  Kernels::Block block_{offset(blocks_.rows), offset(blocks_.columns),
                        offset(spread(blocks_.tiles() * Kernels::kPitch)), offset(spread(blocks_.tiles() * blocks_.nr)),
                        offset(blocks_.nr)};
  std::int64_t kc_blocks_ = ceil_div(conv_.in_channels, Kernels::kKC);
  std::int64_t pitch_ = blocks_.columns * kTile + 2;
  std::int64_t plane_ = spread((blocks_.rows * kTile + 2) * pitch_);
  Buffer<float> planes_{3 * table_.lanes * plane_};
  Buffer<float> components_{kc_blocks_ * kComponents * block_.input_step};
  /// With room for one row of the weights' components after them.
  Buffer<float> products_{kComponents * block_.product_step + Kernels::kPatch * Kernels::kKC * blocks_.nr};

  std::array<Span, 2> written_{Span{-1, 0}};
  std::int64_t image_ = 0;
  std::int64_t group_ = 0;
  std::int64_t top_ = 0;
  std::int64_t left_ = 0;
};

/// Whether the fewer multiplications outweigh the transforms.
bool is_faster(const Convolution& conv, const Blocks& blocks) {
  // In multiplications of one block. A transform costs about as much as 16 more channels do.
  const auto inputs = static_cast<double>(conv.in_channels);
  const auto outputs = static_cast<double>(round_up(conv.out_channels, blocks.nr));
  const auto tiles = static_cast<double>(blocks.tiles());
  const double own = kComponents * ((tiles + 3) * inputs * outputs + 16 * tiles * (inputs + outputs));
  return own * static_cast<double>(blocks.down * blocks.across) <
         9 * inputs * static_cast<double>(conv.out_channels * conv.output_plane());
}

}  // namespace

bool try_winograd(const Convolution& conv, const Operands& operands) {
  const auto fits = [](const ConvAxis& axis) { return axis.kernel == 3 && axis.stride == 1 && axis.dilation == 1; };
  if (conv.transposed || !fits(conv.rows) || !fits(conv.columns) || conv.in_channels > kMostPartialSums * Kernels::kKC)
    return false;
  const Blocks blocks(conv, dispatch<Kernels>());
  const std::int64_t scratch =
      kComponents * blocks.tiles() * Kernels::kPitch * ceil_div(conv.in_channels, Kernels::kKC);
  // Its rounding errors are a few times larger, so it is for modules and graphs only.
  const bool is_best =
      Storage::of(operands.weight)->keeps_packed() && is_faster(conv, blocks) && is_allowed_scratch(scratch, operands);
  if (!prefers(Variant::kConvWinograd, is_best)) return false;
  const std::shared_ptr<const WeightPanels> weights = WeightPanels::of(conv, operands.weight, blocks.nr);
  const std::int64_t panels = ceil_div(conv.out_channels, blocks.nr);
  const double cost = static_cast<double>(kComponents * blocks.tiles() * blocks.nr * conv.in_channels) / 32;
  std::atomic<bool> finite = true;
  std::mutex mutex;
  Kernels::Peaks all;
  parallel_workers(conv.batch * conv.groups * blocks.down * blocks.across * panels, cost, [&](Ranges& ranges) {
    Worker worker(conv, operands, blocks);
    Kernels::Peaks peaks;
    std::int64_t transformed = -1;
    for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
      for (; item < end && finite; ++item) {
        if (std::exchange(transformed, item / panels) != item / panels) worker.transform_inputs(transformed);
        if (!worker.compute(*weights, item % panels, peaks)) finite = false;
      }
    }
    const std::scoped_lock lock(mutex);
    all = {std::max(all.product, peaks.product), std::max(all.result, peaks.result)};
  });
  // Rounding errors grow with the products, which are usually about four times the results. Where they cancel far more,
  // as under an edge filter on a flat picture, the errors would pass the tolerance.
  constexpr float kMostCancellation = 20;
  return finite && all.product <= kMostCancellation * all.result;
}

}  // namespace kernlet::conv
