#pragma once

#include <cstddef>

#include "ops/elementwise/formulas.h"

namespace kernlet::kernels {

template <class T>
struct ElementwiseBlock {
  /// The most elements in one turn of a kernel's loop. An operand that repeats holds this many copies of its value.
  static constexpr std::ptrdiff_t kWidth = 16;

  /// Element `i` of an operand is `operands[k][i & masks[k]]`: the mask is 0 if it repeats, and otherwise all ones.
  const T* operands[3];
  std::ptrdiff_t masks[3];
  T* results;
  /// For a kernel, a multiple of `kWidth`.
  std::ptrdiff_t count;
};

struct ElementwiseKernels {
  /// A logical formula on bytes. `logical_not` is given its operand twice.
  void (*logic)(Formula, const std::uint8_t* x, const std::uint8_t* y, std::uint8_t* results, std::ptrdiff_t count);
  void (*by_formula[static_cast<int>(Formula::kCount)])(const ElementwiseBlock<float>&);
};

}  // namespace kernlet::kernels
