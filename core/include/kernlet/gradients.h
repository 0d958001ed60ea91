#pragma once

#include <kernlet/adaptive_max_pool2d.h>
#include <kernlet/affine_grid.h>
#include <kernlet/conv_transpose2d.h>
#include <kernlet/grid_sample.h>
#include <kernlet/max_unpool2d.h>
#include <kernlet/poisson_nll_loss.h>

// Each function takes the gradient of an operator's result, then that operator's arguments, and gives the gradients
// of its tensors. `grad_output` has the result's shape and type. A gradient that is not wanted is left undefined.
namespace kernlet {

/// The tensor arguments that have a gradient.
enum class Gradient : std::uint8_t { kInput, kWeight, kBias, kGrid, kTheta, kTarget };
using enum Gradient;

std::string_view name_of(Gradient gradient);

/// The gradients to compute: `kGrid`, `{kWeight, kBias}`, or by default all that the call has.
class Only {
 public:
  constexpr Only() = default;
  constexpr Only(Gradient gradient) : listed_(bit(gradient)) {}
  constexpr Only(std::initializer_list<Gradient> gradients) : Only(std::span(gradients.begin(), gradients.size())) {}
  constexpr explicit Only(std::span<const Gradient> gradients) : listed_(0) {
    for (const Gradient gradient : gradients) listed_ |= bit(gradient);
  }

  constexpr bool wants(Gradient gradient) const { return listed_ == kAll || names(gradient); }
  /// Whether it was asked for by name, rather than by default.
  constexpr bool names(Gradient gradient) const { return (listed_ & bit(gradient)) != 0; }

 private:
  static constexpr unsigned kAll = 1U << 31;
  static constexpr unsigned bit(Gradient gradient) { return 1U << static_cast<unsigned>(gradient); }

  unsigned listed_ = kAll;
};

namespace nn::functional {

struct ConvTranspose2dGradients {
  Tensor input;
  Tensor weight;
  /// Defined if the options hold a bias, or if `only` names it.
  Tensor bias;
};

struct GridSampleGradients {
  Tensor input;
  Tensor grid;
};

struct AffineGridGradients {
  Tensor theta;
};

struct PoolingGradients {
  Tensor input;
};

struct PoissonNLLLossGradients {
  Tensor input;
  /// In the input's type, also where the target holds integers.
  Tensor target;
};

ConvTranspose2dGradients conv_transpose2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& weight,
                                                   const ConvTranspose2dFuncOptions& options = {}, Only only = {});

GridSampleGradients grid_sample_backward(const Tensor& grad_output, const Tensor& input, const Tensor& grid,
                                         const GridSampleFuncOptions& options = {}, Only only = {});

AffineGridGradients affine_grid_backward(const Tensor& grad_output, const Tensor& theta,
                                         const AffineGridFuncOptions& options, Only only = {});

/// Each window's gradient goes to its maximum. Where windows overlap, they add up.
PoolingGradients adaptive_max_pool2d_backward(const Tensor& grad_output, const Tensor& input,
                                              const AdaptiveMaxPool2dFuncOptions& options, Only only = {});

/// Each value gets the gradient at its index, even if a later value overwrote it.
PoolingGradients max_unpool2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& indices,
                                       const MaxUnpool2dFuncOptions& options, Only only = {});

/// `grad_output` has no dimensions unless the reduction is `kNone`. Gradients are summed back over broadcasts.
PoissonNLLLossGradients poisson_nll_loss_backward(const Tensor& grad_output, const Tensor& input, const Tensor& target,
                                                  const PoissonNLLLossFuncOptions& options = {}, Only only = {});

}  // namespace nn::functional
}  // namespace kernlet
