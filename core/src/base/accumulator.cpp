#include "base/accumulator.h"

#include <array>
#include <numeric>

namespace kernlet {

template <class T>
double sum_of(const T* values, std::int64_t count) {
  // Short sums side by side, which the compiler makes vectors of.
  constexpr int kLanes = 16;
  constexpr int kSteps = 16;
  Accumulator<T> total = 0;
  while (count >= kLanes) {
    std::array<T, kLanes> sums{};
    for (int step = 0; step < kSteps && count >= kLanes; ++step, values += kLanes, count -= kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) sums[lane] += values[lane];
    }
    total += std::accumulate(sums.begin(), sums.end(), 0.0);
  }
  total += std::accumulate(values, values + count, 0.0);
  return static_cast<double>(total);
}

template double sum_of(const float*, std::int64_t);
template double sum_of(const double*, std::int64_t);

}  // namespace kernlet
