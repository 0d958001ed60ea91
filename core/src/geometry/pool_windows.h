#pragma once

#include <cstdint>

#include "geometry/arithmetic.h"

namespace kernlet::geometry {

/// The input cells [begin, end) of one axis that one output cell pools.
struct Window {
  std::int64_t begin;
  std::int64_t end;

  std::int64_t size() const { return end - begin; }
};

/// One axis of an adaptive pooling.
struct PoolAxis {
  std::int64_t input;
  std::int64_t output;

  Window window(std::int64_t cell) const { return {cell * input / output, ceil_div((cell + 1) * input, output)}; }
  /// No window is narrower.
  std::int64_t narrowest() const { return input / output; }
  bool halves() const { return input == 2 * output; }
};

/// The flat index of a window's maximum: in row-major order the first maximum, but the last NaN before any number.
template <class T>
std::int64_t index_of_maximum(const T* plane, std::int64_t width, Window rows, Window columns) {
  std::int64_t best = rows.begin * width + columns.begin;
  T maximum = plane[best];
  for (std::int64_t y = rows.begin; y < rows.end; ++y) {
    for (std::int64_t at = y * width + columns.begin; at < y * width + columns.end; ++at) {
      if (plane[at] > maximum || std::isnan(plane[at])) {
        maximum = plane[at];
        best = at;
      }
    }
  }
  return best;
}

}  // namespace kernlet::geometry
