#include "kernels/recode.h"

#include "kernels/intrinsics.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

template <class Recode>
KERNLET_INLINE void recode_rows(const RecodeRows& job, const Recode& recode) {
  auto [source, target, rows, length, target_pitch] = job;
  for (; rows > 0; --rows, source += length, target += target_pitch) {
    for_each_vector<Bytes::size>(
        length, [&, from = source, to = target](ptrdiff_t i) { store(to + i, recode(load(from + i))); });
  }
}

[[maybe_unused]] void by_nibbles(const NibbleTable& table, const RecodeRows& job) {
  static constexpr std::uint8_t kLowBits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  static constexpr std::uint8_t kHighBits[16] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes nibble = xsimd::bitwise_cast<std::uint8_t>(int_constant<0x0f0f0f0f>());
  const Bytes one = xsimd::bitwise_cast<std::uint8_t>(int_constant<0x01010101>());
  const Bytes high = load_table(table.high);
  const Bytes low = load_table(table.low);
  const Bytes carries_low = load_table(table.carries_low);
  const Bytes carries_high = load_table(table.carries_high);
  const Bytes low_bits = load_table(kLowBits);
  const Bytes high_bits = load_table(kHighBits);
  recode_rows(job, [&](Bytes codes) {
    const Bytes l = codes & nibble;
    const Bytes h = xsimd::bitwise_cast<std::uint8_t>(xsimd::bitwise_cast<std::uint16_t>(codes) >> 4) & nibble;
    const Bytes carry =
        (look_up(carries_low, h) & look_up(low_bits, l)) | (look_up(carries_high, h) & look_up(high_bits, l));
    return look_up(high, h) + look_up(low, l) + xsimd::min(carry, one);
  });
}

[[maybe_unused]] void by_line(const LineTable& table, const RecodeRows& job) {
  const Floats slope(table.slope);
  const Floats intercept(table.intercept);
  recode_rows(job, [&](Bytes codes) {
    Ints result(0);
    KERNLET_UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
      const Ints code = (xsimd::bitwise_cast<std::int32_t>(codes) >> shift) & Ints(255);
      result |= xsimd::to_int(xsimd::to_float(code) * slope + intercept) << shift;
    }
    return xsimd::bitwise_cast<std::uint8_t>(result);
  });
}

}  // namespace

extern const RecodeKernels kRecode{
    .by_nibbles = kHasLookUp ? by_nibbles : nullptr,
    .by_line = kHasLookUp ? nullptr : by_line,
};

}  // namespace kernlet::kernels::KERNLET_TARGET
