#pragma once

#include <kernlet/conv_transpose2d.h>

#include "ops/conv/convolution.h"
#include "runtime/call.h"

namespace kernlet::ops {

/// Checks a transposed convolution's arguments, and describes it.
conv::Convolution check_conv_transpose2d(const runtime::Call& call, const Tensor& input, const Tensor& weight,
                                         const nn::functional::ConvTranspose2dFuncOptions& options);

Tensor conv_transpose2d(const runtime::Call& call, const Tensor& input, const Tensor& weight,
                        const nn::functional::ConvTranspose2dFuncOptions& options, detail::PackedWeightCache* cache);

}  // namespace kernlet::ops
