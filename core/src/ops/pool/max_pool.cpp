#include "ops/pool/max_pool.h"

#include <array>

#include "ops/pool/job.h"
#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet::pool {
namespace {

using geometry::ceil_div;
using geometry::offset;
using geometry::Window;
using kernels::SmallPlanes;

/// From this width on, a window is quicker to reduce along its own rows.
constexpr std::int64_t kWideWindow = 32;
/// Up to this side, a row is too short to pay for its transposition.
constexpr std::int64_t kSmallSide = 32;
/// In WebAssembly, which cannot prefetch, a longer one is too if its windows are of a fair width.
#ifdef __EMSCRIPTEN__
constexpr std::int64_t kSmallSideOfFairWindows = 80;
#else
constexpr std::int64_t kSmallSideOfFairWindows = kSmallSide;
#endif
constexpr std::int64_t kFairWindow = 6;

template <class T>
void pool_plainly(const Job<T>& job) {
  runtime::parallel_for(job.output_rows(), 10 * job.row_cost(), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) job.pool_plainly(row, 0, job.columns.output);
  });
}

void pool_wide_windows(const Job<float>& job) {
  const auto kernel = runtime::kernel_table().max_pool->wide;
  const std::int64_t enough = ceil_div(kCellsPerCall, job.cells_per_row());
  const std::int64_t at_once = std::min(job.planes, enough >= 8 ? geometry::round_up(enough, 8) : enough);
  const auto pool_row = [&](std::int64_t first_plane, std::int64_t y) {
    const std::int64_t planes = std::min(at_once, job.planes - first_plane);
    const Window down = job.rows.window(y);
    for (std::int64_t x = 0; x < job.columns.output; ++x) {
      const Window across = job.columns.window(x);
      const std::int64_t cell = first_plane * job.output_plane() + y * job.columns.output + x;
      const bool is_one_run = across.size() == job.columns.input;
      const bool done = kernel({
          .first_plane = job.input + first_plane * job.input_plane(),
          .values = job.values + cell,
          .indices = job.indices_at(cell),
          .planes = offset(planes),
          .input_plane = offset(job.input_plane()),
          .output_plane = offset(job.output_plane()),
          .first_cell = offset(down.begin * job.columns.input + across.begin),
          .rows = offset(is_one_run ? 1 : down.size()),
          .length = offset(across.size() * (is_one_run ? down.size() : 1)),
          .pitch = offset(job.columns.input),
      });
      for (std::int64_t p = 0; !done && p < planes; ++p)
        job.pool_plainly((first_plane + p) * job.rows.output + y, x, x + 1);
    }
  };
  runtime::parallel_for(ceil_div(job.planes, at_once) * job.rows.output, job.row_cost() * static_cast<double>(at_once),
                        [&](std::int64_t begin, std::int64_t end) {
                          for (std::int64_t i = begin; i < end; ++i)
                            pool_row(i / job.rows.output * at_once, i % job.rows.output);
                        });
}

bool suits_small_planes(const Job<float>& job) {
  const std::int64_t longest = job.columns.narrowest() >= kFairWindow ? kSmallSideOfFairWindows : kSmallSide;
  const auto is_small = [&](const geometry::PoolAxis& axis) {
    // Windows that overlap by more than a cell share work in the general kernel.
    return axis.dilation == 1 && axis.kernel <= axis.stride + 1 && axis.input <= longest && axis.output <= kSmallSide;
  };
  return job.indices == nullptr && job.planes >= SmallPlanes::kFewestPlanes && is_small(job.rows) &&
         is_small(job.columns) && job.columns.narrowest() >= SmallPlanes::kNarrowestWindow;
}

void pool_small_planes(const Job<float>& job) {
  const auto kernel = runtime::kernel_table().max_pool->small;
  const auto windows_of = [](const geometry::PoolAxis& axis) {
    std::array<kernels::CellRange, kSmallSide> windows{};
    for (std::int64_t cell = 0; cell < axis.output; ++cell) windows[cell] = range_of(axis.window(cell));
    return windows;
  };
  const auto rows = windows_of(job.rows);
  const auto columns = windows_of(job.columns);
  const std::int64_t at_once =
      std::min(job.planes, geometry::round_up(kCellsPerCall / job.input_plane(), SmallPlanes::kFewestPlanes));
  // The last call takes the planes left over as well, which may be too few for one of their own.
  const std::int64_t calls = job.planes / at_once;
  const double cost = job.row_cost() * static_cast<double>(at_once * job.rows.output);
  runtime::parallel_for(calls, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t call = begin; call < end; ++call) {
      const std::int64_t first = call * at_once;
      const std::int64_t planes = call + 1 == calls ? job.planes - first : at_once;
      const bool done = kernel({
          .input = job.input + first * job.input_plane(),
          .values = job.values + first * job.output_plane(),
          .planes = offset(planes),
          .input_plane = offset(job.input_plane()),
          .width = offset(job.columns.input),
          .rows = rows.data(),
          .row_count = offset(job.rows.output),
          .columns = columns.data(),
          .column_count = offset(job.columns.output),
      });
      for (std::int64_t row = 0; !done && row < planes * job.rows.output; ++row)
        job.pool_plainly(first * job.rows.output + row, 0, job.columns.output);
    }
  });
}

template <class T>
Job<T> job_of(const Pooling& pooling, const Tensor& input, const Tensor& values, const Tensor& indices) {
  return {pooling, input.data_ptr<T>(), values.data_ptr<T>(),
          indices.defined() ? indices.data_ptr<std::int64_t>() : nullptr, input.numel() / pooling.input_plane()};
}

}  // namespace

void max_pool(const Pooling& pooling, const Tensor& input, const Tensor& values, const Tensor& indices) {
  if (values.numel() == 0) return;
  if (input.dtype() == kFloat64) {
    pool_plainly(job_of<double>(pooling, input, values, indices));
    return;
  }
  const Job<float> job = job_of<float>(pooling, input, values, indices);
  const auto& [rows, columns] = pooling;
  const bool whole_rows = columns.narrowest() == columns.input;
  const bool is_wide =
      rows.dilation == 1 && columns.dilation == 1 &&
      columns.narrowest() * (whole_rows ? std::max<std::int64_t>(rows.narrowest(), 1) : 1) >= kWideWindow;
  const bool may_be_empty = rows.dilation > rows.input || columns.dilation > columns.input;
  const bool fits_a_strip = std::min(columns.extent(), columns.input) <= kernels::NarrowWindows::kMostColumns;
  if (pooling.input_plane() > INT32_MAX / 2 || may_be_empty || !(is_wide || fits_a_strip)) {
    pool_plainly(job);
  } else if (rows.pairs_cells() && columns.pairs_cells() && columns.output >= kernels::HalvedRows::kFewestColumns) {
    halve(job);
  } else if (is_wide) {
    pool_wide_windows(job);
  } else if (suits_small_planes(job)) {
    pool_small_planes(job);
  } else if (suits_tiny_windows(job)) {
    pool_tiny_windows(job);
  } else {
    pool_narrow_windows(job);
  }
}

}  // namespace kernlet::pool
