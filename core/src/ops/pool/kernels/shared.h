#pragma once

#include "ops/pool/kernels/kernels.h"
#include "simd/intrinsics.h"

// These kernels report NaN through a sum, mostly of the inputs themselves, taken beside their maximum. A false alarm
// from infinities of both signs only costs time.
namespace kernlet::kernels::KERNLET_TARGET {

/// For lanes in the order of `swap_middle_pairs`.
KERNLET_INLINE void store_swapped_indices(std::int64_t* target, Ints indices) {
  store(target, xsimd::bitwise_cast<std::int64_t>(zip_quads<0>(indices, Ints(0))));
  store(target + kLanes / 2, xsimd::bitwise_cast<std::int64_t>(zip_quads<1>(indices, Ints(0))));
}

/// Swapping the pairs first, to store them as above, is slower on AVX2.
KERNLET_INLINE void store_indices(std::int64_t* target, Ints indices) {
  store(target, xsimd::bitwise_cast<std::int64_t>(xsimd::zip_lo(indices, Ints(0))));
  store(target + kLanes / 2, xsimd::bitwise_cast<std::int64_t>(xsimd::zip_hi(indices, Ints(0))));
}

/// `next` where the mask holds, given that it is never below `index`.
KERNLET_INLINE Ints advance(Ints index, Mask mask, Ints next) {
#ifdef KERNLET_TARGET_SIMD128
  // V8 makes three instructions of a select.
  return xsimd::max(index, next & bits_of(ones_where(mask)));
#else
  return bits_of(xsimd::select(mask, from_bits(next), from_bits(index)));
#endif
}

#ifdef KERNLET_TARGET_SIMD128
inline constexpr bool kComparesIntegersQuicker = true;
#else
inline constexpr bool kComparesIntegersQuicker = false;
#endif

/// A running maximum with bits compared as integers. As signed ones they order the floats that have no sign, with NaN
/// on top; other numbers leave `best` at -inf. As unsigned ones, a NaN with a sign is `greatest`.
template <int Count>
KERNLET_INLINE void take_as_integers(const Floats (&values)[Count], Floats& best, Unsigneds& greatest) {
  Ints as_signed = bits_of(values[0]);
  Unsigneds as_unsigned = xsimd::bitwise_cast<std::uint32_t>(values[0]);
  KERNLET_UNROLL
  for (int v = 1; v < Count; ++v) {
    as_signed = xsimd::max(as_signed, bits_of(values[v]));
    as_unsigned = xsimd::max(as_unsigned, xsimd::bitwise_cast<std::uint32_t>(values[v]));
  }
  best = in_order(from_bits(xsimd::max(bits_of(best), as_signed)));
  greatest = in_order(xsimd::max(greatest, as_unsigned));
}

unsigned narrow(const NarrowWindows& job);
bool wide(const WideWindows& job);
bool window_4x4(const SmallWindows& windows);
bool small_planes(const SmallPlanes& planes);

}  // namespace kernlet::kernels::KERNLET_TARGET
