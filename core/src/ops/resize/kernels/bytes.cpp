#include "ops/resize/kernels/kernels.h"
#include "simd/simd.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

KERNLET_INLINE std::uint8_t to_byte(std::int32_t sum, int precision) {
  const std::int32_t level = sum >> precision;
  return static_cast<std::uint8_t>(level < 0 ? 0 : lesser(level, 255));
}

}  // namespace

void bytes_across(const FixedPointTaps& given, const std::uint8_t* __restrict source, std::uint8_t* __restrict target) {
  const FixedPointTaps taps = given;
  const std::int16_t* weight = taps.weights;
  for (ptrdiff_t i = 0; i < taps.count; ++i) {
    const std::uint8_t* value = source + taps.cells[i].first;
    std::int32_t sum = 1 << (taps.precision - 1);
    KERNLET_SCALAR
    for (const std::int16_t* const end = weight + taps.cells[i].count; weight != end;) sum += *weight++ * *value++;
    target[i] = to_byte(sum, taps.precision);
  }
}

void bytes_down(const FixedPointTaps& given, const std::uint8_t* __restrict source, ptrdiff_t width,
                std::uint8_t* __restrict target, ptrdiff_t target_pitch) {
  constexpr ptrdiff_t kAtOnce = 256;
  const FixedPointTaps taps = given;
  const std::int16_t* weights = taps.weights;
  for (ptrdiff_t row = 0; row < taps.count; weights += taps.cells[row++].count) {
    const std::uint8_t* const first_row = source + (taps.cells[row].first - taps.cells[0].first) * width;
    for (ptrdiff_t x = 0; x < width; x += kAtOnce) {
      // The compiler vectorises these loops.
      const ptrdiff_t count = lesser(kAtOnce, width - x);
      std::int32_t accumulators[kAtOnce];
      for (ptrdiff_t i = 0; i < count; ++i) accumulators[i] = 1 << (taps.precision - 1);
      for (ptrdiff_t tap = 0; tap < taps.cells[row].count; ++tap) {
        for (ptrdiff_t i = 0; i < count; ++i) accumulators[i] += weights[tap] * first_row[tap * width + x + i];
      }
      for (ptrdiff_t i = 0; i < count; ++i)
        target[row * target_pitch + x + i] = to_byte(accumulators[i], taps.precision);
    }
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
