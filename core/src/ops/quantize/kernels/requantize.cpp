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

// Looks for `high` and `low` that leave every entry a remainder of 0 or 1. These are difference constraints, so
// tightening each side in turn finds them if they exist.
bool fit_nibbles(const std::uint8_t* table, NibbleTable& nibbles) {
  constexpr int kVectors = 16 / Shorts::size;
  std::int16_t entries[256];
  for (int q = 0; q < 256; ++q) entries[q] = table[q];
  const auto row = [&](int h, int v) { return load(entries + 16 * h + v * Shorts::size); };
  std::int16_t high[16];
  std::int16_t low[16];
  for (ptrdiff_t h = 0; h < 16; ++h) high[h] = entries[16 * h];
  bool settled = false;
  for (int round = 0; round < 16 && !settled; ++round) {
    for (int v = 0; v < kVectors; ++v) {
      Shorts least(INT16_MAX);
      for (int h = 0; h < 16; ++h) least = xsimd::min(least, row(h, v) - Shorts(high[h]));
      store(low + v * Shorts::size, least);
    }
    settled = true;
    for (int h = 0; h < 16; ++h) {
      Shorts needed(high[h]);
      for (int v = 0; v < kVectors; ++v)
        needed = xsimd::max(needed, row(h, v) - load(low + v * Shorts::size) - Shorts(1));
      if (xsimd::all(needed == Shorts(high[h]))) continue;
      settled = false;
      high[h] = xsimd::reduce_max(needed);
    }
  }
  if (!settled) return false;

  for (int h = 0; h < 16; ++h) {
    unsigned carries = 0;
    for (int l = 0; l < 16; ++l) carries |= static_cast<unsigned>(entries[16 * h + l] - high[h] - low[l]) << l;
    nibbles.high[h] = static_cast<std::uint8_t>(high[h]);
    nibbles.low[h] = static_cast<std::uint8_t>(low[h]);
    nibbles.carries_low[h] = static_cast<std::uint8_t>(carries);
    nibbles.carries_high[h] = static_cast<std::uint8_t>(carries >> 8);
  }
  return true;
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

KERNLET_EXPORT_KERNELS(QuantizeKernels, .fit_nibbles = own::fit_nibbles,
                       .by_nibbles = own::kHasLookUp ? own::by_nibbles : nullptr,
                       .by_line = own::kHasLookUp ? nullptr : own::by_line);
