#include <kernlet/kernlet.h>

#include "bind.h"

namespace kernlet::js {

namespace F = nn::functional;

template <>
struct Codec<Quantized> {
  static Reply write(const Quantized& result) {
    return record({{"output", result.output}, {"outputMin", result.output_min}, {"outputMax", result.output_max}});
  }
};

EMSCRIPTEN_BINDINGS(operators) {
  bind_options<F::AdaptiveMaxPool2dFuncOptions>("AdaptiveMaxPool2dFuncOptions", "AdaptiveMaxPool2dOptions");
  bind_options<F::MaxUnpool2dFuncOptions>("MaxUnpool2dFuncOptions", "MaxUnpool2dOptions");
  bind_options<F::ConvTranspose2dFuncOptions>("ConvTranspose2dFuncOptions");
  bind_options<F::GridSampleFuncOptions>("GridSampleFuncOptions");
  bind_options<F::AffineGridFuncOptions>("AffineGridFuncOptions");
  bind_options<nn::PoissonNLLLossOptions>("PoissonNLLLossOptions", "PoissonNLLLossFuncOptions");
  bind_options<QuantizeOptions>("QuantizeOptions");

  bind_function("adaptiveMaxPool2d", &F::adaptive_max_pool2d);
  bind_function("adaptiveMaxPool2dWithIndices", &F::adaptive_max_pool2d_with_indices);
  bind_function("maxUnpool2d", &F::max_unpool2d);
  bind_function("convTranspose2d", &F::conv_transpose2d);
  bind_function("gridSample", &F::grid_sample);
  bind_function("affineGrid", static_cast<Tensor (*)(const Tensor&, const F::AffineGridFuncOptions&)>(&F::affine_grid));
  bind_function("poissonNllLoss", &F::poisson_nll_loss);
  bind_function("quantizedConcat", &quantized_concat);
  bind_function("quantize", &quantize);
  bind_function("dequantize", &dequantize);
}

}  // namespace kernlet::js
