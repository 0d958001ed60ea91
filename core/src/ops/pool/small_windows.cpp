#include "base/buffer.h"
#include "base/parallel.h"
#include "ops/pool/job.h"
#include "simd/dispatch.h"

namespace kernlet::pool {
namespace {

using kernels::Chain;
using kernels::SmallWindows;

/// A longer axis is left to the kernel that works in strips, as the tables grow with it.
constexpr std::int64_t kMostTabled = 4096;

/// Calls `pool(plane, first row, rows)` on bands of output rows, each within one plane.
void for_each_band(const Job<float>& job, Callback<std::int64_t, std::int64_t, std::int64_t> pool) {
  const std::int64_t most_rows = ceil_div(kCellsPerCall, job.cells_per_row());
  parallel_for(job.output_rows(), job.row_cost(), [&](std::int64_t row, std::int64_t end) {
    while (row < end) {
      const std::int64_t first = row % job.rows.output;
      const std::int64_t count = std::min({end - row, job.rows.output - first, most_rows});
      pool(row / job.rows.output, first, count);
      row += count;
    }
  });
}

/// Fills in the chain that begins at each window of an axis, and calls `visit(cell, window)` for each, last to first.
void find_chains(const PoolAxis& axis, Chain* chains, Callback<std::int64_t, Window> visit) {
  Chain chain{};
  std::int64_t next_begin = -1;
  for (std::int64_t cell = axis.output - 1; cell >= 0; --cell) {
    const Window window = axis.window(cell);
    const auto stride = static_cast<std::int16_t>(window.step == 1 ? window.size() - 1 : 0);
    if (stride != chain.stride || window.end - 1 != next_begin) chain = {.stride = stride, .windows = 0};
    ++chain.windows;
    chains[cell] = chain;
    next_begin = window.begin;
    visit(cell, window);
  }
}

}  // namespace

void pool_2x2(const Job<float>& job) {
  const auto kernel = dispatch<kernels::PoolKernels>().window_2x2;
  for_each_band(job, [&](std::int64_t plane, std::int64_t first, std::int64_t count) {
    kernel({
        .plane = job.input + plane * job.input_plane(),
        .values = job.values + plane * job.output_plane(),
        .indices = job.indices_at(plane * job.output_plane()),
        .width = offset(job.columns.input),
        .first_row = offset(first),
        .rows = offset(count),
        .columns = offset(job.columns.output),
    });
  });
}

bool fits_4x4(const Job<float>& job) {
  const auto fits = [](const PoolAxis& axis) {
    return axis.widest() <= SmallWindows::kSide && axis.output <= kMostTabled;
  };
  return fits(job.rows) && fits(job.columns) && job.columns.input >= SmallWindows::kSide &&
         job.columns.output >= SmallWindows::kFewestColumns;
}

void pool_4x4(const Job<float>& job) {
  constexpr std::int64_t kSide = SmallWindows::kSide;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const std::int64_t width = job.columns.input;
  const std::int64_t columns = job.columns.output;
  const Buffer<kernels::CellRange> rows(job.rows.output);
  const Buffer<std::int32_t> starts(2 * columns);
  const Buffer<float> limits(kSide * columns);
  const Buffer<Chain> chains(job.rows.output + columns);
  Chain* const column_chains = chains.data() + job.rows.output;
  find_chains(job.rows, chains.data(),
              [&](std::int64_t y, Window down) { rows.data()[y] = range_of({down.begin * width, down.end * width}); });
  find_chains(job.columns, column_chains, [&](std::int64_t x, Window across) {
    const std::int64_t start = std::min(across.begin, width - kSide);
    starts.data()[x] = static_cast<std::int32_t>(start);
    starts.data()[columns + x] = static_cast<std::int32_t>(across.begin - start);
    for (std::int64_t cell = 0; cell < kSide; ++cell) limits.data()[cell * columns + x] = -kInfinity;
    for (std::int64_t cell = across.begin; cell < across.end; cell += across.step)
      limits.data()[(cell - start) * columns + x] = kInfinity;
  });

  const auto kernel = dispatch<kernels::PoolKernels>().window_4x4;
  for_each_band(job, [&](std::int64_t plane, std::int64_t first, std::int64_t count) {
    const std::int64_t row = plane * job.rows.output + first;
    const bool done = kernel({
        .plane = job.input + plane * job.input_plane(),
        .values = job.values + row * columns,
        .indices = job.indices_at(row * columns),
        .rows = rows.data() + first,
        .row_step = offset(job.rows.dilation * width),
        .row_count = offset(count),
        .columns = offset(columns),
        .starts = starts.data(),
        .skipped = starts.data() + columns,
        .limits = limits.data(),
        .row_chains = chains.data() + first,
        .column_chains = column_chains,
    });
    for (std::int64_t i = 0; !done && i < count; ++i) job.pool_fallback(row + i, 0, columns);
  });
}

}  // namespace kernlet::pool
