#pragma once

#include <kernlet/gradients.h>

#include "runtime/call.h"

namespace kernlet::ops {

/// Checks that `grad_output` is like the forward call's result, and that `only` names nothing but the `available`.
void check_backward(const runtime::Call& call, const Tensor& grad_output, const Shape& shape, DType dtype, Only only,
                    std::initializer_list<Gradient> available);

/// The sum of a row of float or double values, with an error that does not grow with their number.
template <class T>
double sum_of(const T* values, std::int64_t count);

/// How many of `count` things to take at a time, at most `most`, so that each thread gets as many parts.
/// Only for work whose result does not depend on the cut.
std::int64_t part_for_threads(std::int64_t count, std::int64_t most, std::int64_t repeats);

}  // namespace kernlet::ops
