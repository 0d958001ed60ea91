#pragma once

#include "simd/simd.h"

// What xsimd lacks, or does lane by lane. A "quad" is a 128-bit part of a vector: two on AVX2, otherwise one.
//
//   keep_max(best, v), keep_min(best, v)  `v` if it is strictly better, so ties and NaN keep `best`
//   shuffle_quads<A, B, C, D>(x, y)       x[A], x[B], y[C], y[D] in each quad
//   deinterleave(x, y)                    the even lanes of both, and the odd ones
//   swap_middle_pairs(v)                  lanes 0, 1, 4, 5, 2, 3, 6, 7; with one quad, `v`
//   zip_quads<Half>(x, y)                 a half of each quad of both, lane by lane: x[0], y[0], x[1], y[1] for 0
//   load_quads(low, high)                 four floats from each; `high` is unused with one quad
//   store_quad(target, v, quad)           the four floats of one quad
//   load_two_pairs(base, offsets)         base[offsets[0]], the float after it, and the same for offsets[1];
//                                         a second quad does that for offsets[4] and offsets[5]
//   load_table(bytes), look_up(table, i)  a 16-entry table of bytes, where kHasLookUp
namespace kernlet::kernels::KERNLET_TARGET {

#if defined(KERNLET_TARGET_AVX2)

inline constexpr bool kFusesMultiplyAdd = true;
inline constexpr bool kHasLookUp = true;

KERNLET_INLINE Floats keep_max(Floats best, Floats v) { return _mm256_max_ps(v, best); }
KERNLET_INLINE Floats keep_min(Floats best, Floats v) { return _mm256_min_ps(v, best); }

template <int A, int B, int C, int D>
KERNLET_INLINE Floats shuffle_quads(Floats x, Floats y) {
  return _mm256_shuffle_ps(x, y, _MM_SHUFFLE(D, C, B, A));
}

KERNLET_INLINE FloatsPair deinterleave(Floats x, Floats y) {
  const Floats low = _mm256_permute2f128_ps(x, y, 0x20);
  const Floats high = _mm256_permute2f128_ps(x, y, 0x31);
  return {shuffle_quads<0, 2, 0, 2>(low, high), shuffle_quads<1, 3, 1, 3>(low, high)};
}

KERNLET_INLINE Floats swap_middle_pairs(Floats v) {
  return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(v), 0xd8));
}

template <int Half>
KERNLET_INLINE Ints zip_quads(Ints x, Ints y) {
  return Half == 0 ? _mm256_unpacklo_epi32(x, y) : _mm256_unpackhi_epi32(x, y);
}

KERNLET_INLINE Floats load_quads(const float* low, const float* high) { return _mm256_loadu2_m128(high, low); }

KERNLET_INLINE void store_quad(float* target, Floats v, int quad) {
  _mm_storeu_ps(target, quad == 0 ? _mm256_castps256_ps128(v) : _mm256_extractf128_ps(v, 1));
}

KERNLET_INLINE Floats load_two_pairs(const float* base, const std::int32_t* offsets) {
  // Broadcasts and blends keep clear of the shuffle units, which inserts would queue for.
  const auto pair = [&](int lane) {
    double both = 0;
    __builtin_memcpy(&both, base + offsets[lane], sizeof(both));
    return _mm256_castpd_ps(_mm256_set1_pd(both));
  };
  return _mm256_blend_ps(_mm256_blend_ps(pair(0), pair(1), 0x0c), _mm256_blend_ps(pair(4), pair(5), 0xc0), 0xf0);
}

KERNLET_INLINE Bytes load_table(const std::uint8_t* bytes) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)));
}
KERNLET_INLINE Bytes look_up(Bytes table, Bytes indices) { return _mm256_shuffle_epi8(table, indices); }

#else

template <int A, int B, int C, int D>
KERNLET_INLINE Floats shuffle_quads(Floats x, Floats y) {
  return Floats(__builtin_shufflevector(x.data, y.data, A, B, C + 4, D + 4));
}

KERNLET_INLINE FloatsPair deinterleave(Floats x, Floats y) {
  return {shuffle_quads<0, 2, 0, 2>(x, y), shuffle_quads<1, 3, 1, 3>(x, y)};
}

KERNLET_INLINE Floats swap_middle_pairs(Floats v) { return v; }

template <int Half>
KERNLET_INLINE Ints zip_quads(Ints x, Ints y) {
  return Half == 0 ? xsimd::zip_lo(x, y) : xsimd::zip_hi(x, y);
}

KERNLET_INLINE Floats load_quads(const float* low, const float* /*high*/) { return load(low); }
KERNLET_INLINE void store_quad(float* target, Floats v, int /*quad*/) { store(target, v); }

KERNLET_INLINE Floats load_two_pairs(const float* base, const std::int32_t* offsets) {
  double first = 0;
  double second = 0;
  __builtin_memcpy(&first, base + offsets[0], sizeof(first));
  __builtin_memcpy(&second, base + offsets[1], sizeof(second));
  return xsimd::bitwise_cast<float>(xsimd::batch<double, Arch>(first, second));
}

KERNLET_INLINE Bytes load_table(const std::uint8_t* bytes) { return load(bytes); }

#if defined(KERNLET_TARGET_SSE2)

inline constexpr bool kFusesMultiplyAdd = false;
inline constexpr bool kHasLookUp = false;

KERNLET_INLINE Floats keep_max(Floats best, Floats v) { return _mm_max_ps(v, best); }
KERNLET_INLINE Floats keep_min(Floats best, Floats v) { return _mm_min_ps(v, best); }
Bytes look_up(Bytes table, Bytes indices);

#elif defined(KERNLET_TARGET_NEON)

inline constexpr bool kFusesMultiplyAdd = true;
inline constexpr bool kHasLookUp = true;

KERNLET_INLINE Floats keep_max(Floats best, Floats v) { return xsimd::select(v > best, v, best); }
KERNLET_INLINE Floats keep_min(Floats best, Floats v) { return xsimd::select(v < best, v, best); }
KERNLET_INLINE Bytes look_up(Bytes table, Bytes indices) { return vqtbl1q_u8(table, indices); }

#else

#ifdef __wasm_relaxed_simd__
/// An engine need not fuse. Where it does not, the package loads the other binary: see BuildKernels::is_exact.
inline constexpr bool kFusesMultiplyAdd = true;
#else
inline constexpr bool kFusesMultiplyAdd = false;
#endif
inline constexpr bool kHasLookUp = true;

KERNLET_INLINE Floats keep_max(Floats best, Floats v) { return wasm_f32x4_pmax(best, v); }
KERNLET_INLINE Floats keep_min(Floats best, Floats v) { return wasm_f32x4_pmin(best, v); }
KERNLET_INLINE Bytes look_up(Bytes table, Bytes indices) {
#ifdef __wasm_relaxed_simd__
  // V8 guards the plain one against indices above 15, in two more instructions.
  return wasm_i8x16_relaxed_swizzle(table, indices);
#else
  return wasm_i8x16_swizzle(table, indices);
#endif
}

#endif
#endif

KERNLET_INLINE Ints swap_middle_pairs(Ints v) { return bits_of(swap_middle_pairs(from_bits(v))); }

/// Stops g++ from keeping a loaded vector on the stack, to load it again for each use.
KERNLET_INLINE Floats::register_type in_register(Floats::register_type values) {
#ifdef __x86_64__
  asm("" : "+x"(values));
#endif
  return values;
}

/// Stops g++ from working an address out again inside a loop.
KERNLET_INLINE const float* in_register(const float* address) {
#ifdef __x86_64__
  asm("" : "+r"(address));
#endif
  return address;
}

/// Stops Clang from moving a value's arithmetic down to its use, which in WebAssembly would keep its operands alive.
template <class T, class AnyArch>
KERNLET_INLINE xsimd::batch<T, AnyArch> in_order(xsimd::batch<T, AnyArch> values) {
#ifdef KERNLET_TARGET_SIMD128
  asm volatile("" : "+r"(values.data));
#endif
  return values;
}

/// NaN becomes `low`.
KERNLET_INLINE Floats clamp(Floats values, Floats low, Floats high) { return keep_min(high, keep_max(low, values)); }

/// base[offsets[lane]] in `first`, and the floats after those in `second`.
KERNLET_INLINE FloatsPair load_pairs(const float* base, const std::int32_t* offsets) {
  const Floats x = load_two_pairs(base, offsets);
  const Floats y = load_two_pairs(base, offsets + 2);
  return {shuffle_quads<0, 2, 0, 2>(x, y), shuffle_quads<1, 3, 1, 3>(x, y)};
}

/// source[0], source[2] and so on. Nothing past the last of them is read.
KERNLET_INLINE Floats load_evens(const float* source) {
  return swap_middle_pairs(shuffle_quads<0, 2, 1, 3>(load(source), load(source + kLanes - 1)));
}

/// Transposes the 4 x 4 matrix in each quad of four vectors.
KERNLET_INLINE void transpose_quads(Floats* rows) {
  const Floats low01 = shuffle_quads<0, 1, 0, 1>(rows[0], rows[1]);
  const Floats high01 = shuffle_quads<2, 3, 2, 3>(rows[0], rows[1]);
  const Floats low23 = shuffle_quads<0, 1, 0, 1>(rows[2], rows[3]);
  const Floats high23 = shuffle_quads<2, 3, 2, 3>(rows[2], rows[3]);
  rows[0] = shuffle_quads<0, 2, 0, 2>(low01, low23);
  rows[1] = shuffle_quads<1, 3, 1, 3>(low01, low23);
  rows[2] = shuffle_quads<0, 2, 0, 2>(high01, high23);
  rows[3] = shuffle_quads<1, 3, 1, 3>(high01, high23);
}

/// Transposes kLanes vectors.
KERNLET_INLINE void transpose(const float* source, Floats* columns) {
  KERNLET_UNROLL
  for (int i = 0; i < kLanes; ++i) {
    const float* const quad = source + i % 4 * kLanes + i / 4 * 4;
    columns[i] = load_quads(quad, quad + (kLanes - 4) * kLanes);
  }
  KERNLET_UNROLL
  for (int quad = 0; quad < kLanes; quad += 4) transpose_quads(columns + quad);
}

KERNLET_INLINE void transpose_in_place(float* square) {
  Floats columns[kLanes];
  transpose(square, columns);
  KERNLET_UNROLL
  for (int i = 0; i < kLanes; ++i) store(square + i * kLanes, columns[i]);
}

/// a * b / 2^15 in each 16-bit lane, to within 2. No `b` is negative.
KERNLET_INLINE Shorts scale_shorts(Shorts a, Shorts b) {
#if defined(KERNLET_TARGET_AVX2)
  return _mm256_mulhrs_epi16(a, b);
#elif defined(KERNLET_TARGET_SSE2)
  return Shorts(_mm_mulhi_epi16(a, b)) << 1;
#elif defined(KERNLET_TARGET_NEON)
  return vqrdmulhq_s16(a, b);
#elif defined(__wasm_relaxed_simd__)
  return wasm_i16x8_relaxed_q15mulr(a, b);
#else
  return wasm_i16x8_q15mulr_sat(a, b);
#endif
}

/// a * b + c, fused wherever that is quicker.
KERNLET_INLINE Floats multiply_add(Floats a, Floats b, Floats c) {
#ifdef __wasm_relaxed_simd__
  return wasm_f32x4_relaxed_madd(a, b, c);
#else
  return xsimd::fma(a, b, c);
#endif
}

/// a * b + c without rounding the product, also where that takes a detour through doubles.
KERNLET_INLINE Floats exact_multiply_add(Floats a, Floats b, Floats c) {
  if constexpr (kFusesMultiplyAdd) {
    return multiply_add(a, b, c);
  } else {
    using Narrow = float __attribute__((vector_size(sizeof(Floats))));
    using Wide = double __attribute__((vector_size(2 * sizeof(Floats))));
    const Wide sum = __builtin_convertvector(__builtin_bit_cast(Narrow, a.data), Wide) *
                         __builtin_convertvector(__builtin_bit_cast(Narrow, b.data), Wide) +
                     __builtin_convertvector(__builtin_bit_cast(Narrow, c.data), Wide);
#ifdef KERNLET_TARGET_SIMD128
    // Clang would narrow the four lanes one by one.
    const auto narrow = [&](int lane) {
      return Floats(wasm_f32x4_demote_f64x2_zero(wasm_f64x2_make(sum[lane], sum[lane + 1])));
    };
    return shuffle_quads<0, 1, 0, 1>(in_order(narrow(0)), in_order(narrow(2)));
#else
    return __builtin_bit_cast(Floats::register_type, __builtin_convertvector(sum, Narrow));
#endif
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
