#pragma once

#include "simd/intrinsics.h"

// The AVX-512 build is the AVX2 build, plus these vectors for the loops that gain from them.
namespace kernlet::kernels::KERNLET_TARGET {

#ifdef KERNLET_TARGET_AVX512
using WideFloats = xsimd::batch<float, xsimd::avx512f>;

KERNLET_INLINE WideFloats multiply_add(WideFloats a, WideFloats b, WideFloats c) { return xsimd::fma(a, b, c); }
// The unmasked intrinsics set off a false warning in g++ 12.
KERNLET_INLINE WideFloats keep_max(WideFloats best, WideFloats v) { return _mm512_maskz_max_ps(0xffff, v, best); }
KERNLET_INLINE WideFloats keep_min(WideFloats best, WideFloats v) { return _mm512_maskz_min_ps(0xffff, v, best); }

KERNLET_INLINE WideFloats::register_type in_register(WideFloats::register_type values) {
  asm("" : "+v"(values));
  return values;
}

template <int A, int B, int C, int D>
KERNLET_INLINE WideFloats shuffle_quads(WideFloats x, WideFloats y) {
  return _mm512_maskz_shuffle_ps(0xffff, x, y, _MM_SHUFFLE(D, C, B, A));
}

/// The first pair of each quad, and then the second.
KERNLET_INLINE WideFloats swap_middle_pairs(WideFloats v) {
  return _mm512_castpd_ps(
      _mm512_maskz_permutexvar_pd(0xff, _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), _mm512_castps_pd(v)));
}

KERNLET_INLINE void store_first(float* target, WideFloats values, ptrdiff_t count) {
  _mm512_mask_storeu_ps(target, static_cast<__mmask16>((1U << count) - 1), values);
}
#else
using WideFloats = Floats;
#endif

inline constexpr int kWideLanes = WideFloats::size;

}  // namespace kernlet::kernels::KERNLET_TARGET
