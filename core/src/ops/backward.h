#pragma once

#include "base/operator.h"

namespace kernlet {

/// Checks that `grad_output` is like `forward`, the forward call's result, and that `only` names nothing but the
/// `available`. `out` is the forward options' own, which no gradient takes.
void check_backward(const Tensor& grad_output, const Tensor& forward, Only only,
                    std::initializer_list<Gradient> available, const Tensor& out = {});

/// The placeholder for the gradient of `tensor`, or an undefined tensor if it is not `wanted`.
inline Tensor gradient_for(const Tensor& tensor, bool wanted) { return wanted ? placeholder_like(tensor) : Tensor(); }

}  // namespace kernlet
