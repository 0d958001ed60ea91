#pragma once

#include <kernlet/module.h>
#include <kernlet/options.h>
#include <kernlet/tensor.h>

#include <string>

namespace kernlet::nn {

struct PoissonNLLLossOptions {
  using reduction_t = OneOf<kNone, kMean, kSum>;

  KERNLET_OPTION(bool, log_input, true);
  KERNLET_OPTION(bool, full, false);
  KERNLET_OPTION(double, eps, 1e-8);
  KERNLET_OPTION(reduction_t, reduction, kMean);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    using Self = PoissonNLLLossOptions;
    field("log_input", &Self::log_input_, "Whether the input is the logarithm of the rate, rather than the rate.");
    field("full", &Self::full_, "Adds Stirling's approximation of log(target!) where the target is above 1.");
    field("eps", &Self::eps_, "Added to a rate inside the logarithm. Unused when the input is a logarithm.");
    field("reduction", &Self::reduction_, "Keeps every element's loss, or takes their mean or sum.");
  }
};

class PoissonNLLLoss : public Module<PoissonNLLLoss> {
 public:
  explicit PoissonNLLLoss(const PoissonNLLLossOptions& initial = {}) : options(initial) {}

  Tensor forward(const Tensor& input, const Tensor& target) const;
  std::string to_string() const;

  PoissonNLLLossOptions options;
};

namespace functional {

using PoissonNLLLossFuncOptions = PoissonNLLLossOptions;

/// The negative log likelihood of the counts in `target`, which may be integers. Both arguments broadcast.
Tensor poisson_nll_loss(const Tensor& input, const Tensor& target, const PoissonNLLLossFuncOptions& options = {});

}  // namespace functional
}  // namespace kernlet::nn
