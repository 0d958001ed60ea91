#pragma once

#include <kernlet/ops/quantize.h>

#include "base/operator.h"
#include "ops/quantize/range.h"

namespace kernlet::quantization {

void require_quantized(const Tensor& quantized, const char* name);

RealRange checked_range(float min, float max);

}  // namespace kernlet::quantization
