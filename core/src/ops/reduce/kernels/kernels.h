#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

/// The sums are of each value less its centre. In the others, NaN wins.
enum class Reducer : std::uint8_t { kSum, kSumOfSquares, kMax, kMin };

/// `count` lines of `length` values. Rows start `pitch` apart; columns start side by side, and step by `pitch`.
template <class T>
struct Lines {
  const T* first;
  std::ptrdiff_t count;
  std::ptrdiff_t length;
  std::ptrdiff_t pitch;
  bool are_rows;
};

/// The most columns that `softmax` and `find` take.
inline constexpr std::ptrdiff_t kMostColumns = 512;

struct ReduceKernels {
  /// Gives one result for each line. `centres` has one for each too, or is null for 0.
  void (*reduce)(const Lines<float>&, Reducer, const double* centres, double* results);
  /// Where each line first has its `wanted` value, or a NaN. The length is below 2^31.
  void (*find)(const Lines<float>&, const double* wanted, std::int64_t* indices);
  /// `output` is laid out as the input, and rows follow one another.
  void (*softmax)(const Lines<float>&, bool takes_log, float* output);
};

}  // namespace kernlet::kernels
