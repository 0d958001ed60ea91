#pragma once

// The elementwise functions that take nothing but their operands. From each line come the function, the tensor's
// method, and all that follows from an operator's declaration. Its formula has the same name, in
// core/src/ops/elementwise/formulas.h.

// clang-format off
#define KERNLET_UNARY_FUNCTIONS(X)                                                          \
  /** Each element with its sign turned. */                                X(neg)           \
  /** The absolute value of each element. */                               X(abs)           \
  /** The square root of each element. */                                  X(sqrt)          \
  /** `1 / sqrt(x)` of each element. */                                    X(rsqrt)         \
  /** `1 / x` of each element. */                                          X(reciprocal)    \
  /** e to the power of each element. */                                   X(exp)           \
  /** The natural logarithm of each element. */                            X(log)           \
  /** The sine of each element. */                                         X(sin)           \
  /** The cosine of each element. */                                       X(cos)           \
  /** The hyperbolic tangent of each element. */                           X(tanh)          \
  /** The error function of each element. */                               X(erf)           \
  /** Rounds each element down. */                                         X(floor)         \
  /** Rounds each element up. */                                           X(ceil)          \
  /** Rounds each element to the nearest integer, and a tie to the even. */X(round)         \
  /** True where an element is 0. */                                       X(logical_not)   \
  /** `1 / (1 + exp(-x))` of each element. */                              X(sigmoid)       \
  /** Replaces what is negative with 0. NaN stays NaN. */                  X(relu)          \
  /** Brings each element within 0 and 6. */                               X(relu6)         \
  /** `x * sigmoid(x)` of each element. */                                 X(silu)          \
  /** `x * tanh(softplus(x))` of each element. */                          X(mish)          \
  /** `x * relu6(x + 3) / 6` of each element. */                           X(hardswish)     \
  /** `relu6(x + 3) / 6` of each element. */                               X(hardsigmoid)   \
  /** The scaled `elu` of self-normalising networks. */                    X(selu)

#define KERNLET_BINARY_FUNCTIONS(X)                                                         \
  /** `input * other`. */                                                  X(mul)           \
  /** What is left of `input / other`, with the sign of `other`. */        X(remainder)     \
  /** The lesser of each two elements. NaN wins. */                        X(minimum)       \
  /** The greater of each two elements. NaN wins. */                       X(maximum)       \
  /** `input == other`. */                                                 X(eq)            \
  /** `input != other`. */                                                 X(ne)            \
  /** `input < other`. */                                                  X(lt)            \
  /** `input <= other`. */                                                 X(le)            \
  /** `input > other`. */                                                  X(gt)            \
  /** `input >= other`. */                                                 X(ge)            \
  /** True where neither element is 0. */                                  X(logical_and)   \
  /** True where either element is not 0. */                               X(logical_or)
// clang-format on
