#include "ops/backward.h"

namespace kernlet {

void check_backward(const Tensor& grad_output, const Tensor& forward, Only only,
                    std::initializer_list<Gradient> available, const Tensor& out) {
  require_defined(grad_output, "grad_output");
  require(grad_output.sizes() == forward.sizes(), "expected grad_output to have the shape of the forward result, ",
          forward.sizes(), ", got ", grad_output.sizes(), "; it comes first, before the forward arguments");
  require_same_dtype(grad_output, "grad_output", forward, "the forward result");
  require(!out.defined(), "expected no out, which only the forward call takes");
  for (const Gradient gradient : AnyGradient::kChoices) {
    if (!only.names(gradient) || Only(available).names(gradient)) continue;
    std::string names;
    for (const Gradient other : available) names += text(names.empty() ? "" : ", ", name_of(other));
    refuse("expected only to list some of ", names, ", got ", name_of(gradient));
  }
}

}  // namespace kernlet
