#pragma once

#include <kernlet/gradient.h>

namespace kernlet::nn::functional {

struct PoissonNLLLossFuncOptions {
  using reduction_t = OneOf<kNone, kMean, kSum>;

  KERNLET_OPTION(bool, log_input, true);
  KERNLET_OPTION(bool, full, false);
  KERNLET_OPTION(double, eps, 1e-8);
  KERNLET_OPTION(reduction_t, reduction, kMean);

  static constexpr StructInfo kInfo{"PoissonNLLLossOptions", "PoissonNLLLossFuncOptions"};
  static void fields(auto&& field) {
    using Self = PoissonNLLLossFuncOptions;
    field("log_input", &Self::log_input_, "Whether the input is the logarithm of the rate, rather than the rate.");
    field("full", &Self::full_, "Adds Stirling's approximation of log(target!) where the target is above 1.");
    field("eps", &Self::eps_, "Added to a rate inside the logarithm. Unused when the input is a logarithm.");
    field("reduction", &Self::reduction_, "Keeps every element's loss, or takes their mean or sum.");
  }
};

/// The negative log likelihood of the counts in `target`, which may be integers, under a Poisson distribution. `input`
/// is the logarithm of the rate, or the rate if `log_input` is false. Both broadcast.
Tensor poisson_nll_loss(const Tensor& input, const Tensor& target, const PoissonNLLLossFuncOptions& options = {});

struct PoissonNLLLossGradients {
  Tensor input;
  /// In the input's type, also where the target holds integers.
  Tensor target;

  static constexpr StructInfo kInfo{"Gradients"};
  static void fields(auto&& field) {
    field("input", &PoissonNLLLossGradients::input);
    field("target", &PoissonNLLLossGradients::target);
  }
};

/// The gradients of `poisson_nll_loss`, summed back over broadcasts. `grad_output` has the loss's shape; for a mean or
/// a sum a number will do, and is usually 1.
PoissonNLLLossGradients poisson_nll_loss_backward(const TensorOrScalar& grad_output, const Tensor& input,
                                                  const Tensor& target, const PoissonNLLLossFuncOptions& options = {},
                                                  Only only = {});

}  // namespace kernlet::nn::functional
