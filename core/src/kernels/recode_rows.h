#pragma once

#include "kernels/intrinsics.h"
#include "kernels/recode.h"

// The loops that recode rows of bytes.
namespace kernlet::kernels::KERNLET_TARGET {

template <class Recode>
KERNLET_INLINE void recode_rows(const RecodeRows& job, const Recode& recode) {
  auto [source, target, rows, length, target_pitch] = job;
  for (; rows > 0; --rows, source += length, target += target_pitch) {
    for_each_vector<Bytes::size>(
        length, [&, from = source, to = target](ptrdiff_t i) { store(to + i, recode(load(from + i))); });
  }
}

inline void look_up_nibbles(const NibbleTable& table, const RecodeRows& job) {
  const Bytes nibble = xsimd::bitwise_cast<std::uint8_t>(int_constant<0x0f0f0f0f>());
  const Bytes one = xsimd::bitwise_cast<std::uint8_t>(int_constant<0x01010101>());
  const Bytes high = load_table(table.high);
  const Bytes low = load_table(table.low);
  const Bytes carries_low = load_table(table.carries_low);
  const Bytes carries_high = load_table(table.carries_high);
  const Bytes low_bits = load_table(table.bits_low);
  const Bytes high_bits = load_table(table.bits_high);
  recode_rows(job, [&](Bytes codes) {
    const Bytes l = codes & nibble;
    const Bytes h = xsimd::bitwise_cast<std::uint8_t>(xsimd::bitwise_cast<std::uint16_t>(codes) >> 4) & nibble;
    const Bytes carry =
        (look_up(carries_low, h) & look_up(low_bits, l)) | (look_up(carries_high, h) & look_up(high_bits, l));
    return look_up(high, h) + look_up(low, l) + xsimd::min(carry, one);
  });
}

}  // namespace kernlet::kernels::KERNLET_TARGET
