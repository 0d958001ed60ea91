#pragma once

#include <kernlet/scalar.h>

#include "kernels/elementwise.h"
#include "runtime/call.h"

namespace kernlet::elementwise {

using kernels::Formula;

/// The one broadcasting loop. The operands broadcast to `shape`, and the result has the dtype of `x`.
/// Integers take only the formulas that keep them whole: adding, subtracting, multiplying and clamping.
Tensor apply(const runtime::Call& call, Formula formula, const Shape& shape, const Tensor& x, const Tensor& y = {},
             const Tensor& z = {});

/// A formula of one floating operand.
Tensor map(const runtime::Call& call, Formula formula, const Tensor& input);

Tensor clamp(const runtime::Call& call, const Tensor& input, const std::optional<Scalar>& min,
             const std::optional<Scalar>& max);

/// The shape that both broadcast to, once they are known to have one dtype.
Shape check_operands(const runtime::Call& call, const Tensor& input, const Tensor& other);

/// A 0-d tensor. An integer dtype refuses a fraction; what is merely too large wraps or overflows, unless `must_fit`.
Tensor tensor_of(const runtime::Call& call, const Scalar& number, const char* name, DType dtype, bool must_fit);

}  // namespace kernlet::elementwise
