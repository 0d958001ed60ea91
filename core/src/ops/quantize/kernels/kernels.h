#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

/// A table of 256 quantized values that is nearly a line, in a form that byte shuffles can look up:
/// table[16 h + l] = high[h] + low[l] + bit l of (carries_low[h], carries_high[h]).
struct NibbleTable {
  std::uint8_t high[16];
  std::uint8_t low[16];
  std::uint8_t carries_low[16];
  std::uint8_t carries_high[16];
  /// Bit l in each of those bytes. As literals, V8 would build them anew at each use.
  std::uint8_t bits_low[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  std::uint8_t bits_high[16] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128};
};

/// A table that is a line: table[q] = the integer part of q * slope + intercept, rounded after each step.
struct LineTable {
  float slope;
  float intercept;
};

/// Rows shorter than this are not for the kernels.
inline constexpr std::ptrdiff_t kShortestRequantizedRow = 32;

struct RequantizeRows {
  const std::uint8_t* source;
  std::uint8_t* target;
  std::ptrdiff_t rows;
  /// The source's rows follow one another.
  std::ptrdiff_t length;
  std::ptrdiff_t target_pitch;
};

struct QuantizeKernels {
  /// Puts a table of 256 values into that form, or returns false if it is too far from a line.
  bool (*fit_nibbles)(const std::uint8_t* table, NibbleTable&);
  /// Null on a target without a byte shuffle, which has `by_line` instead.
  void (*by_nibbles)(const NibbleTable&, const RequantizeRows&);
  void (*by_line)(const LineTable&, const RequantizeRows&);
};

}  // namespace kernlet::kernels
