#pragma once

#include <cmath>
#include <numbers>

namespace kernlet::geometry {

/// The parts of one element's Poisson loss.
template <class T>
struct PoissonTerms {
  PoissonTerms(T input, T target, bool log_input, bool full, T eps)
      : rate(log_input ? std::exp(input) : input),
        likelihood(target * (log_input ? input : std::log(input + eps))),
        stirling(full && target > 1
                     ? target * std::log(target) - target + std::log(2 * std::numbers::pi_v<T> * target) / 2
                     : 0) {}

  T loss() const { return rate - likelihood + stirling; }

  T rate;
  T likelihood;
  T stirling;
};

}  // namespace kernlet::geometry
