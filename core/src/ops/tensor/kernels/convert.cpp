#include "ops/tensor/kernels/kernels.h"
#include "simd/simd.h"

// The compiler vectorises these loops.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

void bytes_to_floats(const std::uint8_t* __restrict source, float* __restrict target, std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; ++i) target[i] = static_cast<float>(static_cast<std::int32_t>(source[i]));
}

void floats_to_bytes(const float* __restrict source, std::uint8_t* __restrict target, std::ptrdiff_t count) {
  // A larger float is a multiple of 256, and so wraps to 0.
  for (std::ptrdiff_t i = 0; i < count; ++i)
    target[i] =
        static_cast<std::uint8_t>(static_cast<std::int32_t>(__builtin_fabsf(source[i]) < 0x1p31F ? source[i] : 0));
}

void floats_to_bools(const float* __restrict source, std::uint8_t* __restrict target, std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; ++i) target[i] = source[i] != 0 ? 1 : 0;
}

// Not left to the compiler, whose vectors would give way to a scalar loop when it works in place.
void bytes_to_bools(const std::uint8_t* source, std::uint8_t* target, std::ptrdiff_t count) {
  constexpr std::ptrdiff_t kWidth = Bytes::size;
  std::ptrdiff_t i = 0;
  for (; count - i >= kWidth; i += kWidth) store(target + i, xsimd::min(load(source + i), Bytes(1)));
  KERNLET_SCALAR
  for (; i < count; ++i) target[i] = source[i] != 0 ? 1 : 0;
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(ConvertKernels, own::bytes_to_floats, own::floats_to_bytes, own::floats_to_bools,
                       own::bytes_to_bools);
