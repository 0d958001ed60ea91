#include "ops/quantize/kernels/kernels.h"
#include "simd/intrinsics.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

template <class Requantize>
KERNLET_INLINE void requantize_rows(const RequantizeRows& job, const Requantize& requantize) {
  auto [source, target, rows, length, target_pitch] = job;
  for (; rows > 0; --rows, source += length, target += target_pitch) {
    for_each_vector<Bytes::size>(
        length, [&, from = source, to = target](ptrdiff_t i) { store(to + i, requantize(load(from + i))); });
  }
}

[[maybe_unused]] void by_nibbles(const NibbleTable& table, const RequantizeRows& job) {
  const Bytes nibble = xsimd::bitwise_cast<std::uint8_t>(int_constant<0x0f0f0f0f>());
  const Bytes one = xsimd::bitwise_cast<std::uint8_t>(int_constant<0x01010101>());
  const Bytes high = load_table(table.high);
  const Bytes low = load_table(table.low);
  const Bytes carries_low = load_table(table.carries_low);
  const Bytes carries_high = load_table(table.carries_high);
  const Bytes low_bits = load_table(table.bits_low);
  const Bytes high_bits = load_table(table.bits_high);
  requantize_rows(job, [&](Bytes quantized) {
    const Bytes l = quantized & nibble;
    const Bytes h = xsimd::bitwise_cast<std::uint8_t>(xsimd::bitwise_cast<std::uint16_t>(quantized) >> 4) & nibble;
    const Bytes carry =
        (look_up(carries_low, h) & look_up(low_bits, l)) | (look_up(carries_high, h) & look_up(high_bits, l));
    return look_up(high, h) + look_up(low, l) + xsimd::min(carry, one);
  });
}

[[maybe_unused]] void by_line(const LineTable& table, const RequantizeRows& job) {
  const Floats slope(table.slope);
  const Floats intercept(table.intercept);
  requantize_rows(job, [&](Bytes quantized) {
    Ints result(0);
    KERNLET_UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
      const Ints q = (xsimd::bitwise_cast<std::int32_t>(quantized) >> shift) & Ints(255);
      result |= xsimd::to_int(xsimd::to_float(q) * slope + intercept) << shift;
    }
    return xsimd::bitwise_cast<std::uint8_t>(result);
  });
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(QuantizeKernels, .by_nibbles = own::kHasLookUp ? own::by_nibbles : nullptr,
                       .by_line = own::kHasLookUp ? nullptr : own::by_line);
