#pragma once

#include "simd/intrinsics.h"

// Each step of a long formula depends on the one before it. Interleaving the steps of several vectors gives the core
// independent work meanwhile. A formula's `Values` are Floats or Interleaved<Floats>.
namespace kernlet::kernels::KERNLET_TARGET {

#ifdef KERNLET_TARGET_SIMD128
/// Even. V8 spills too much with eight.
inline constexpr int kInterleaved = 6;
#else
inline constexpr int kInterleaved = 4;
#endif

template <class Vector>
struct Interleaved {
  Vector each[kInterleaved];
};

template <class T>
inline constexpr bool kIsInterleaved = false;
template <class Vector>
inline constexpr bool kIsInterleaved<Interleaved<Vector>> = true;

template <class... Operands>
concept SomeInterleaved = (kIsInterleaved<Operands> || ...);

template <class Values>
inline constexpr ptrdiff_t kLanesOf = kIsInterleaved<Values> ? kInterleaved * kLanes : kLanes;

/// An operand that is not interleaved serves every place.
template <class T>
KERNLET_INLINE auto at_place(const T& operand, int place) {
  if constexpr (kIsInterleaved<T>) {
    return operand.each[place];
  } else {
    return operand;
  }
}

template <class At>
KERNLET_INLINE auto interleaved_of(const At& at) {
  return [&]<int... Place>(std::integer_sequence<int, Place...>) __attribute__((always_inline)) {
    return Interleaved<decltype(at(0))>{{at(Place)...}};
  }(std::make_integer_sequence<int, kInterleaved>());
}

template <class Step, class... Operands>
KERNLET_INLINE auto in_step(const Step& step, const Operands&... operands) {
  if constexpr (SomeInterleaved<Operands...>) {
    // In order, or Clang would finish one vector's formula before it starts the next.
    return interleaved_of([&](int place)
                              __attribute__((always_inline)) { return in_order(step(at_place(operands, place)...)); });
  } else {
    return step(operands...);
  }
}

template <class Values>
KERNLET_INLINE Values load_as(const float* source) {
  if constexpr (kIsInterleaved<Values>) {
    return interleaved_of([&](int place) __attribute__((always_inline)) { return load(source + place * kLanes); });
  } else {
    return load(source);
  }
}

KERNLET_INLINE void store(float* target, const Interleaved<Floats>& values) {
  KERNLET_UNROLL
  for (int place = 0; place < kInterleaved; ++place) store(target + place * kLanes, values.each[place]);
}

/// Makes one vector of `values`, with `join` on pairs.
template <class Values, class Join>
KERNLET_INLINE auto joined(const Values& values, const Join& join) {
  if constexpr (kIsInterleaved<Values>) {
    auto all = join(values.each[0], values.each[1]);
    KERNLET_UNROLL
    for (int place = 2; place < kInterleaved; place += 2)
      all = join(all, join(values.each[place], values.each[place + 1]));
    return in_order(all);
  } else {
    return values;
  }
}

#define KERNLET_IN_STEP(name, step)                                                             \
  template <class... Operands>                                                                  \
    requires SomeInterleaved<Operands...>                                                       \
  KERNLET_INLINE auto name(const Operands&... operands) {                                       \
    return in_step([](auto... x) __attribute__((always_inline)) { return step; }, operands...); \
  }

#define KERNLET_OPERATOR_IN_STEP(symbol)                                                            \
  template <class A, class B>                                                                       \
    requires SomeInterleaved<A, B>                                                                  \
  KERNLET_INLINE auto operator symbol(const A& a, const B& b) {                                     \
    return in_step([](auto x, auto y) __attribute__((always_inline)) { return x symbol y; }, a, b); \
  }

KERNLET_OPERATOR_IN_STEP(+)
KERNLET_OPERATOR_IN_STEP(-)
KERNLET_OPERATOR_IN_STEP(*)
KERNLET_OPERATOR_IN_STEP(<<)
KERNLET_OPERATOR_IN_STEP(>>)
KERNLET_IN_STEP(multiply_add, multiply_add(x...))
KERNLET_IN_STEP(bits_of, bits_of(x...))
KERNLET_IN_STEP(from_bits, from_bits(x...))
KERNLET_IN_STEP(to_float, xsimd::to_float(x...))

#undef KERNLET_IN_STEP
#undef KERNLET_OPERATOR_IN_STEP

}  // namespace kernlet::kernels::KERNLET_TARGET
