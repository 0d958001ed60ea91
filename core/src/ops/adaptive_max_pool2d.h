#pragma once

#include <kernlet/options.h>

#include "ops/pool/max_pool.h"
#include "runtime/call.h"

namespace kernlet::ops {

/// Checks an adaptive pooling's arguments, and describes it.
pool::Pooling check_adaptive_pool2d(const runtime::Call& call, const Tensor& input, const OptionalPair& output_size);

}  // namespace kernlet::ops
