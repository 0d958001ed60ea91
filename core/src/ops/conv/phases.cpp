#include "ops/conv/phases.h"

#include <numeric>

namespace kernlet::conv {
namespace {

/// Makes the offsets start at 0, and moves the input's origins to match.
void rebase_offsets(ConvPhases& plan) {
  std::int64_t least = INT64_MAX;
  for (const auto& tap : plan.taps) least = std::min(least, tap.offset);
  for (auto& tap : plan.taps) {
    tap.offset -= least;
    plan.halo = std::max(plan.halo, tap.offset);
  }
  if (plan.taps.empty()) return;
  for (std::int64_t& origin : plan.input_origins) origin += least * plan.input_stride;
}

/// Taps this far apart fall in the same phase.
std::int64_t phase_period(const ConvAxis& axis) {
  return axis.dilation == 1 ? axis.stride : axis.stride / std::gcd(axis.stride, axis.dilation);
}

}  // namespace

void ConvPhases::separate_offsets() {
  decltype(input_origins) origins;
  for (Tap& tap : taps) {
    const std::int64_t origin = input_origins[tap.input_phase] + tap.offset * input_stride;
    tap = {tap.kernel_index, std::ranges::find(origins, origin) - origins.begin(), 0};
    if (tap.input_phase == std::ssize(origins)) origins.push_back(origin);
  }
  input_origins = origins;
  halo = 0;
}

ConvPhases::Groups ConvPhases::grouped(Grouping grouping) const {
  const auto reads_the_same = [](const Tap& x, const Tap& y) {
    return x.offset == y.offset && x.input_phase == y.input_phase;
  };
  // Moves `end` past the phases that have `count` taps and read the same cells as the first `count` taps of `first`.
  const auto end_of_alike = [&](std::int64_t first, std::int64_t end, std::int64_t count) {
    const Tap* const own = &taps[phases[first].first_tap];
    while (grouping != Grouping::kNone && end < std::ssize(phases) && phases[end].tap_count == count &&
           std::equal(own, own + count, &taps[phases[end].first_tap], reads_the_same)) {
      ++end;
    }
    return end;
  };
  Groups groups;
  for (std::int64_t first = 0, end = 0; first < std::ssize(phases); first = end) {
    const std::int64_t count = phases[first].tap_count;
    const std::int64_t end_of_longer = end_of_alike(first, first + 1, count);
    end = grouping == Grouping::kSharedTaps ? end_of_alike(first, end_of_longer, count - 1) : end_of_longer;
    groups.push_back({first, end - first, 0, end == end_of_longer ? count : count - 1});
    if (end != end_of_longer) groups.push_back({first, end_of_longer - first, count - 1, 1});
  }
  return groups;
}

ConvPhases transposed_phases(ConvAxis axis, bool line_up) {
  // A lone input cell has no neighbour to stride to. A stride that spans the output gives each tap its own phase,
  // where the real one would multiply mostly padding.
  if (axis.strided == 1) axis.stride = axis.dense;

  ConvPhases plan;
  plan.input = axis.strided;
  plan.output = axis.dense;
  plan.output_stride = axis.stride;
  plan.shift = line_up && axis.strided > 1 ? axis.padding % axis.stride : 0;
  plan.positions = ceil_div(axis.dense + plan.shift, axis.stride);
  plan.input_origins.push_back(0);
  const std::int64_t period = phase_period(axis);
  for (std::int64_t first = 0; first < std::min(period, axis.kernel); ++first) {
    const std::int64_t first_tap = std::ssize(plan.taps);
    for (std::int64_t tap = first; tap < axis.kernel; tap += period) {
      if (axis.first_cell(tap) >= axis.end_cell(tap)) continue;
      plan.taps.push_back({tap, 0, -floor_div(axis.dense_cell(0, tap) + plan.shift, axis.stride)});
    }
    const std::int64_t first_output = floor_mod(axis.dense_cell(0, first) + plan.shift, axis.stride) - plan.shift;
    if (const auto count = std::ssize(plan.taps) - first_tap) plan.phases.push_back({first_output, first_tap, count});
  }
  rebase_offsets(plan);
  return plan;
}

ConvPhases forward_phases(const ConvAxis& axis) {
  ConvPhases plan;
  plan.input = axis.dense;
  plan.output = axis.strided;
  plan.input_stride = axis.stride;
  plan.positions = axis.strided;
  const std::int64_t period = phase_period(axis);
  for (std::int64_t tap = 0; tap < axis.kernel; ++tap) {
    if (tap < period) plan.input_origins.push_back(floor_mod(axis.dense_cell(0, tap), axis.stride));
    if (axis.first_cell(tap) >= axis.end_cell(tap)) continue;
    plan.taps.push_back({tap, tap % period, floor_div(axis.dense_cell(0, tap), axis.stride)});
  }
  if (!plan.taps.empty()) plan.phases.push_back({0, 0, std::ssize(plan.taps)});
  rebase_offsets(plan);
  return plan;
}

}  // namespace kernlet::conv
