#include "golden/functions.h"
#include "reference/reference.h"

namespace kernlet::test::golden {
namespace {

namespace F = nn::functional;

/// The reference's type picks the library's overload.
template <class Signature>
Binding both(std::type_identity_t<Signature>* library, Signature* reference) {
  return {calling(library), calling(reference)};
}

const Bindings kOperators{
    {"adaptiveMaxPool2d", both(F::adaptive_max_pool2d, reference::adaptive_max_pool2d)},
    {"adaptiveMaxPool2dWithIndices",
     both(F::adaptive_max_pool2d_with_indices, reference::adaptive_max_pool2d_with_indices)},
    {"maxUnpool2d", both(F::max_unpool2d, reference::max_unpool2d)},
    {"convTranspose2d", both(F::conv_transpose2d, reference::conv_transpose2d)},
    {"gridSample", both(F::grid_sample, reference::grid_sample)},
    {"affineGrid", both(F::affine_grid, reference::affine_grid)},
    {"poissonNllLoss", both(F::poisson_nll_loss, reference::poisson_nll_loss)},
    {"quantizedConcat", both(quantized_concat, reference::quantized_concat)},
    {"quantize", both(quantize, reference::quantize)},
    {"dequantize", both(dequantize, reference::dequantize)},
};

}  // namespace
}  // namespace kernlet::test::golden
