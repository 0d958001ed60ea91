#pragma once

#include <array>

#include "ops/conv/convolution.h"
#include "ops/conv/kernels/kernels.h"

namespace kernlet::conv {

/// Positions, or images, [first, first + count).
struct Span {
  std::int64_t first;
  std::int64_t count;

  bool operator==(const Span&) const = default;
};

/// The part of a row or column of `count` cells, `stride` apart from `origin` on, that lies within [0, size).
Span clip(std::int64_t origin, std::int64_t stride, std::int64_t count, std::int64_t size);

/// Copies windows of a float32 input into scratch, and makes the cells of a pad that was fused into the convolution.
class InputReader {
 public:
  /// `count` rows or columns of the padded input, `stride` apart from `origin` on. They may reach outside it.
  struct Line {
    std::int64_t origin;
    std::int64_t stride;
    std::int64_t count;
  };

  struct Window {
    std::array<Line, 2> lines;
    /// Its rows and columns that lie in the input itself, and those that `copy` writes. The others stand for zeros.
    std::array<Span, 2> real;
    std::array<Span, 2> written;
  };

  InputReader(const Convolution& conv, const Operands& operands);

  Window window(const Line& rows, const Line& columns) const;
  /// Copies the window from `planes` of the input that are `apart` planes apart. `target` is the place of its first
  /// cell.
  void copy(const Window& window, Span planes, std::int64_t apart, float* target, const kernels::Steps& steps) const;

 private:
  /// The cell of the input that one of the padded input holds.
  std::int64_t source_of(const Window& window, int side, std::int64_t index) const;
  void copy_padding(const Window& window, const float* plane, float* target, std::int64_t pitch) const;

  const kernels::ConvKernels& kernels_;
  const float* cells_;
  Pair sides_;
  Pair padded_sides_;
  Padding padding_;
};

}  // namespace kernlet::conv
