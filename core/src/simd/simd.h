#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <xsimd/xsimd.hpp>

#include "base/tuning.h"
#include "simd/builds.h"

#define KERNLET_INLINE [[gnu::always_inline]] inline
/// For loops over arrays of vectors, which stay in registers only if the loop is gone.
#define KERNLET_UNROLL _Pragma("GCC unroll 32")
#ifdef __wasm__
// V8 unrolls such a loop itself. Given unrolled code, wasm-opt would chain each accumulator's steps, which spills the
// rest.
#define KERNLET_UNROLL_BY_4
#else
#define KERNLET_UNROLL_BY_4 _Pragma("GCC unroll 4")
#endif
/// For loops that Clang would vectorise lane by lane, into longer and slower code.
#ifdef __clang__
#define KERNLET_SCALAR _Pragma("clang loop vectorize(disable)")
#else
#define KERNLET_SCALAR
#endif

#ifdef KERNLET_TARGET_NEON
// On NEON, xsimd divides and takes roots by refining estimates: x / x gives 0.99999994, and the root of infinity NaN.
template <>
inline xsimd::batch<float, xsimd::neon64> xsimd::kernel::div<xsimd::neon64>(const batch<float, neon64>& a,
                                                                            const batch<float, neon64>& b,
                                                                            requires_arch<neon>) noexcept {
  return vdivq_f32(a, b);
}
template <>
inline xsimd::batch<float, xsimd::neon64> xsimd::kernel::sqrt<xsimd::neon64>(const batch<float, neon64>& x,
                                                                             requires_arch<neon>) noexcept {
  return vsqrtq_f32(x);
}
#endif

namespace kernlet::kernels::KERNLET_TARGET {

#if defined(KERNLET_TARGET_AVX2)
using Arch = xsimd::fma3<xsimd::avx2>;
#elif defined(KERNLET_TARGET_SSE2)
using Arch = xsimd::sse2;
#elif defined(KERNLET_TARGET_NEON)
using Arch = xsimd::neon64;
#else
using Arch = xsimd::wasm;
#endif

using Floats = xsimd::batch<float, Arch>;
using Ints = xsimd::batch<std::int32_t, Arch>;
using Unsigneds = xsimd::batch<std::uint32_t, Arch>;
using Shorts = xsimd::batch<std::int16_t, Arch>;
using Bytes = xsimd::batch<std::uint8_t, Arch>;
using Mask = Floats::batch_bool_type;
using std::ptrdiff_t;

inline constexpr int kLanes = Floats::size;

struct FloatsPair {
  Floats first;
  Floats second;
};

template <class T>
KERNLET_INLINE T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KERNLET_INLINE xsimd::batch<T, Arch> load(const T* source) {
  return xsimd::batch<T, Arch>::load_unaligned(source);
}

template <class T>
KERNLET_INLINE void store(T* target, xsimd::batch<T, Arch> values) {
  values.store_unaligned(target);
}

/// The first `count` lanes; the others repeat the last of them.
KERNLET_INLINE Floats load_first(const float* source, ptrdiff_t count) {
  float lanes[kLanes];
  for (ptrdiff_t lane = 0; lane < kLanes; ++lane) lanes[lane] = source[lesser(lane, count - 1)];
  return load(lanes);
}

KERNLET_INLINE void store_first(float* target, Floats values, ptrdiff_t count) {
  float lanes[kLanes];
  store(lanes, values);
  KERNLET_SCALAR
  for (ptrdiff_t lane = 0; lane < count; ++lane) target[lane] = lanes[lane];
}

/// Asks for the cache line `distance` elements on, which need not exist. WebAssembly has no such instruction.
template <class T>
KERNLET_INLINE void prefetch([[maybe_unused]] const T* address, [[maybe_unused]] ptrdiff_t distance) {
#ifndef KERNLET_TARGET_SIMD128
  // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the array.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(address) + distance * sizeof(T)));
#endif
}

/// The same for an element that does exist, which WebAssembly can do by reading it.
template <class T>
KERNLET_INLINE void fetch(const T* address) {
#ifdef KERNLET_TARGET_SIMD128
  static_cast<void>(*static_cast<const volatile T*>(address));
#else
  prefetch(address, 0);
#endif
}

/// WebAssembly's stand-in for prefetching a stretch of memory. With nothing waiting for them, its cache lines arrive
/// many at a time, and quicker still in several streams than in one. Natively it does nothing.
#ifdef KERNLET_TARGET_SIMD128
[[gnu::noinline]] inline void fetch_all(const float* cells, ptrdiff_t count) {
  constexpr int kStreams = 8;
  const ptrdiff_t apart = count / kStreams;
  for (ptrdiff_t cell = 0; cell < apart; cell += kLineFloats) {
    KERNLET_UNROLL
    for (int stream = 0; stream < kStreams; ++stream) fetch(cells + stream * apart + cell);
  }
}
#else
KERNLET_INLINE void fetch_all(const float* /*cells*/, ptrdiff_t /*count*/) {}
#endif

/// Calls `body(start)` for vectors of `Width` that cover [0, count). The last may overlap the one before it,
/// so `count` must be 0 or at least `Width`.
template <int Width = kLanes, class Body>
KERNLET_INLINE void for_each_vector(ptrdiff_t count, const Body& body) {
  if (count < Width) return;
  for (ptrdiff_t start = 0, last = count - Width;;) {
    body(start);
    start += Width;
    if (start <= last) [[likely]]
      continue;
    if (start == count) return;
    start = last;
  }
}

/// The bits of a float or an integer, as a template argument.
struct Word {
  constexpr Word(float value) : bits(__builtin_bit_cast(std::int32_t, value)) {}
  constexpr Word(std::int32_t value) : bits(value) {}

  std::int32_t bits;
};

#ifdef KERNLET_TARGET_SIMD128
template <std::int32_t Bits>
inline std::int32_t stored_word = Bits;
#endif

/// A constant for use inside a loop. V8 builds a vector literal anew at each use, in three instructions, so in
/// WebAssembly this is a load that the compiler cannot see through.
template <Word Value>
KERNLET_INLINE Ints int_constant() {
#ifdef KERNLET_TARGET_SIMD128
  return Ints(stored_word<Value.bits>);
#else
  return Ints(Value.bits);
#endif
}

template <Word Value>
KERNLET_INLINE Floats constant() {
  return xsimd::bitwise_cast<float>(int_constant<Value>());
}

KERNLET_INLINE Ints bits_of(Floats values) { return xsimd::bitwise_cast<std::int32_t>(values); }
KERNLET_INLINE Floats from_bits(Ints bits) { return xsimd::bitwise_cast<float>(bits); }
/// All ones where the mask holds. xsimd's own cast costs an instruction.
KERNLET_INLINE Floats ones_where(Mask mask) { return __builtin_bit_cast(Floats::register_type, mask.data); }

KERNLET_INLINE bool has_nan(Floats values) { return xsimd::any(xsimd::isnan(values)); }

KERNLET_INLINE Ints lane_numbers() {
  static constexpr std::int32_t kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(kNumbers);
}

/// Adding this leaves a float below 2^22 in size rounded, ties to even, in the low bits of the sum.
inline constexpr float kRoundingBias = 0x1.8p23F;

/// For values below 2^22 in size. WebAssembly's own conversion saturates, at the cost of seven instructions.
KERNLET_INLINE Ints nearest_int(Floats values) {
  const Floats bias = constant<kRoundingBias>();
  return bits_of(values + bias) - bits_of(bias);
}

/// xsimd's gather is slower than separate loads on every target.
KERNLET_INLINE Floats gather(const float* base, const std::int32_t* offsets) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return Floats(base[offsets[Lane]]...);
  }(std::make_integer_sequence<int, kLanes>());
}

}  // namespace kernlet::kernels::KERNLET_TARGET
