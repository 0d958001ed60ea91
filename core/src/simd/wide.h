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
#else
using WideFloats = Floats;
#endif

inline constexpr int kWideLanes = WideFloats::size;

}  // namespace kernlet::kernels::KERNLET_TARGET
