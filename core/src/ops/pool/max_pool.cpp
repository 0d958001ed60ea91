#include "ops/pool/max_pool.h"

#include <array>

#include "base/parallel.h"
#include "ops/pool/job.h"
#include "simd/dispatch.h"

namespace kernlet::pool {
namespace {

using kernels::SmallPlanes;

/// From this width on, a window is quicker to reduce along its own rows.
constexpr std::int64_t kWideWindow = 32;
/// Up to this side, a row is too short to pay for its transposition.
constexpr std::int64_t kSmallSide = 32;
constexpr std::int64_t kLongestSmallSide = 128;

template <class T>
void pool_fallback(const Job<T>& job) {
  parallel_for(job.output_rows(), 10 * job.row_cost(), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) job.pool_fallback(row, 0, job.columns.output);
  });
}

void pool_wide_windows(const Job<float>& job) {
  const auto kernel = dispatch<kernels::PoolKernels>().wide;
  const std::int64_t enough = ceil_div(kCellsPerCall, job.cells_per_row());
  const std::int64_t at_once = std::min(job.planes, enough >= 8 ? round_up(enough, 8) : enough);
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
        job.pool_fallback((first_plane + p) * job.rows.output + y, x, x + 1);
    }
  };
  parallel_for(ceil_div(job.planes, at_once) * job.rows.output, job.row_cost() * static_cast<double>(at_once),
               [&](std::int64_t begin, std::int64_t end) {
                 for (std::int64_t i = begin; i < end; ++i)
                   pool_row(i / job.rows.output * at_once, i % job.rows.output);
               });
}

bool fits_small_planes(const Job<float>& job) {
  const auto fits = [](const PoolAxis& axis) {
    return axis.dilation == 1 && axis.output <= kSmallSide && axis.input <= kLongestSmallSide;
  };
  return job.indices == nullptr && job.planes >= SmallPlanes::kFewestPlanes && fits(job.rows) && fits(job.columns) &&
         job.columns.narrowest() >= SmallPlanes::kNarrowestWindow;
}

bool suits_small_planes(const Job<float>& job) {
  // Windows that overlap by more than a cell share work in the kernel for narrow windows.
  const auto is_small = [](const PoolAxis& axis) { return axis.kernel <= axis.stride + 1 && axis.input <= kSmallSide; };
  return is_small(job.rows) && is_small(job.columns);
}

void pool_small_planes(const Job<float>& job) {
  const auto kernel = dispatch<kernels::PoolKernels>().small_planes;
  const auto windows_of = [](const PoolAxis& axis) {
    std::array<kernels::CellRange, kSmallSide> windows{};
    for (std::int64_t cell = 0; cell < axis.output; ++cell) windows[cell] = range_of(axis.window(cell));
    return windows;
  };
  const auto rows = windows_of(job.rows);
  const auto columns = windows_of(job.columns);
  const std::int64_t at_once =
      std::min(job.planes, round_up(kCellsPerCall / job.input_plane(), SmallPlanes::kFewestPlanes));
  // The last call takes the planes left over as well, which may be too few for one of their own.
  const std::int64_t calls = job.planes / at_once;
  const double cost = job.row_cost() * static_cast<double>(at_once * job.rows.output);
  parallel_for(calls, cost, [&](std::int64_t begin, std::int64_t end) {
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
        job.pool_fallback(first * job.rows.output + row, 0, job.columns.output);
    }
  });
}

template <class T>
Job<T> job_of(const Pooling& pooling, const Tensor& input, const Tensor& values, const Tensor& indices) {
  return {pooling, elements<T>(input), elements<T>(values),
          indices.defined() ? elements<std::int64_t>(indices) : nullptr, input.numel() / pooling.input_plane()};
}

}  // namespace

void max_pool(const Pooling& pooling, const Tensor& input, const Tensor& values, const Tensor& indices) {
  if (values.numel() == 0) return;
  if (input.dtype() == kFloat64) {
    pool_fallback(job_of<double>(pooling, input, values, indices));
    return;
  }
  const Job<float> job = job_of<float>(pooling, input, values, indices);
  const auto& [rows, columns] = pooling;
  const bool whole_rows = columns.narrowest() == columns.input;
  const std::int64_t shortest_row =
      rows.dilation == 1 && columns.dilation == 1
          ? columns.narrowest() * (whole_rows ? std::max<std::int64_t>(rows.narrowest(), 1) : 1)
          : 0;
  const bool may_be_empty = rows.dilation > rows.input || columns.dilation > columns.input;
  const bool fits_2x2 =
      rows.pairs_cells() && columns.pairs_cells() && columns.output >= kernels::HalvedRows::kFewestColumns;
  const bool fits_narrow = std::min(columns.extent(), columns.input) <= kernels::NarrowWindows::kMostColumns;
  // The kernel for wide windows reads each on its own, where that for narrow ones shares the work of a row.
  const bool shares_work = fits_narrow && columns.output > 1 && columns.kernel >= 2 * columns.stride;
  if (pooling.input_plane() > INT32_MAX / 2 || may_be_empty) return pool_fallback(job);
  if (fits_2x2 && prefers(Variant::kPool2x2, true)) return pool_2x2(job);
  if (shortest_row >= kernels::WideWindows::kShortest &&
      prefers(Variant::kPoolWide, shortest_row >= kWideWindow && !shares_work))
    return pool_wide_windows(job);
  if (fits_small_planes(job) && prefers(Variant::kPoolSmallPlanes, suits_small_planes(job)))
    return pool_small_planes(job);
  if (fits_4x4(job) && prefers(Variant::kPool4x4, true)) return pool_4x4(job);
  if (fits_narrow && prefers(Variant::kPoolNarrow, true)) return pool_narrow_windows(job);
  pool_fallback(job);
}

}  // namespace kernlet::pool
