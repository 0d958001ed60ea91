#include "runtime/stored.h"

#include <bit>
#include <cstring>

namespace kernlet::runtime {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Layout {
  std::uint8_t size;
  DType widened;
};

/// In the order of `Stored`.
constexpr Layout kLayouts[] = {{1, kUInt8},   {1, kInt32},   {1, kUInt8},  {2, kInt32}, {2, kInt32},
                               {4, kInt32},   {4, kInt64},   {8, kInt64},  {8, kInt64}, {2, kFloat32},
                               {2, kFloat32}, {4, kFloat32}, {8, kFloat64}};

std::uint32_t float_bits_of_half(std::uint32_t half) {
  const std::uint32_t magnitude = (half & 0x7fffU) << 13;
  // Scaling moves the exponent's bias, and makes subnormal halves normal.
  const auto finite = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
  return (half & 0x8000U) << 16 | ((half & 0x7c00U) == 0x7c00U ? magnitude | 0x7f800000U : finite);
}

/// From an element's bits in the file to its bits in the tensor.
std::uint64_t widen(Stored type, std::uint64_t bits) {
  switch (type) {
    case Stored::kBool:
      return bits != 0 ? 1 : 0;
    case Stored::kInt8:
      return (bits ^ 0x80U) - 0x80U;
    case Stored::kInt16:
      return (bits ^ 0x8000U) - 0x8000U;
    case Stored::kFloat16:
      return float_bits_of_half(static_cast<std::uint32_t>(bits));
    case Stored::kBFloat16:
      return bits << 16;
    default:
      return bits;
  }
}

}  // namespace

std::int64_t stored_size(Stored type) { return kLayouts[static_cast<std::size_t>(type)].size; }

Tensor read_stored(const Call& call, Stored type, Shape shape, std::span<const std::uint8_t> bytes, bool big_endian) {
  const auto [size, dtype] = kLayouts[static_cast<std::size_t>(type)];
  const std::int64_t needed = call.checked_numel(shape, dtype) * size;
  call.require(needed == static_cast<std::int64_t>(bytes.size()), "expected ", needed, " bytes of data for shape ",
               shape, ", got ", bytes.size());
  Tensor result = call.empty(std::move(shape), dtype);
  auto* target = static_cast<std::uint8_t*>(result.data_ptr());
  const std::size_t wide = element_size(dtype);
  if (!bytes.empty() && wide == size && !big_endian && type != Stored::kBool && type != Stored::kUInt64) {
    std::memcpy(target, bytes.data(), bytes.size());
    return result;
  }
  for (std::size_t at = 0; at < bytes.size(); at += size, target += wide) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < size; ++i) bits = bits << 8 | bytes[at + (big_endian ? i : size - 1 - i)];
    if (type == Stored::kUInt64 && bits > INT64_MAX) call.refuse("uint64 element ", at / size, " does not fit int64");
    bits = widen(type, bits);
    if (wide == 4) {
      std::memcpy(target, &bits, 4);
    } else {
      std::memcpy(target, &bits, wide);
    }
  }
  return result;
}

}  // namespace kernlet::runtime
