#include "ops/conv/plan.h"

#include "base/tuning.h"
#include "simd/dispatch.h"

namespace kernlet::conv {
namespace {

using kernels::kNR;

// In floats. A packed tile and its results should stay in a core's second-level cache, and what one group of NR panels,
// or the direct kernel, reads should stay in the first.
constexpr std::int64_t kPackedBudget = kL2Floats * 7 / 16;
constexpr std::int64_t kResultBudget = kL2Floats * 3 / 16;
constexpr std::int64_t kKCBudget = kL1Floats * 15 / 16;
constexpr std::int64_t kDirectBudget = kL1Floats * 5 / 8;
constexpr std::int64_t kMostDirectDepth = 128;
// A tile takes about half of what `is_allowed_scratch` does, which leaves room for the packed weights.
constexpr std::int64_t kAlwaysAllowedScratch = 512 << 10;
// Offsets into scratch and into an MC block's weights are 32-bit counts of bytes.
constexpr std::int64_t kMostAddressable = 1 << 28;

/// The size that cuts `total` into equal parts of at most `most`.
std::int64_t even_part(std::int64_t total, std::int64_t most) { return ceil_div(total, ceil_div(total, most)); }

/// How many packed cells are zero at both ends of every whole row. One row's last can be the next one's first.
std::int64_t shared_halo(const ConvPhases& across) {
  std::int64_t halo = across.halo;
  for (const std::int64_t origin : across.input_origins) {
    const std::int64_t before = ceil_div(-origin, across.input_stride);
    const std::int64_t after = across.positions + across.halo - ceil_div(across.input - origin, across.input_stride);
    halo = std::min({halo, before, after});
  }
  return std::max<std::int64_t>(halo, 0);
}

Tiling tiling_of(const Plan& plan, std::int64_t images, std::int64_t rows, std::int64_t columns) {
  // Long rows of whole NR panels start aligned, which costs them no work.
  const bool aligns = columns % kNR == 0 && columns >= 4 * kNR;
  const std::int64_t shared = columns == plan.columns.positions ? shared_halo(plan.columns) : 0;
  const std::int64_t pitch = round_up(columns + plan.columns.halo - shared, aligns ? kNR : 1);
  const std::int64_t image_step = (rows + plan.rows.halo) * pitch;
  // An odd number of cache lines, so that the planes do not compete for the same sets. The last NR panel may overhang.
  const std::int64_t plane_step = (ceil_div(images * image_step + shared + kNR, kLineFloats) | 1) * kLineFloats;
  return {images, rows, columns, pitch, image_step, plane_step};
}

Tiling choose_tiling(const Plan& plan) {
  const ConvPhases& down = plan.rows;
  const ConvPhases& across = plan.columns;
  // At larger strides a direct tile's results go through scratch, which should stay in the cache too.
  const std::int64_t spare = plan.skips_results() ? 0 : plan.result_planes();
  const std::int64_t area = plan.is_direct
                                ? kDirectBudget / (plan.packed_planes() + spare)
                                : std::min(kPackedBudget / plan.packed_planes(), kResultBudget / plan.result_planes());
  const std::int64_t image_area = (down.positions + down.halo) * (across.positions + across.halo);
  // Stretching to a single tile saves reading the weights twice.
  if (!plan.is_direct && image_area <= 2 * area / plan.conv.batch) {
    return tiling_of(plan, plan.conv.batch, down.positions, across.positions);
  }
  if (image_area <= area) {
    return tiling_of(plan, even_part(plan.conv.batch, area / image_area), down.positions, across.positions);
  }
  // Whatever the budget, a tile is not so small that it is mostly halo, or has too few NR panels to fill the registers.
  const std::int64_t least_rows = std::clamp<std::int64_t>(
      2 * std::max<std::int64_t>(down.halo, std::ssize(down.input_origins) - 1), 1, down.positions);
  const std::int64_t most_columns =
      std::max({area / (least_rows + down.halo) - across.halo, 2 * across.halo, std::int64_t{6} * kNR});
  const std::int64_t columns = std::min(across.positions, round_up(even_part(across.positions, most_columns), kNR));
  const std::int64_t most_rows =
      std::max({area / (columns + across.halo) - down.halo, least_rows, ceil_div(3 * kNR, columns)});
  const std::int64_t rows = even_part(down.positions, most_rows);
  const std::int64_t images = std::min(plan.conv.batch, ceil_div(3 * kNR, rows * columns));
  return tiling_of(plan, images, rows, columns);
}

std::int64_t choose_kc(const Plan& plan) {
  if (plan.is_direct) return plan.conv.in_channels;
  const std::int64_t cells = kernels::kNRPanelsAtOnce * kNR + plan.columns.halo + kLineFloats / 2;
  const std::int64_t rows = std::min<std::int64_t>(plan.rows.halo + 1, std::ssize(plan.rows.taps));
  const std::int64_t footprint =
      plan.input_phases() * std::min(rows * cells, cells + plan.rows.halo * plan.tiling.pitch);
  // An MR panel's sums go through memory between KC blocks, so a KC block must not be too shallow either.
  const std::int64_t least = ceil_div(48 * plan.output_phases(), plan.taps());
  const std::int64_t most = std::max<std::int64_t>(1, kMostKC / plan.taps_per_cell());
  return even_part(plan.conv.in_channels, std::min(std::max(kKCBudget / footprint, least), most));
}

bool fits(const Plan& plan) {
  const Convolution& conv = plan.conv;
  const std::int64_t operands =
      conv.batch * conv.groups * (conv.in_channels * conv.input_plane() + conv.out_channels * conv.output_plane());
  const std::int64_t allowed = std::clamp(operands / 2, kAlwaysAllowedScratch, kMostAddressable);
  // Only beside a large kernel do the results' accumulators weigh much.
  const std::int64_t results = plan.result_planes() * (plan.taps_per_cell() > kMostKC ? 3 : 1);
  return plan.tiling.plane_step <= allowed / (plan.packed_planes() + results);
}

/// Phases of both axes that read the same packed cells, and so can be rows of one MR panel.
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

void add_mr_panels(const Plan& plan, const AlikePhases& alike, std::int64_t first_offset, std::int64_t channels,
                   MCBlock& mc_block) {
  const Convolution& conv = plan.conv;
  const std::int64_t phases = alike.rows.phases * alike.columns.phases;
  const std::int64_t rows = channels * phases;
  const std::int64_t taps = alike.taps();
  if (phases > 1 || channels % 8 != 0) mc_block.taps.clear();
  for (std::int64_t row = 0; row < rows;) {
    const std::int64_t count = plan.is_direct ? 1 : even_part(rows - row, kernels::kMR);
    const std::int64_t first_source = std::ssize(mc_block.order.sources);
    std::int32_t* const sources = mc_block.order.sources.extend(taps * count);
    mc_block.order.mr_panel_sizes.push_back(static_cast<std::int32_t>(taps * count));
    kernels::MRPanel mr_panel{static_cast<std::int32_t>(count),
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
      mr_panel.channels[i] = static_cast<std::int32_t>(channel);
      const std::int64_t plane =
          channel * plan.output_phases() + row_phase * std::ssize(plan.columns.phases) + column_phase;
      mr_panel.results[i] = static_cast<std::int32_t>(plane * plan.tiling.plane_step);
      for_each_tap(plan, alike, row_phase, column_phase, [&](std::int64_t tap, const auto& y, const auto& x) {
        const std::int64_t in_kernel = y.kernel_index * conv.columns.kernel + x.kernel_index;
        sources[tap * count + i] = static_cast<std::int32_t>(channel * conv.weight_out_step() + in_kernel);
        if (row > 0 || mc_block.taps.empty()) return;
        mc_block.taps[in_kernel] = {static_cast<std::int32_t>(first_source), mc_block.order.mr_panel_sizes.back(),
                                    static_cast<std::int32_t>(tap * count)};
      });
    }
    mc_block.mr_panels.push_back(mr_panel);
  }
}

void add_alike_phases(Plan& plan, const AlikePhases& alike) {
  const Convolution& conv = plan.conv;
  const std::int64_t taps = alike.taps();
  const std::int64_t first_offset = std::ssize(plan.offsets);
  std::int32_t* const offsets = plan.offsets.extend(taps * plan.kc_channels);
  const std::int64_t channel_step = plan.input_phases() * plan.tiling.plane_step;
  for_each_tap(plan, alike, alike.rows.first_phase, alike.columns.first_phase,
               [&](std::int64_t tap, const auto& y, const auto& x) {
                 const std::int64_t plane = y.input_phase * std::ssize(plan.columns.input_origins) + x.input_phase;
                 const std::int64_t cell = plane * plan.tiling.plane_step + y.offset * plan.tiling.pitch + x.offset;
                 for (std::int64_t channel = 0; channel < plan.kc_channels; ++channel) {
                   offsets[channel * taps + tap] =
                       static_cast<std::int32_t>((channel * channel_step + cell) * sizeof(float));
                 }
               });
  if (conv.out_channels >= kMC) add_mr_panels(plan, alike, first_offset, kMC, plan.whole_mc_block);
  add_mr_panels(plan, alike, first_offset, conv.out_channels % kMC, plan.last_mc_block);
}

bool suits_direct(const Convolution& conv) {
  return conv.out_channels < kernels::kMR && conv.weight_group_step() <= kMostDirectDepth &&
         conv.columns.strided >= kNR && !prefers(Variant::kConvGemm, false);
}

/// With too few channels to fill an MR panel, phases have to.
bool lines_up(const Plan& plan) { return plan.conv.out_channels < kernels::kMR && !plan.is_direct; }

ConvPhases phases_of(const Plan& plan, const ConvAxis& axis) {
  return plan.conv.transposed ? transposed_phases(axis, lines_up(plan)) : forward_phases(axis);
}

/// Whether a dilation spreads a few taps so far that a tile which is not mostly halo would overflow the cache.
bool has_sparse_rows(const Plan& plan) {
  const std::int64_t taps = std::ssize(plan.rows.taps);
  const std::int64_t width = std::min<std::int64_t>(plan.columns.positions, 6 * kNR) + plan.columns.halo;
  return taps <= 7 && plan.rows.halo >= 2 * taps && plan.rows.halo > kPackedBudget / plan.packed_planes() / width;
}

/// Whether two rows would fill an NR panel but for their halo, and enough outputs share the cost of packing without it.
bool pairs_rows(const Plan& plan) {
  return plan.columns.positions == kNR / 2 && plan.columns.halo < kNR && plan.rows.positions > 1 &&
         plan.conv.out_channels >= 4 * kMC;
}

}  // namespace

Plan::Plan(const Convolution& convolution)
    : conv(convolution),
      is_direct(suits_direct(conv)),
      rows(phases_of(*this, conv.rows)),
      columns(phases_of(*this, conv.columns)) {
  const auto packed_side = [](const ConvPhases& axis) { return static_cast<double>(axis.positions + axis.halo); };
  if (output_phases() == 0 || packed_planes() == 0 || conv.weight_out_step() > kMostAddressable / kMC ||
      packed_side(rows) * packed_side(columns) > 0x1p50) {
    return;
  }

  if (has_sparse_rows(*this)) rows.separate_offsets();
  if (pairs_rows(*this)) columns.separate_offsets();
  tiling = choose_tiling(*this);
  while (!fits(*this)) {
    if (tiling.rows == 1 && tiling.columns <= kNR) return;
    tiling =
        tiling_of(*this, 1, ceil_div(tiling.rows, 2), tiling.rows > 1 ? tiling.columns : ceil_div(tiling.columns, 2));
  }

  kc_channels = choose_kc(*this);
  // A tap that meets no input has no place.
  if (conv.out_channels >= 8 && taps() >= 4 && taps() == conv.rows.kernel * conv.columns.kernel) {
    if (conv.out_channels >= kMC) whole_mc_block.taps.extend(taps());
    if (conv.out_channels % kMC != 0) last_mc_block.taps.extend(taps());
  }

  using enum ConvPhases::Grouping;
  const auto grouping = is_direct ? kNone : lines_up(*this) ? kSharedTaps : kWholePhases;
  const ConvPhases::Groups column_groups = columns.grouped(grouping);
  for (const ConvPhases::Alike& down : rows.grouped(grouping)) {
    for (const ConvPhases::Alike& across : column_groups) add_alike_phases(*this, {down, across});
  }
}

}  // namespace kernlet::conv
