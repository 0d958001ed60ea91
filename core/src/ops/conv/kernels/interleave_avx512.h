#pragma once

#include "simd/wide.h"

namespace kernlet::kernels::KERNLET_TARGET {

/// As for the narrower vectors: stores a vector of each phase, lane by lane in turn.
template <int Phases>
KERNLET_INLINE void store_interleaved(float* target, const WideFloats (&phases)[Phases]) {
  using Lanes = std::int32_t __attribute__((vector_size(sizeof(WideFloats))));
  constexpr int kWidth = WideFloats::size;
  constexpr Lanes kNumbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  KERNLET_UNROLL
  for (int part = 0; part < Phases; ++part) {
    const Lanes cells = kNumbers + part * kWidth;
    WideFloats mixed = phases[0];
    KERNLET_UNROLL
    for (int phase = 1; phase < Phases; ++phase) {
      // A lane of the second operand counts from kWidth. After the first round, the other cells are in place.
      const Lanes lanes = cells % Phases == phase ? cells / Phases + kWidth : phase == 1 ? cells / Phases : kNumbers;
      mixed = _mm512_permutex2var_ps(mixed, __builtin_bit_cast(__m512i, lanes), phases[phase]);
    }
    mixed.store_unaligned(target + part * kWidth);
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
