#include "ops/conv/plan.h"

namespace kernlet::conv {
namespace {

using geometry::ceil_div;
using geometry::ConvPhases;
using geometry::floor_div;
using geometry::floor_mod;
using geometry::round_up;
using kernels::kRunLength;

// In floats. A staged tile and its results should stay in a core's second-level cache, and what one group of runs,
// or the direct kernel, reads should stay in the first.
constexpr std::int64_t kStagedBudget = 56 << 10;
constexpr std::int64_t kResultBudget = 24 << 10;
constexpr std::int64_t kSliceBudget = 7680;
constexpr std::int64_t kDirectBudget = 5 << 10;
constexpr std::int64_t kLine = 16;
constexpr std::int64_t kMostDirectDepth = 128;
constexpr std::int64_t kAlwaysAllowedScratch = 512 << 10;
// Offsets into scratch and into a chunk's weights are 32-bit counts of bytes.
constexpr std::int64_t kMostAddressable = 1 << 28;

/// The size that cuts `total` into equal parts of at most `most`.
std::int64_t even_part(std::int64_t total, std::int64_t most) { return ceil_div(total, ceil_div(total, most)); }

/// How many staged cells are zero at both ends of every whole row. One row's last can be the next one's first.
std::int64_t border_at_both_ends(const ConvPhases& across) {
  std::int64_t border = across.reach;
  for (const std::int64_t origin : across.input_origins) {
    const std::int64_t before = ceil_div(-origin, across.input_stride);
    const std::int64_t after = across.positions + across.reach - ceil_div(across.input - origin, across.input_stride);
    border = std::min({border, before, after});
  }
  return std::max<std::int64_t>(border, 0);
}

Tiling tiling_of(const Plan& plan, std::int64_t images, std::int64_t rows, std::int64_t columns) {
  // Long rows of whole runs start aligned, which costs them no work.
  const bool aligns = columns % kRunLength == 0 && columns >= 4 * kRunLength;
  const std::int64_t shared = columns == plan.columns.positions ? border_at_both_ends(plan.columns) : 0;
  const std::int64_t pitch = round_up(columns + plan.columns.reach - shared, aligns ? kRunLength : 1);
  const std::int64_t image_step = (rows + plan.rows.reach) * pitch;
  // An odd number of cache lines, so that the planes do not compete for the same sets. The last run may overhang.
  const std::int64_t plane_step = (ceil_div(images * image_step + shared + kRunLength, kLine) | 1) * kLine;
  return {images, rows, columns, pitch, image_step, plane_step};
}

Tiling choose_tiling(const Plan& plan) {
  const ConvPhases& down = plan.rows;
  const ConvPhases& across = plan.columns;
  // At larger strides a direct tile's results go through scratch, which should stay in the cache too.
  const std::int64_t spare = plan.skips_results() ? 0 : plan.result_planes();
  const std::int64_t area = plan.is_direct
                                ? kDirectBudget / (plan.staged_planes() + spare)
                                : std::min(kStagedBudget / plan.staged_planes(), kResultBudget / plan.result_planes());
  const std::int64_t image_area = (down.positions + down.reach) * (across.positions + across.reach);
  // Stretching to a single tile saves reading the weights twice.
  if (!plan.is_direct && image_area <= 2 * area / plan.conv.batch) {
    return tiling_of(plan, plan.conv.batch, down.positions, across.positions);
  }
  if (image_area <= area) {
    return tiling_of(plan, even_part(plan.conv.batch, area / image_area), down.positions, across.positions);
  }
  // Whatever the budget, a tile is not so small that it is mostly border, or has too few runs to fill the registers.
  const std::int64_t least_rows = std::clamp<std::int64_t>(2 * down.reach, 1, down.positions);
  const std::int64_t most_columns =
      std::max({area / (least_rows + down.reach) - across.reach, 2 * across.reach, std::int64_t{6} * kRunLength});
  const std::int64_t columns =
      std::min(across.positions, round_up(even_part(across.positions, most_columns), kRunLength));
  const std::int64_t most_rows =
      std::max({area / (columns + across.reach) - down.reach, least_rows, ceil_div(3 * kRunLength, columns)});
  const std::int64_t rows = even_part(down.positions, most_rows);
  const std::int64_t images = std::min(plan.conv.batch, ceil_div(3 * kRunLength, rows * columns));
  return tiling_of(plan, images, rows, columns);
}

std::int64_t choose_slice(const Plan& plan) {
  if (plan.is_direct) return plan.conv.in_channels;
  const std::int64_t cells = kernels::kRunsAtOnce * kRunLength + plan.columns.reach + kLine / 2;
  const std::int64_t rows = std::min<std::int64_t>(plan.rows.reach + 1, std::ssize(plan.rows.taps));
  const std::int64_t footprint =
      plan.input_phases() * std::min(rows * cells, cells + plan.rows.reach * plan.tiling.pitch);
  // A block's sums go through memory between slices, so a slice must not be too shallow either.
  const std::int64_t least = ceil_div(48 * plan.output_phases(), plan.taps());
  return even_part(plan.conv.in_channels, std::max(kSliceBudget / footprint, least));
}

bool fits(const Plan& plan) {
  const Convolution& conv = plan.conv;
  const std::int64_t operands =
      conv.batch * conv.groups * (conv.in_channels * conv.input_plane() + conv.out_channels * conv.output_plane());
  const std::int64_t allowed = std::clamp(operands / 2, kAlwaysAllowedScratch, kMostAddressable);
  return plan.tiling.plane_step <= allowed / (plan.staged_planes() + plan.result_planes());
}

/// Phases of both axes that read the same staged cells, and so can be rows of one block.
struct AlikePhases {
  ConvPhases::Alike rows;
  ConvPhases::Alike columns;

  std::int64_t taps() const { return rows.taps * columns.taps; }
};

template <class Visit>
void for_each_tap(const Plan& plan, const AlikePhases& alike, std::int64_t row_phase, std::int64_t column_phase,
                  const Visit& visit) {
  const ConvPhases::Tap* const down = &plan.rows.taps[plan.rows.phases[row_phase].first_tap + alike.rows.first_tap];
  const ConvPhases::Tap* const across =
      &plan.columns.taps[plan.columns.phases[column_phase].first_tap + alike.columns.first_tap];
  std::int64_t index = 0;
  for (std::int64_t y = 0; y < alike.rows.taps; ++y) {
    for (std::int64_t x = 0; x < alike.columns.taps; ++x) visit(index++, down[y], across[x]);
  }
}

void add_blocks(const Plan& plan, const AlikePhases& alike, std::int64_t first_offset, std::int64_t channels,
                Chunk& chunk) {
  const Convolution& conv = plan.conv;
  const std::int64_t phases = alike.rows.phases * alike.columns.phases;
  const std::int64_t rows = channels * phases;
  const std::int64_t taps = alike.taps();
  if (phases > 1 || channels % 8 != 0) chunk.taps.clear();
  for (std::int64_t row = 0; row < rows;) {
    const std::int64_t count = plan.is_direct ? 1 : even_part(rows - row, kernels::kBlockRows);
    const std::int64_t first_source = std::ssize(chunk.order.sources);
    std::int32_t* const sources = chunk.order.sources.extend(taps * count);
    chunk.order.block_sizes.push_back(static_cast<std::int32_t>(taps * count));
    kernels::ConvBlock block{static_cast<std::int32_t>(count),
                             static_cast<std::int32_t>(taps),
                             static_cast<std::int32_t>(first_offset),
                             alike.rows.first_tap + alike.columns.first_tap > 0,
                             {},
                             {}};
    for (std::int64_t i = 0; i < count; ++i, ++row) {
      const std::int64_t channel = floor_div(row, phases);
      const std::int64_t phase = row - channel * phases;
      const std::int64_t row_phase = alike.rows.first_phase + floor_div(phase, alike.columns.phases);
      const std::int64_t column_phase = alike.columns.first_phase + floor_mod(phase, alike.columns.phases);
      block.channels[i] = static_cast<std::int32_t>(channel);
      const std::int64_t plane =
          channel * plan.output_phases() + row_phase * std::ssize(plan.columns.phases) + column_phase;
      block.results[i] = static_cast<std::int32_t>(plane * plan.tiling.plane_step);
      for_each_tap(plan, alike, row_phase, column_phase, [&](std::int64_t tap, const auto& y, const auto& x) {
        const std::int64_t in_kernel = y.kernel_index * conv.columns.kernel + x.kernel_index;
        sources[tap * count + i] = static_cast<std::int32_t>(channel * conv.weight_out_step() + in_kernel);
        if (row > 0 || chunk.taps.empty()) return;
        chunk.taps[in_kernel] = {static_cast<std::int32_t>(first_source), chunk.order.block_sizes.back(),
                                 static_cast<std::int32_t>(tap * count)};
      });
    }
    chunk.blocks.push_back(block);
  }
}

void add_alike_phases(Plan& plan, const AlikePhases& alike) {
  const Convolution& conv = plan.conv;
  const std::int64_t taps = alike.taps();
  const std::int64_t first_offset = std::ssize(plan.offsets);
  std::int32_t* const offsets = plan.offsets.extend(taps * plan.slice_channels);
  const std::int64_t channel_step = plan.input_phases() * plan.tiling.plane_step;
  for_each_tap(plan, alike, alike.rows.first_phase, alike.columns.first_phase,
               [&](std::int64_t tap, const auto& y, const auto& x) {
                 const std::int64_t plane = y.input_phase * std::ssize(plan.columns.input_origins) + x.input_phase;
                 const std::int64_t cell = plane * plan.tiling.plane_step + y.offset * plan.tiling.pitch + x.offset;
                 for (std::int64_t channel = 0; channel < plan.slice_channels; ++channel) {
                   offsets[channel * taps + tap] =
                       static_cast<std::int32_t>((channel * channel_step + cell) * sizeof(float));
                 }
               });
  if (conv.out_channels >= kChunkChannels) add_blocks(plan, alike, first_offset, kChunkChannels, plan.whole_chunk);
  add_blocks(plan, alike, first_offset, conv.out_channels % kChunkChannels, plan.last_chunk);
}

bool suits_direct(const Convolution& conv) {
  return conv.out_channels < kernels::kBlockRows && conv.weight_group_step() <= kMostDirectDepth &&
         conv.columns.coarse >= kRunLength;
}

/// With too few channels to fill a block, phases have to.
bool lines_up(const Plan& plan) { return plan.conv.out_channels < kernels::kBlockRows && !plan.is_direct; }

ConvPhases phases_of(const Plan& plan, const geometry::ConvAxis& axis) {
  return plan.conv.transposed ? geometry::transposed_phases(axis, lines_up(plan)) : geometry::forward_phases(axis);
}

}  // namespace

Plan::Plan(const Convolution& convolution)
    : conv(convolution),
      is_direct(suits_direct(conv)),
      rows(phases_of(*this, conv.rows)),
      columns(phases_of(*this, conv.columns)) {
  const auto staged_side = [](const ConvPhases& axis) { return static_cast<double>(axis.positions + axis.reach); };
  if (output_phases() == 0 || staged_planes() == 0 || conv.weight_out_step() > kMostAddressable / kChunkChannels ||
      staged_side(rows) * staged_side(columns) > 0x1p50) {
    return;
  }

  tiling = choose_tiling(*this);
  while (!fits(*this)) {
    if (tiling.rows == 1 && tiling.columns <= kRunLength) return;
    tiling =
        tiling_of(*this, 1, ceil_div(tiling.rows, 2), tiling.rows > 1 ? tiling.columns : ceil_div(tiling.columns, 2));
  }

  slice_channels = choose_slice(*this);
  // A tap that meets no input has no place.
  if (conv.out_channels >= 8 && taps() >= 4 && taps() == conv.rows.kernel * conv.columns.kernel) {
    if (conv.out_channels >= kChunkChannels) whole_chunk.taps.extend(taps());
    if (conv.out_channels % kChunkChannels != 0) last_chunk.taps.extend(taps());
  }

  using enum ConvPhases::Grouping;
  const auto grouping = is_direct ? kNone : lines_up(*this) ? kSharedTaps : kWholePhases;
  const ConvPhases::Groups column_groups = columns.grouped(grouping);
  for (const ConvPhases::Alike& down : rows.grouped(grouping)) {
    for (const ConvPhases::Alike& across : column_groups) add_alike_phases(*this, {down, across});
  }
}

}  // namespace kernlet::conv
