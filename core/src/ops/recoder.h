#pragma once

#include <array>

#include "geometry/quantized_range.h"
#include "kernels/recode.h"

namespace kernlet::ops {

/// Turns 8-bit codes of one range into those of another, by the quickest method that gives all 256 exactly.
class ByteRecoder {
 public:
  ByteRecoder(geometry::RealRange from, geometry::RealRange to);

  /// Rows may be of any length.
  void recode(const kernels::RecodeRows& rows) const;

 private:
  enum class Method : std::uint8_t { kTable, kNibbles, kLine };

  bool fit_nibbles();
  bool fit_line(float slope);
  void recode_long_rows(const kernels::RecodeRows& rows) const;

  const kernels::RecodeKernels* kernels_;
  Method method_ = Method::kTable;
  std::array<std::uint8_t, 256> table_{};
  kernels::NibbleTable nibbles_{};
  kernels::LineTable line_{};
};

}  // namespace kernlet::ops
