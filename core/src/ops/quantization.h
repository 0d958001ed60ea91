#pragma once

#include <kernlet/quantization.h>

#include "geometry/quantized_range.h"
#include "runtime/call.h"

namespace kernlet::ops {

void require_codes(const runtime::Call& call, const Tensor& codes, const char* name);

geometry::RealRange checked_range(const runtime::Call& call, float min, float max);

struct Concatenation {
  Shape shape;
  geometry::RealRange range;
};

/// Checks quantized_concat's arguments, and gives the shape and range of its result.
Concatenation check_quantized_concat(const runtime::Call& call, std::int64_t concat_dim,
                                     const std::vector<Tensor>& values, const std::vector<float>& input_mins,
                                     const std::vector<float>& input_maxes);

}  // namespace kernlet::ops
