#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

/// Of up to three operands x, y and z.
enum class Formula : std::uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  /// x within y and z. NaN stays.
  kClamp,
  /// x where it is positive, otherwise x * y.
  kLeak,
  /// x * y + z.
  kScaleAndShift,
  kExp,
  kTanh,
  kSigmoid,
};

template <class T>
struct ElementwiseBlock {
  /// The widest vector. An operand that repeats holds this many copies of its value.
  static constexpr std::ptrdiff_t kWidth = 8;

  Formula formula;
  /// Element `i` of an operand is `operands[k][i & masks[k]]`: the mask is 0 if it repeats, and otherwise all ones.
  const T* operands[3];
  std::ptrdiff_t masks[3];
  T* results;
  /// For the kernel, a multiple of `kWidth`.
  std::ptrdiff_t count;
};

struct ElementwiseKernels {
  void (*apply)(const ElementwiseBlock<float>&);
};

}  // namespace kernlet::kernels
