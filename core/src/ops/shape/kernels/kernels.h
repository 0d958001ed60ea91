#pragma once

#include <cstddef>

namespace kernlet::kernels {

/// One dimension of a copy. Steps are in bytes; the source's may be 0 or negative.
struct CopyAxis {
  std::ptrdiff_t size;
  std::ptrdiff_t source_step;
  std::ptrdiff_t target_step;
};

/// Two dimensions of cells, each of which is `cell` bytes that stay together.
struct CopyTile {
  const std::byte* source;
  std::byte* target;
  CopyAxis outer;
  CopyAxis inner;
  std::ptrdiff_t cell;
};

struct ShapeKernels {
  /// Returns false, having done nothing, for steps that it has no loop for.
  bool (*copy)(const CopyTile&);
};

}  // namespace kernlet::kernels
