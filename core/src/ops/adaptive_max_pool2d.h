#pragma once

#include <kernlet/options.h>

#include <tuple>

#include "ops/pool/max_pool.h"
#include "runtime/call.h"

namespace kernlet::ops {

/// Checks an adaptive pooling's arguments, and describes it.
pool::Pooling check_adaptive_pool2d(const runtime::Call& call, const Tensor& input, const OptionalPair& output_size);

/// The maxima of any pooling, and their indices or an undefined tensor.
std::tuple<Tensor, Tensor> max_pool(const runtime::Call& call, const pool::Pooling& pooling, const Tensor& input,
                                    bool with_indices);

}  // namespace kernlet::ops
