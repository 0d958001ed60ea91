#include <kernlet/gradients.h>

#include "bind.h"

namespace kernlet::js {

namespace F = nn::functional;

template <>
struct Codec<Only> {
  static Only read(const Value& value) {
    if (value.is_absent()) return {};
    if (value.kind() != Kind::kList) value.refuse("an array of names");
    std::vector<Gradient> gradients(value.size());
    for (std::uint32_t index = 0; index < gradients.size(); ++index) {
      gradients[index] = Codec<OneOf<kInput, kWeight, kBias, kGrid, kTheta, kTarget>>::read(value[index]);
    }
    return Only(gradients);
  }
};

namespace {

Reply defined_ones(std::initializer_list<std::pair<Gradient, const Tensor*>> gradients) {
  const Reply object(Kind::kRecord);
  for (const auto& [name, tensor] : gradients) {
    if (tensor->defined()) object.set(name_of(name), to_js(*tensor));
  }
  return object;
}

/// A reduced loss's gradient may be a plain number.
F::PoissonNLLLossGradients loss_backward(const Value& grad_output, const Tensor& input, const Tensor& target,
                                         const F::PoissonNLLLossFuncOptions& options, Only only) {
  if (!grad_output.is_number()) {
    return F::poisson_nll_loss_backward(grad_output.tensor(), input, target, options, only);
  }
  const double number = grad_output.number();
  return F::poisson_nll_loss_backward(from_blob(&number, {}).to(input.dtype()), input, target, options, only);
}

}  // namespace

template <>
struct Codec<F::ConvTranspose2dGradients> {
  static Reply write(const F::ConvTranspose2dGradients& all) {
    return defined_ones({{kInput, &all.input}, {kWeight, &all.weight}, {kBias, &all.bias}});
  }
};

template <>
struct Codec<F::GridSampleGradients> {
  static Reply write(const F::GridSampleGradients& all) {
    return defined_ones({{kInput, &all.input}, {kGrid, &all.grid}});
  }
};

template <>
struct Codec<F::AffineGridGradients> {
  static Reply write(const F::AffineGridGradients& all) { return defined_ones({{kTheta, &all.theta}}); }
};

template <>
struct Codec<F::PoolingGradients> {
  static Reply write(const F::PoolingGradients& all) { return defined_ones({{kInput, &all.input}}); }
};

template <>
struct Codec<F::PoissonNLLLossGradients> {
  static Reply write(const F::PoissonNLLLossGradients& all) {
    return defined_ones({{kInput, &all.input}, {kTarget, &all.target}});
  }
};

EMSCRIPTEN_BINDINGS(gradients) {
  bind_function("adaptiveMaxPool2dBackward", &F::adaptive_max_pool2d_backward);
  bind_function("affineGridBackward", &F::affine_grid_backward);
  bind_function("convTranspose2dBackward", &F::conv_transpose2d_backward);
  bind_function("gridSampleBackward", &F::grid_sample_backward);
  bind_function("maxUnpool2dBackward", &F::max_unpool2d_backward);
  bind_function("poissonNllLossBackward", &loss_backward);
}

}  // namespace kernlet::js
