#include "ops/resize/resample.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/accumulator.h"
#include "base/arithmetic.h"
#include "base/buffer.h"
#include "base/parallel.h"
#include "ops/resize/kernels/kernels.h"
#include "simd/dispatch.h"

namespace kernlet::resize {
namespace {

using kernels::ResampleRows;
using kernels::ResampleTap;

/// Bounds a stretch's taps and the input cells it spans, and so the scratch memory, unless one cell needs more.
constexpr std::int64_t kStretchBudget = 16 << 10;
/// The kernel's scratch is eight times the span.
constexpr std::int64_t kWidestSpan = 4 * kStretchBudget;

/// The taps of consecutive output cells of one axis. Their cells count from `origin`.
struct Stretch {
  Stretch(TapsOf source, int own_axis, std::int64_t first_cell, std::int64_t end, std::int64_t most_listed)
      : taps_of(source), axis(own_axis), first(first_cell) {
    std::int32_t last = 0;
    const auto list = [&](std::int64_t at, double weight) {
      const auto cell = static_cast<std::int32_t>(at);
      origin = std::min(origin, cell);
      last = std::max(last, cell);
      if (++tap_count <= most_listed) taps.push_back({cell, static_cast<float>(weight), weight});
    };
    for (; first + count < end && tap_count < kStretchBudget && span < kStretchBudget; ++count) {
      taps_of(axis, first + count, list);
      most_taps = std::max(most_taps, tap_count - starts.back());
      starts.push_back(tap_count);
      if (tap_count > 0) span = last - origin + 1;
    }
    if (tap_count == 0) origin = 0;
    for (ResampleTap& tap : taps) tap.cell -= origin;
  }

  /// False if the list would have outweighed the input. The taps are then worked out anew at each use.
  bool is_listed() const { return std::ssize(taps) == tap_count; }

  /// Only if it is listed.
  std::span<const ResampleTap> of(std::int64_t cell) const {
    return {taps.data() + starts[cell], taps.data() + starts[cell + 1]};
  }

  template <class Visit>
  void for_each_tap(std::int64_t cell, const Visit& visit) const {
    if (!is_listed())
      return taps_of(axis, first + cell, [&](std::int64_t at, double weight) { visit(at - origin, weight); });
    for (const ResampleTap& tap : of(cell)) visit(tap.cell, tap.wide_weight);
  }

  TapsOf taps_of;
  int axis;
  std::vector<ResampleTap> taps;
  Shape starts{0};
  std::int64_t first;
  std::int64_t count = 0;
  std::int64_t tap_count = 0;
  /// Of any one cell.
  std::int64_t most_taps = 0;
  std::int32_t origin = INT32_MAX;
  std::int32_t span = 0;
};

/// The part of every plane that two stretches cover. Its rows are counted through all planes.
struct Patch {
  const Tensor& input;
  const Tensor& output;
  const Stretch& down;
  const Stretch& across;
  std::int64_t width = input.size(-1);
  std::int64_t input_plane = input.size(-2) * width;
  std::int64_t output_width = output.size(-1);
  std::int64_t output_height = output.size(-2);
  std::int64_t rows = input.numel() / input_plane * down.count;

  std::int64_t source(std::int64_t row) const {
    return row / down.count * input_plane + down.origin * width + across.origin;
  }
  std::int64_t target(std::int64_t row) const {
    return (row / down.count * output_height + down.first + row % down.count) * output_width + across.first;
  }
  double row_cost() const {
    const std::int64_t products = across.span * (down.tap_count / down.count + 2) + 2 * across.tap_count;
    return 0.1 * static_cast<double>(products);
  }
};

template <class T>
void resample_fallback(const Patch& patch) {
  parallel_for(patch.rows, 10 * patch.row_cost(), [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      const T* const source = elements<T>(patch.input) + patch.source(row);
      T* const target = elements<T>(patch.output) + patch.target(row);
      for (std::int64_t column = 0; column < patch.across.count; ++column) {
        Accumulator<T> sum = -0.0;
        patch.down.for_each_tap(row % patch.down.count, [&](std::int64_t y, double row_weight) {
          patch.across.for_each_tap(column, [&](std::int64_t x, double column_weight) {
            sum += row_weight * column_weight * source[y * patch.width + x];
          });
        });
        target[column] = rounded<T>(sum);
      }
    }
  });
}

void pick_bytes(const Patch& patch) {
  parallel_for(patch.rows, patch.row_cost(), [&](std::int64_t row, std::int64_t end) {
    const std::uint8_t* previous = nullptr;
    for (; row < end; ++row) {
      const std::int64_t y = patch.down.of(row % patch.down.count).front().cell;
      const std::uint8_t* const source = elements<std::uint8_t>(patch.input) + patch.source(row) + y * patch.width;
      std::uint8_t* target = elements<std::uint8_t>(patch.output) + patch.target(row);
      // When enlarging, a row is often the one before it again.
      if (std::exchange(previous, source) == source) {
        std::memcpy(target, target - patch.output_width, patch.across.taps.size());
        continue;
      }
      for (const ResampleTap& tap : patch.across.taps) *target++ = source[tap.cell];
    }
  });
}

void resample_in_lanes(const Patch& patch) {
  constexpr std::int64_t kRows = ResampleRows::kMostRows;
  const auto kernel = dispatch<kernels::ResizeKernels>().resample;
  const float* const input = elements<float>(patch.input);
  auto* const output = elements<float>(patch.output);
  parallel_workers(ceil_div(patch.rows, kRows), kRows * patch.row_cost(), [&](Ranges& ranges) {
    const Buffer<float> scratch(kRows * (patch.across.span + kRows));
    ResampleRows job{
        .rows = {},
        .row_count = 0,
        .column_taps = patch.across.taps.data(),
        .column_starts = patch.across.starts.data(),
        .column_count = offset(patch.across.count),
        .most_column_taps = offset(patch.across.most_taps),
        .span = patch.across.span,
        .width = offset(patch.width),
        .scratch = scratch.data(),
    };
    for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
      for (; item < end; ++item) {
        job.row_count = static_cast<int>(std::min(kRows, patch.rows - item * kRows));
        for (int i = 0; i < kRows; ++i) {
          const std::int64_t row = std::min(item * kRows + i, patch.rows - 1);
          const auto taps = patch.down.of(row % patch.down.count);
          job.rows[i] = {input + patch.source(row), taps.data(), taps.data() + taps.size(), output + patch.target(row)};
        }
        kernel(job);
      }
    }
  });
}

void resample_patch(const Patch& patch) {
  if (patch.input.dtype() == kUInt8) return pick_bytes(patch);
  if (patch.input.dtype() == kFloat64) return resample_fallback<double>(patch);
  const bool in_lanes =
      uses_kernels() && patch.across.span <= kWidestSpan && patch.across.is_listed() && patch.down.is_listed();
  return in_lanes ? resample_in_lanes(patch) : resample_fallback<float>(patch);
}

}  // namespace

void add_area_taps(std::int64_t input, std::int64_t output, std::int64_t cell, AddTap add_tap) {
  const std::int64_t begin = cell * input / output;
  const std::int64_t end = ceil_div((cell + 1) * input, output);
  for (std::int64_t at = begin; at < end; ++at) add_tap(at, 1 / static_cast<double>(end - begin));
}

void resample(const Tensor& input, const Tensor& output, TapsOf taps_of) {
  if (output.numel() == 0) return;
  // A tap takes the room of four floats, and a list that is growing takes three times its own.
  const std::int64_t most_listed = std::max(kWidestSpan, input.numel() / 16);
  for (std::int64_t x = 0; x < output.size(-1);) {
    const Stretch across(taps_of, 1, x, output.size(-1), most_listed);
    for (std::int64_t y = 0; y < output.size(-2);) {
      const Stretch down(taps_of, 0, y, output.size(-2), most_listed);
      resample_patch({input, output, down, across});
      y += down.count;
    }
    x += across.count;
  }
}

}  // namespace kernlet::resize
