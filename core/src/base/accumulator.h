#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

// A running float sum of like terms drifts by up to 2e-8 of itself for each term. So a kernel sums only a few hundred
// terms in its own type, and a longer sum goes into an accumulator.
namespace kernlet {

/// A double that keeps the rounding error of each addition (Knuth's two-sum), and adds it back at the end.
class CompensatedSum {
 public:
  constexpr CompensatedSum(double start = 0) : sum_(start) {}

  void operator+=(double term) {
    const double next = sum_ + term;
    const double added = next - sum_;
    error_ += (sum_ - (next - added)) + (term - added);
    sum_ = next;
  }

  /// Beside an infinity the error is NaN, and adding an error of 0 would lose the sign of -0.
  explicit operator double() const { return std::isfinite(error_) && error_ != 0 ? sum_ + error_ : sum_; }

 private:
  double sum_;
  double error_ = 0;
};

/// Sums any number of `T`s to the precision of `T`. It is twice as wide.
template <class T>
using Accumulator = std::conditional_t<std::is_same_v<T, float>, double, CompensatedSum>;

template <class T>
T rounded(const Accumulator<T>& total) {
  return static_cast<T>(static_cast<double>(total));
}

/// The sum of a row of float or double values, with an error that does not grow with their number.
template <class T>
double sum_of(const T* values, std::int64_t count);

/// Moves partial sums into their totals, and leaves them at 0.
template <class T>
void carry(T* partial, Accumulator<T>* totals, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) {
    totals[i] += partial[i];
    partial[i] = 0;
  }
}

/// Adds what has been carried back to the partial sums, which are then the whole ones.
template <class T>
void add_carried(T* partial, const Accumulator<T>* totals, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) {
    Accumulator<T> total = totals[i];
    total += partial[i];
    partial[i] = rounded<T>(total);
  }
}

}  // namespace kernlet
