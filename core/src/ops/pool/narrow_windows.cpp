#include <array>

#include "base/buffer.h"
#include "base/parallel.h"
#include "ops/pool/job.h"
#include "simd/dispatch.h"

namespace kernlet::pool {
namespace {

using kernels::NarrowWindows;

/// See NarrowWindows::fetches_rows.
bool pays_to_fetch(const Job<float>& job, std::int64_t span) {
  if (span < 128 || job.planes * job.input_plane() <= kLastLevelFloats) return false;
  return 4 * span > 3 * job.columns.input && job.rows.dilation == 1 &&
         4 * job.rows.narrowest() * job.rows.output > 3 * job.rows.input;
}

kernels::CellRange up_to_last_tap(Window window) {
  return range_of({window.begin, window.end - floor_mod(window.size() - 1, window.step)});
}

/// Gives those of an output row's `windows` that hold a NaN their last one. The kernel's result stands for the others.
void mend_nans(const Job<float>& job, std::int64_t row, std::int64_t first, std::int64_t input_column,
               std::span<const kernels::CellRange> windows) {
  const float* const plane = job.input + row / job.rows.output * job.input_plane();
  const Window down = job.rows.window(row % job.rows.output);
  // The last NaN of each input column is found once for all the windows that share it.
  std::array<std::int32_t, NarrowWindows::kMostColumns> lasts;
  const std::int32_t span = windows.back().end;
  std::fill_n(lasts.begin(), span, -1);
  for (std::int64_t y = down.begin; y < down.end; y += down.step) {
    const auto start = static_cast<std::int32_t>(y * job.columns.input + input_column);
    for (std::int32_t x = 0; x < span; ++x) {
      if (std::isnan(plane[start + x])) lasts[x] = start + x;
    }
  }
  std::int64_t cell = row * job.columns.output + first;
  for (const auto [begin, end] : windows) {
    std::int32_t last = -1;
    for (std::int64_t x = begin; x < end; x += job.columns.dilation) last = std::max(last, lasts[x]);
    if (last >= 0) job.values[cell] = plane[last];
    if (last >= 0 && job.indices != nullptr) job.indices[cell] = last;
    ++cell;
  }
}

/// Pools the output columns from `first` on that have the given `windows`, which count from `input_column`.
void pool_strip(const Job<float>& job, std::int64_t first, std::int64_t input_column,
                std::span<const kernels::CellRange> windows) {
  constexpr std::int64_t kRows = NarrowWindows::kMostRows;
  const auto kernel = dispatch<kernels::PoolKernels>().narrow;
  const std::int64_t span = windows.back().end;
  const double cost = kRows * job.row_cost() * static_cast<double>(span) / static_cast<double>(job.columns.input);
  // Finding a window takes divisions, which would show beside a short row.
  constexpr std::int64_t kTabledRows = 32;
  std::array<kernels::CellRange, kTabledRows> first_rows;
  for (std::int64_t y = 0; y < std::min(job.rows.output, kTabledRows); ++y)
    first_rows[y] = up_to_last_tap(job.rows.window(y));
  parallel_workers(ceil_div(job.output_rows(), kRows), cost, [&](Ranges& ranges) {
    const Buffer<float> scratch(2 * kRows * (span + kRows));
    NarrowWindows strip{};
    strip.columns = windows.data();
    strip.column_count = std::ssize(windows);
    strip.first_column = offset(input_column);
    strip.span = offset(span);
    strip.row_step = static_cast<int>(job.rows.dilation);
    strip.column_step = static_cast<int>(job.columns.dilation);
    strip.width = offset(job.columns.input);
    strip.fetches_rows = pays_to_fetch(job, span);
    strip.input_end = job.input + job.planes * job.input_plane();
    strip.output_width = offset(job.columns.output);
    strip.scratch = scratch.data();
    for (std::int64_t begin = 0, end = 0; ranges.next(begin, end);) {
      const float* plane = job.input + begin * kRows / job.rows.output * job.input_plane();
      std::int64_t y = begin * kRows % job.rows.output;
      for (std::int64_t row = begin * kRows; row < end * kRows; row += kRows) {
        strip.row_count = static_cast<int>(std::min(kRows, job.output_rows() - row));
        for (int i = 0; i < strip.row_count; ++i) {
          strip.planes[i] = plane;
          strip.rows[i] = y < kTabledRows ? first_rows[y] : up_to_last_tap(job.rows.window(y));
          if (++y == job.rows.output) {
            y = 0;
            plane += job.input_plane();
          }
        }
        strip.values = job.values + row * job.columns.output + first;
        strip.indices = job.indices_at(row * job.columns.output + first);
        const unsigned suspect = kernel(strip);
        for (int i = 0; (suspect >> i) != 0; ++i) {
          if ((suspect >> i & 1U) != 0) mend_nans(job, row + i, first, input_column, windows);
        }
      }
    }
  });
}

}  // namespace

void pool_narrow_windows(const Job<float>& job) {
  const std::int64_t most = std::min<std::int64_t>(job.columns.output, NarrowWindows::kMostColumns);
  const Buffer<kernels::CellRange> windows(most);
  for (std::int64_t first = 0, count = 0; first < job.columns.output; first += count) {
    const std::int64_t origin = job.columns.origin(first);
    for (count = 0; count < std::min(most, job.columns.output - first); ++count) {
      const Window across = job.columns.window(first + count);
      if (across.end - origin > NarrowWindows::kMostColumns) break;
      windows.data()[count] = range_of(across, origin);
    }
    pool_strip(job, first, origin, {windows.data(), static_cast<std::size_t>(count)});
  }
}

}  // namespace kernlet::pool
