// The functions of kernlet/ops/elementwise_list.h.
#include <kernlet/ops/elementwise.h>

#include "ops/elementwise/expression.h"

namespace kernlet {
namespace {

using elementwise::Expression;

Expression unary(Formula formula, const Tensor& input) { return {formula, {input}}; }
Expression binary(Formula formula, const TensorOrScalar& input, const TensorOrScalar& other) {
  return {formula, {input, other}};
}

template <Formula Own>
Expression of_one(const Tensor& input) {
  return unary(Own, input);
}

template <Formula Own>
Expression of_two(const TensorOrScalar& input, const TensorOrScalar& other) {
  return binary(Own, input, other);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `lower` is the name of a template.
#define KERNLET_DECLARE(name, lower, parameters) \
  constexpr auto k_##name =                      \
      elementwise::declare<lower<Formula::name>>(#name, parameters, elementwise::gives_of(formulas::name::kTypes));
// NOLINTEND(bugprone-macro-parentheses)
#define KERNLET_UNARY(name) KERNLET_DECLARE(name, of_one, "input")
#define KERNLET_BINARY(name) KERNLET_DECLARE(name, of_two, "input other")
KERNLET_UNARY_FUNCTIONS(KERNLET_UNARY)
KERNLET_BINARY_FUNCTIONS(KERNLET_BINARY)

#define KERNLET_ADDRESS(name) &k_##name,
const Registration kRegistration("elementwise",
                                 {KERNLET_UNARY_FUNCTIONS(KERNLET_ADDRESS) KERNLET_BINARY_FUNCTIONS(KERNLET_ADDRESS)});

}  // namespace

#define KERNLET_DEFINE_UNARY(name) \
  Tensor name(const Tensor& input) { return k_##name(input); }
#define KERNLET_DEFINE_BINARY(name) \
  Tensor name(const TensorOrScalar& input, const TensorOrScalar& other) { return k_##name(input, other); }
KERNLET_UNARY_FUNCTIONS(KERNLET_DEFINE_UNARY)
KERNLET_BINARY_FUNCTIONS(KERNLET_DEFINE_BINARY)

}  // namespace kernlet
