#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "base/arithmetic.h"

namespace kernlet::pool {

/// The input cells of one axis that one output cell pools: every `step`th of [begin, end).
struct Window {
  std::int64_t begin;
  std::int64_t end;
  std::int64_t step = 1;

  std::int64_t size() const { return end - begin; }
};

/// One axis of a pooling. With no `kernel` it is adaptive: the two sizes alone decide the windows.
struct PoolAxis {
  std::int64_t input;
  std::int64_t output;
  std::int64_t kernel = 0;
  std::int64_t stride = 1;
  std::int64_t padding = 0;
  std::int64_t dilation = 1;

  bool is_adaptive() const { return kernel == 0; }
  /// The cells from a fixed window's first tap to its last, padding included.
  std::int64_t extent() const { return dilation * (kernel - 1) + 1; }

  /// Leaves out the padding. It can be empty only where the dilation exceeds the input.
  Window window(std::int64_t cell) const {
    if (is_adaptive()) return {cell * input / output, ceil_div((cell + 1) * input, output)};
    const std::int64_t start = cell * stride - padding;
    return {start < 0 ? floor_mod(start, dilation) : start, std::min(start + extent(), input), dilation};
  }
  /// No window from `cell` on begins earlier.
  std::int64_t origin(std::int64_t cell) const {
    return is_adaptive() ? window(cell).begin : std::max<std::int64_t>(cell * stride - padding, 0);
  }
  /// No window is narrower, if there is no dilation.
  std::int64_t narrowest() const {
    return is_adaptive() ? input / output : std::min(window(0).size(), window(output - 1).size());
  }
  /// No window spans more cells.
  std::int64_t widest() const {
    return is_adaptive() ? ceil_div(input + output - std::gcd(input, output), output) : extent();
  }
  /// Window `i` is cells `2 i` and `2 i + 1`. An odd axis has a cell left over.
  bool pairs_cells() const {
    return is_adaptive() ? input == 2 * output : input / 2 == output && extent() == 2 && stride == 2 && padding == 0;
  }
  bool halves() const { return input == 2 * output && pairs_cells(); }
};

/// The flat index of a window's maximum: in row-major order the first maximum, but the last NaN before any number.
template <class T>
std::int64_t index_of_maximum(const T* plane, std::int64_t width, Window rows, Window columns) {
  std::int64_t best = rows.begin * width + columns.begin;
  T maximum = plane[best];
  for (std::int64_t y = rows.begin; y < rows.end; y += rows.step) {
    for (std::int64_t at = y * width + columns.begin; at < y * width + columns.end; at += columns.step) {
      if (plane[at] > maximum || std::isnan(plane[at])) {
        maximum = plane[at];
        best = at;
      }
    }
  }
  return best;
}

}  // namespace kernlet::pool
