#include "ops/image/kernels/kernels.h"
#include "simd/intrinsics.h"

// A pixel is one lane of a vector of integers.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

void widen(const std::uint8_t* source, int bytes, ptrdiff_t count, std::uint8_t* pixels) {
  const ptrdiff_t step = bytes / 3;
  KERNLET_SCALAR
  for (; count > 0; --count, source += bytes, pixels += 4) {
    const std::uint32_t pixel = source[0] | source[step] << 8 | source[2 * step] << 16 | 0xff000000U;
    __builtin_memcpy(pixels, &pixel, 4);
  }
}

void unpack(const std::uint8_t* pixels, ptrdiff_t count, int channel, Normalization steps, float* plane) {
  const auto values_of = [&](const std::uint8_t* source) {
    const Ints words = xsimd::bitwise_cast<std::int32_t>(load(source));
    const auto byte = [&](int index) { return (words >> 8 * index) & int_constant<255>(); };
    // The fixed point of Pillow's convert("L").
    const Ints level =
        channel != kLuma ? byte(channel)
                         : (byte(0) * Ints(19595) + byte(1) * Ints(38470) + byte(2) * Ints(7471) + Ints(0x8000)) >> 16;
    return (xsimd::to_float(level) / constant<255.0F>() * steps.span + steps.low - steps.mean) / steps.deviation;
  };
  if (count >= kLanes) return for_each_vector(count, [&](ptrdiff_t i) { store(plane + i, values_of(pixels + 4 * i)); });
  std::uint8_t few[4 * kLanes] = {};
  __builtin_memcpy(few, pixels, 4 * static_cast<std::size_t>(count));
  store_first(plane, values_of(few), count);
}

void pack(const float* const* planes, int channels, ptrdiff_t count, float low, float scale, std::uint8_t* pixels) {
  const auto pixels_at = [&](ptrdiff_t i, const auto& read) {
    const auto byte = [&](int channel) {
      const Floats level = (read(planes[channel] + i) - low) * scale + constant<0.5F>();
      return nearest_int(xsimd::floor(clamp(level, Floats(0.0F), constant<255.0F>())));
    };
    const Ints red = byte(0);
    const Ints colour = channels == 1 ? red | red << 8 | red << 16 : red | byte(1) << 8 | byte(2) << 16;
    return xsimd::bitwise_cast<std::uint8_t>(colour | (channels == 4 ? byte(3) : int_constant<255>()) << 24);
  };
  const auto whole = [](const float* source) { return load(source); };
  if (count >= kLanes) return for_each_vector(count, [&](ptrdiff_t i) { store(pixels + 4 * i, pixels_at(i, whole)); });
  std::uint8_t few[4 * kLanes];
  store(few, pixels_at(0, [&](const float* source) { return load_first(source, count); }));
  __builtin_memcpy(pixels, few, 4 * static_cast<std::size_t>(count));
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(ImageKernels, own::widen, own::unpack, own::pack);
