#pragma once

#include "base/operator.h"
#include "ops/elementwise/kernels/kernels.h"

// The one broadcasting loop. An elementwise function turns its arguments into an Expression, from which its check and
// its run both follow.
namespace kernlet::elementwise {

struct Expression {
  /// Promotes the operands' types, and refuses those that the formula does not take. Operands after the first
  /// `deciding` ones, such as an activation's options, are converted to the type of the others.
  Expression(Formula own_formula, std::initializer_list<TensorOrScalar> given, std::size_t deciding = 3);

  /// A placeholder of the shape that the operands broadcast to.
  Tensor result() const;
  void evaluate(const Tensor& output) const;

  Formula formula;
  std::array<TensorOrScalar, 3> operands;
  std::size_t arity;
  /// What the formula is computed in.
  DType dtype;
};

/// One formula on floats, of any count.
void apply(Formula formula, kernels::ElementwiseBlock<float> block);

/// PyTorch's rule: a 0-d tensor or a number counts only if it is of a higher kind (bool, integer, floating).
DType result_type(std::span<const TensorOrScalar> operands);

/// Makes one value for each channel, or one for all, broadcast along dimension 1 of `input`.
Tensor along_channels(const Tensor& values, const Tensor& input);

constexpr Gives gives_of(formulas::Types types) {
  return types == formulas::kPredicate    ? Gives::kBool
         : types == formulas::kFloating   ? Gives::kFloating
         : types == formulas::kToFloating ? Gives::kPromotedToFloating
                                          : Gives::kPromoted;
}

template <auto ToExpression>
struct Lowered;

template <class... Parameters, Expression (*ToExpression)(Parameters...)>
struct Lowered<ToExpression> {
  static Tensor check(Parameters... arguments) { return ToExpression(arguments...).result(); }
  static void run(const Tensor& output, Parameters... arguments) { ToExpression(arguments...).evaluate(output); }
  static std::optional<Expression> lower(ArgumentList list) { return with_typed<Parameters...>(list, ToExpression); }
};

/// The operator of a function that gives an Expression.
template <auto ToExpression>
constexpr auto declare(const char* name, const char* parameters, Gives gives) {
  return Operator({name, parameters, gives, each_element, Lowered<ToExpression>::lower}, Lowered<ToExpression>::check,
                  Lowered<ToExpression>::run);
}

}  // namespace kernlet::elementwise
