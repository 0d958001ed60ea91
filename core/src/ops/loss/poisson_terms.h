#pragma once

#include <cmath>
#include <numbers>

namespace kernlet::loss {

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

/// One element's gradients, term by term as PyTorch's autograd takes them.
template <class T>
struct PoissonSlopes {
  PoissonSlopes(T input, T target, T grad, bool log_input, bool full, T eps)
      : of_input(log_input ? grad * std::exp(input) - grad * target : grad - grad * target / (input + eps)),
        of_target(-grad * (log_input ? input : std::log(input + eps))) {
    // As in PyTorch, a negative or infinite target gives NaN. A count of 0 does not.
    if (full && !(target >= 0 && target <= 1)) of_target += grad * (std::log(target) + (0 * target + T(0.5)) / target);
  }

  T of_input;
  T of_target;
};

}  // namespace kernlet::loss
