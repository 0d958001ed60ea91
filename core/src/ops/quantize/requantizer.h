#pragma once

#include <array>

#include "ops/quantize/kernels/kernels.h"
#include "ops/quantize/range.h"

namespace kernlet::quantization {

/// Turns 8-bit quantized values of one range into those of another, by the quickest method that gives all 256 exactly.
class Requantizer {
 public:
  Requantizer(RealRange from, RealRange to);

  /// Rows may be of any length.
  void requantize(const kernels::RequantizeRows& rows) const;

 private:
  enum class Method : std::uint8_t { kTable, kNibbles, kLine };

  bool fit_line(float slope);
  void requantize_long_rows(const kernels::RequantizeRows& rows) const;

  const kernels::QuantizeKernels* kernels_;
  Method method_ = Method::kTable;
  std::array<std::uint8_t, 256> table_{};
  kernels::NibbleTable nibbles_{};
  kernels::LineTable line_{};
};

}  // namespace kernlet::quantization
