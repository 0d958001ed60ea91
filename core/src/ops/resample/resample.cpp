#include "ops/resample/resample.h"

#include <algorithm>

#include "geometry/arithmetic.h"
#include "runtime/buffer.h"
#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet::resample {
namespace {

using geometry::offset;
using kernels::ResampleRows;
using kernels::ResampleTap;

/// Bounds a stretch's taps and the input cells it spans, and so the scratch memory, unless one cell needs more.
constexpr std::int64_t kStretchBudget = 16 << 10;
/// The kernel's scratch is eight times the span.
constexpr std::int64_t kWidestSpan = 4 * kStretchBudget;

/// The taps of consecutive output cells of one axis. Their cells count from `origin`.
struct Stretch {
  Stretch(TapsOf taps_of, int axis, std::int64_t first_cell, std::int64_t end) : first(first_cell) {
    std::int32_t last = 0;
    for (; first + count < end && std::ssize(taps) < kStretchBudget && span < kStretchBudget; ++count) {
      const std::size_t known = taps.size();
      taps_of(axis, first + count, taps);
      starts.push_back(std::ssize(taps));
      for (const ResampleTap& tap : std::span(taps).subspan(known)) {
        origin = std::min(origin, tap.cell);
        last = std::max(last, tap.cell);
      }
      span = last - origin + 1;
    }
    for (ResampleTap& tap : taps) tap.cell -= origin;
  }

  std::span<const ResampleTap> of(std::int64_t cell) const {
    return {taps.data() + starts[cell], taps.data() + starts[cell + 1]};
  }

  Taps taps;
  Shape starts{0};
  std::int64_t first;
  std::int64_t count = 0;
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
    const std::int64_t products = across.span * (std::ssize(down.taps) / down.count + 2) + 2 * std::ssize(across.taps);
    return 0.1 * static_cast<double>(products);
  }
};

void resample_plainly(const Patch& patch) {
  const bool is_wide = patch.input.dtype() == kFloat64;
  const void* const input = patch.input.data_ptr();
  void* const output = patch.output.data_ptr();
  runtime::parallel_for(patch.rows, 10 * patch.row_cost(), [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      const std::int64_t source = patch.source(row);
      const std::int64_t target = patch.target(row);
      const auto row_taps = patch.down.of(row % patch.down.count);
      for (std::int64_t column = 0; column < patch.across.count; ++column) {
        double sum = -0.0;
        for (const ResampleTap& y : row_taps) {
          for (const ResampleTap& x : patch.across.of(column)) {
            const std::int64_t at = source + y.cell * patch.width + x.cell;
            sum += y.wide_weight * x.wide_weight *
                   (is_wide ? static_cast<const double*>(input)[at] : static_cast<const float*>(input)[at]);
          }
        }
        if (is_wide) {
          static_cast<double*>(output)[target + column] = sum;
        } else {
          static_cast<float*>(output)[target + column] = static_cast<float>(sum);
        }
      }
    }
  });
}

void resample_in_lanes(const Patch& patch) {
  constexpr std::int64_t kRows = ResampleRows::kMostRows;
  const auto kernel = runtime::kernel_table().resample->resample;
  const float* const input = patch.input.data_ptr<float>();
  auto* const output = patch.output.data_ptr<float>();
  runtime::parallel_workers(geometry::ceil_div(patch.rows, kRows), kRows * patch.row_cost(),
                            [&](runtime::Ranges& ranges) {
                              const runtime::Buffer<float> scratch(kRows * (patch.across.span + kRows));
                              ResampleRows job{
                                  .rows = {},
                                  .row_count = 0,
                                  .column_taps = patch.across.taps.data(),
                                  .column_starts = patch.across.starts.data(),
                                  .column_count = offset(patch.across.count),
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
                                    job.rows[i] = {input + patch.source(row), taps.data(), taps.data() + taps.size(),
                                                   output + patch.target(row)};
                                  }
                                  kernel(job);
                                }
                              }
                            });
}

}  // namespace

void add_tap(Taps& taps, std::int64_t cell, double weight) {
  taps.push_back({static_cast<std::int32_t>(cell), static_cast<float>(weight), weight});
}

void resample(const Tensor& input, const Tensor& output, TapsOf taps_of) {
  if (output.numel() == 0) return;
  for (std::int64_t x = 0; x < output.size(-1);) {
    const Stretch across(taps_of, 1, x, output.size(-1));
    for (std::int64_t y = 0; y < output.size(-2);) {
      const Stretch down(taps_of, 0, y, output.size(-2));
      const bool in_lanes = input.dtype() == kFloat32 && across.span <= kWidestSpan;
      (in_lanes ? resample_in_lanes : resample_plainly)({input, output, down, across});
      y += down.count;
    }
    x += across.count;
  }
}

}  // namespace kernlet::resample
