#pragma once

#include <algorithm>
#include <limits>

#include "base/storage.h"
#include "ops/pool/kernels/kernels.h"
#include "ops/pool/max_pool.h"

namespace kernlet::pool {

inline constexpr double kNanosecondsPerCell = 0.15;
/// About how many input cells one call of a kernel reads.
inline constexpr std::int64_t kCellsPerCall = kL2Floats / 4;

inline kernels::CellRange range_of(Window window, std::int64_t origin = 0) {
  return {static_cast<std::int32_t>(window.begin - origin), static_cast<std::int32_t>(window.end - origin)};
}

/// Output rows are counted through all planes.
template <class T>
struct Job : Pooling {
  const T* input;
  T* values;
  std::int64_t* indices;
  std::int64_t planes;

  std::int64_t output_rows() const { return planes * rows.output; }
  std::int64_t cells_per_row() const { return std::max(input_plane(), output_plane()) / rows.output + 1; }
  double row_cost() const { return kNanosecondsPerCell * static_cast<double>(cells_per_row()); }
  std::int64_t* indices_at(std::int64_t cell) const { return indices != nullptr ? indices + cell : nullptr; }

  void pool_fallback(std::int64_t row, std::int64_t first_column, std::int64_t end_column) const {
    const T* const plane = input + row / rows.output * input_plane();
    const Window down = rows.window(row % rows.output);
    for (std::int64_t x = first_column; x < end_column; ++x) {
      const Window across = columns.window(x);
      // A window of nothing but padding gives what it does in PyTorch: -inf, and an index beside the plane.
      const bool is_empty = down.size() <= 0 || across.size() <= 0;
      const std::int64_t index =
          is_empty ? down.begin * columns.input + across.begin : index_of_maximum(plane, columns.input, down, across);
      values[row * columns.output + x] = is_empty ? -std::numeric_limits<T>::infinity() : plane[index];
      if (indices != nullptr) indices[row * columns.output + x] = index;
    }
  }
};

/// Windows of 2 x 2 that tile the plane, but for an odd side's last row or column.
void pool_2x2(const Job<float>& job);

bool fits_4x4(const Job<float>& job);
void pool_4x4(const Job<float>& job);

/// Any windows that are not empty and fit a strip.
void pool_narrow_windows(const Job<float>& job);

}  // namespace kernlet::pool
