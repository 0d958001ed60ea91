#pragma once

#include "kernels/intrinsics.h"
#include "kernels/max_pool.h"

// These kernels report NaN through a sum, mostly of the inputs themselves, taken beside their maximum. A false alarm
// from infinities of both signs only costs time.
namespace kernlet::kernels::KERNLET_TARGET {

KERNLET_INLINE void store_indices(std::int64_t* target, Ints indices) {
  store(target, xsimd::bitwise_cast<std::int64_t>(xsimd::zip_lo(indices, Ints(0))));
  store(target + kLanes / 2, xsimd::bitwise_cast<std::int64_t>(xsimd::zip_hi(indices, Ints(0))));
}

/// `next` where the mask holds, given that it is never below `index`. Cheaper than a select in WebAssembly.
KERNLET_INLINE Ints advance(Ints index, Mask mask, Ints next) {
  return xsimd::max(index, next & bits_of(ones_where(mask)));
}

unsigned narrow(const NarrowWindows& job);
bool wide(const WideWindows& job);
bool tiny(const TinyWindows& windows);
bool small(const SmallPlanes& planes);

}  // namespace kernlet::kernels::KERNLET_TARGET
