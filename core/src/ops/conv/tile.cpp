#include "ops/conv/tile.h"

#include <utility>

#include "base/accumulator.h"
#include "simd/dispatch.h"

namespace kernlet::conv {

Tile::Tile(const Plan& plan, const Operands& operands)
    : plan_(plan),
      kernels_(dispatch<kernels::ConvKernels>()),
      input_(plan.conv, operands),
      operands_(operands),
      bias_(operands.bias.defined() ? elements<float>(operands.bias) : nullptr),
      output_(elements<float>(operands.output)),
      scratch_((plan.packed_planes() + plan.result_planes()) * plan.tiling.plane_step),
      results_(scratch_.data() + plan.packed_planes() * plan.tiling.plane_step),
      totals_(plan.has_long_sums() ? static_cast<std::size_t>(plan.result_planes() * plan.tiling.plane_step) : 0) {
  std::fill_n(written_.extend(plan.input_phases()), plan.input_phases(), std::array{Span{-1, 0}, Span{-1, 0}});
}

void Tile::pack_input(std::int64_t group, std::int64_t index) {
  const Convolution& conv = plan_.conv;
  const Tiling& tiling = plan_.tiling;
  const ConvPhases& down = plan_.rows;
  const ConvPhases& across = plan_.columns;
  const auto part = [](std::int64_t number, std::int64_t size, std::int64_t total) {
    return Span{number * size, std::min(size, total - number * size)};
  };
  const std::int64_t band = index / plan_.tiles_across();
  const Span images = part(band / plan_.tiles_down(), tiling.images, conv.batch);
  const Span rows = part(band % plan_.tiles_down(), tiling.rows, down.positions);
  const Span columns = part(index % plan_.tiles_across(), tiling.columns, across.positions);
  // The lists of NR panels and outputs are then out of date.
  if (images.count != images_.count || columns != columns_) rows_ = {};
  group_ = group;
  images_ = images;
  packed_rows_ = rows;
  columns_ = columns;

  const std::int64_t phases = plan_.input_phases();
  for (std::int64_t phase = 0; phase < phases; ++phase) {
    const std::int64_t top = down.input_origins[phase / std::ssize(across.input_origins)];
    const std::int64_t left = across.input_origins[phase % std::ssize(across.input_origins)];
    const InputReader::Window window =
        input_.window({top + rows.first * down.input_stride, down.input_stride, rows.count + down.halo},
                      {left + columns.first * across.input_stride, across.input_stride, columns.count + across.halo});
    const bool halo_changed = std::exchange(written_[phase], window.written) != window.written;
    for (std::int64_t channel = 0; channel < conv.in_channels; ++channel) {
      float* const plane = scratch_.data() + (channel * phases + phase) * tiling.plane_step;
      if (halo_changed) std::fill_n(plane, tiling.plane_step, 0.0F);
      input_.copy(window, {(images.first * conv.groups + group) * conv.in_channels + channel, images.count},
                  conv.groups * conv.in_channels, plane, {offset(tiling.image_step), offset(tiling.pitch), 1});
    }
  }
}

bool Tile::select_rows(std::int64_t first, std::int64_t count) {
  if (first >= packed_rows_.count) return false;
  const Span before = std::exchange(rows_, {packed_rows_.first + first, std::min(count, packed_rows_.count - first)});
  if (rows_.count != before.count && !plan_.is_direct) list_nr_panels();
  if (rows_ != before && !plan_.skips_results()) list_outputs();
  return true;
}

// An NR panel that ends in the halo is followed by one at the start of the next row; any other carries straight on.
// So rows of whole NR panels waste nothing, and the rest waste only their halo.
void Tile::list_nr_panels() {
  nr_panels_.clear();
  std::int64_t next = 0;
  for (std::int64_t image = 0; image < images_.count; ++image) {
    for (std::int64_t row = 0; row < rows_.count; ++row) {
      const std::int64_t start = image * plan_.tiling.image_step + row * plan_.tiling.pitch;
      for (next = std::max(next, start); next < start + columns_.count; next += kernels::kNR) {
        nr_panels_.push_back(static_cast<std::int32_t>(next));
      }
    }
  }
}

void Tile::list_outputs() {
  const Convolution& conv = plan_.conv;
  const Tiling& tiling = plan_.tiling;
  const ConvPhases& down = plan_.rows;
  const ConvPhases& across = plan_.columns;
  const bool interleaves = plan_.interleaved() > 1;
  moves_.clear();
  std::int64_t next_phase = 0;
  for (const ConvPhases::Phase& row_phase : down.phases) {
    const std::int64_t top = row_phase.first_output + rows_.first * down.output_stride;
    const Span y = clip(top, down.output_stride, rows_.count, down.output);
    const std::size_t first_move = moves_.size();
    std::array<std::int64_t, kMostInterleaved> starts{};
    for (const ConvPhases::Phase& column_phase : across.phases) {
      const std::int64_t left = column_phase.first_output + columns_.first * across.output_stride;
      const Span x = clip(left, across.output_stride, columns_.count, across.output);
      const std::int64_t phase = next_phase++;
      const std::int64_t position = y.first * tiling.pitch + x.first;
      if (y.count == 0 || x.count == 0) continue;
      const kernels::BoxCopy box{
          .source = nullptr,
          .target = nullptr,
          .source_steps = {offset(tiling.image_step), offset(tiling.pitch), 1},
          .target_steps = {offset(conv.groups * conv.out_channels * conv.output_plane()),
                           offset(y.count > 1 ? down.output_stride * across.output : 0), offset(across.output_stride)},
          .images = offset(images_.count),
          .rows = offset(y.count),
          .columns = offset(x.count),
          .next_target = offset(conv.output_plane()),
      };
      const std::int64_t target =
          (top + y.first * down.output_stride) * across.output + left + x.first * across.output_stride;
      if (interleaves && moves_.size() > first_move) {
        Move& all = moves_.back();
        // Kept in the order of their first cells.
        int turn = all.phase_count++;
        for (; turn > 0 && starts[turn - 1] > target; --turn) {
          starts[turn] = starts[turn - 1];
          all.phases[turn] = all.phases[turn - 1];
          all.positions[turn] = all.positions[turn - 1];
        }
        starts[turn] = target;
        all.phases[turn] = phase;
        all.positions[turn] = position;
        all.target = starts[0];
        all.box.columns += box.columns;
      } else {
        starts[0] = target;
        moves_.push_back({box, 1, {phase}, {position}, target});
      }
    }
  }
}

kernels::BoxCopy Tile::cells_in(float* output) const {
  const auto cells = [](const ConvPhases& axis, Span positions) {
    const std::int64_t origin = positions.first * axis.output_stride - axis.shift;
    const Span inside = clip(origin, 1, positions.count * axis.output_stride, axis.output);
    return Span{origin + inside.first, inside.count};
  };
  const Convolution& conv = plan_.conv;
  const Span y = cells(plan_.rows, rows_);
  const Span x = cells(plan_.columns, columns_);
  return {
      .source = nullptr,
      .target = output + y.first * plan_.columns.output + x.first,
      .source_steps = {offset(plan_.tiling.image_step), offset(plan_.tiling.pitch), 1},
      .target_steps = {offset(conv.groups * conv.out_channels * conv.output_plane()), offset(plan_.columns.output), 1},
      .images = offset(images_.count),
      .rows = offset(y.count),
      .columns = offset(x.count),
      .next_target = offset(conv.output_plane()),
  };
}

void Tile::finish(float* output, std::int64_t channels) const {
  const kernels::BoxCopy box = cells_in(output);
  for (std::int64_t image = 0; image < box.images; ++image)
    finish_box(plan_.conv, operands_, box.target - output_ + image * box.target_steps.image, channels, box.rows,
               box.columns);
}

void Tile::fill(float* output, float bias) const {
  kernels::DirectBox direct{cells_in(output), {no_taps()}};
  direct.box.source_steps = {};
  kernels_.multiply_into(&direct, 1, 1, bias);
}

void Tile::write(const Move& move, const Sources& sources, float* output) const {
  kernels::BoxCopy box = move.box;
  box.source = sources[0];
  box.target = output + move.target;
  if (move.phase_count == 1) {
    kernels_.copy(box);
  } else {
    kernels_.interleave(box, sources.data(), move.phase_count);
  }
}

void Tile::write_results(float* output, std::int64_t channel) const {
  for (const Move& move : moves_) {
    Sources sources{};
    for (int turn = 0; turn < move.phase_count; ++turn) {
      const std::int64_t plane = channel * plan_.output_phases() + move.phases[turn];
      sources[turn] = results_ + plane * plan_.tiling.plane_step + move.positions[turn];
    }
    write(move, sources, output);
  }
}

kernels::ConvPhase Tile::phase_of(std::int64_t phase, std::int64_t channel, const float* packed_weights) const {
  const std::int64_t channels = plan_.conv.out_channels;
  const kernels::MRPanel& mr_panel = plan_.last_mc_block.mr_panels[phase * channels];
  const std::int64_t depth = mr_panel.taps * plan_.conv.in_channels;
  return {scratch_.data(), plan_.offsets.data() + mr_panel.first_offset,
          packed_weights + mr_panel.first_offset * channels + channel * depth, offset(depth)};
}

void Tile::multiply_into(float* output, std::int64_t channel, const float* packed_weights, float bias) const {
  const ConvPhases& down = plan_.rows;
  const ConvPhases& across = plan_.columns;
  const kernels::BoxCopy all = cells_in(output);
  const std::int64_t turns = std::min<std::int64_t>(down.output_stride, all.rows);
  std::array<kernels::DirectBox, kernels::kMostDirectPhases> boxes;
  int waiting = 0;
  for (std::int64_t turn = 0; turn < turns; ++turn) {
    auto& [box, phases] = boxes[waiting++];
    box = all;
    box.target += turn * across.output;
    box.target_steps.row *= offset(turns);
    box.rows = offset(ceil_div(all.rows - turn, turns));
    // The gaps between phases are phases with no taps.
    std::ranges::fill(phases, no_taps());
    const auto row_phase = std::ranges::find(down.phases, turn, &ConvPhases::Phase::first_output);
    if (row_phase != down.phases.end()) {
      std::int64_t phase = (row_phase - down.phases.begin()) * std::ssize(across.phases);
      for (const ConvPhases::Phase& column_phase : across.phases)
        phases[column_phase.first_output] = phase_of(phase++, channel, packed_weights);
    }
    if (waiting == std::ssize(boxes) || turn + 1 == turns)
      kernels_.multiply_into(boxes.data(), std::exchange(waiting, 0), static_cast<int>(across.output_stride), bias);
  }
}

void Tile::multiply_and_write(float* output, std::int64_t channel, const float* packed_weights, float bias) const {
  for (const Move& move : moves_) {
    kernels::DirectBox direct{move.box, {}};
    direct.box.target_steps = move.box.source_steps;
    direct.box.next_target = 0;
    Sources sources{};
    for (int turn = 0; turn < move.phase_count; ++turn) {
      direct.phases[0] = phase_of(move.phases[turn], channel, packed_weights);
      direct.phases[0].packed_input += move.positions[turn];
      sources[turn] = direct.box.target = results_ + turn * plan_.tiling.plane_step;
      direct.box.columns = offset(ceil_div(move.box.columns - turn, move.phase_count));
      kernels_.multiply_into(&direct, 1, 1, bias);
    }
    write(move, sources, output);
  }
}

void Tile::count_partial_sum() {
  if (++partial_sums_ % kMostPartialSums == 0) carry(results_, totals_.data(), std::ssize(totals_));
}

void Tile::add_products(const kernels::ConvProduct& product) {
  if (plan_.taps_per_cell() <= kMostKC) {
    kernels_.multiply(product);
    count_partial_sum();
    return;
  }
  // The KC block is one channel of a kernel so large that even that is too deep, so each MR panel goes a piece at a
  // time.
  kernels::MRPanel piece{};
  kernels::ConvProduct part = product;
  part.mr_panels = &piece;
  part.mr_panel_count = 1;
  for (const kernels::MRPanel& mr_panel :
       std::span(product.mr_panels, static_cast<std::size_t>(product.mr_panel_count))) {
    piece = mr_panel;
    for (std::int32_t done = 0; done < mr_panel.taps; done += piece.taps) {
      piece.taps = std::min<std::int32_t>(kMostKC, mr_panel.taps - done);
      piece.first_offset = mr_panel.first_offset + done;
      piece.continues = mr_panel.continues || done > 0;
      kernels_.multiply(part);
      count_partial_sum();
      part.weights += offset(piece.taps) * piece.rows;
    }
  }
}

void Tile::multiply(std::int64_t mc_block, std::int64_t first_channel, const float* packed_weights) {
  static constexpr std::array<float, kMC> kNoBias{};
  const Convolution& conv = plan_.conv;
  const std::int64_t first_output = group_ * conv.out_channels + mc_block * kMC;
  const float* const bias = bias_ != nullptr ? bias_ + first_output : kNoBias.data();
  if (first_channel == 0) {
    partial_sums_ = 0;
    std::ranges::fill(totals_, 0.0);
    std::fill_n(results_, totals_.size(), 0.0F);
  }
  if (!plan_.is_direct) {
    const auto& mr_panels = plan_.layout_of(mc_block).mr_panels;
    add_products({
        .packed_input = scratch_.data() + first_channel * plan_.input_phases() * plan_.tiling.plane_step +
                        (rows_.first - packed_rows_.first) * plan_.tiling.pitch,
        .channels = offset(plan_.kc_block_size(first_channel)),
        .nr_panels = nr_panels_.data(),
        .nr_panel_count = std::ssize(nr_panels_),
        .mr_panels = mr_panels.data(),
        .mr_panel_count = std::ssize(mr_panels),
        .offsets = plan_.offsets.data(),
        .weights = packed_weights,
        .bias = first_channel == 0 ? bias : nullptr,
        .results = results_,
    });
  }
  if (first_channel + plan_.kc_channels < conv.in_channels) return;

  add_carried(results_, totals_.data(), std::ssize(totals_));
  float* const outputs =
      output_ + (images_.first * conv.groups * conv.out_channels + first_output) * conv.output_plane();
  for (std::int64_t channel = 0; channel < plan_.channels_of(mc_block); ++channel) {
    float* const output = outputs + channel * conv.output_plane();
    if (plan_.skips_results()) {
      multiply_into(output, channel, packed_weights, bias[channel]);
      continue;
    }
    if (plan_.rows.has_gaps() || plan_.columns.has_gaps()) fill(output, bias[channel]);
    if (plan_.is_direct) {
      multiply_and_write(output, channel, packed_weights, bias[channel]);
    } else {
      write_results(output, channel);
    }
  }
  if (operands_.epilogue != nullptr) finish(outputs, plan_.channels_of(mc_block));
}

}  // namespace kernlet::conv
