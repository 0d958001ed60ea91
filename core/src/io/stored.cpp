#include "io/stored.h"

#include <bit>
#include <cstring>

#include "base/storage.h"

namespace kernlet {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Layout {
  std::uint8_t size;
  DType widened;
};

/// In the order of `Stored`.
constexpr Layout kLayouts[] = {{1, kBool},    {1, kInt32},   {1, kUInt8},   {2, kInt32},   {2, kInt32},
                               {4, kInt32},   {4, kInt64},   {8, kInt64},   {8, kInt64},   {2, kFloat32},
                               {2, kFloat32}, {4, kFloat32}, {8, kFloat64}, {1, kFloat32}, {1, kFloat32},
                               {1, kFloat32}, {1, kFloat32}, {1, kFloat32}};

/// Of a finite float without its sign: an exponent with `bias`, and then `mantissa` bits. In integers, because the host
/// program may have the processor flush subnormal numbers to zero.
std::uint32_t float_bits_of_magnitude(std::uint32_t magnitude, int mantissa, int bias) {
  if (magnitude == 0) return 0;
  // Moves a subnormal's first one to where a normal number's is implied, which then counts as an exponent of 1.
  const int shift = std::max(std::countl_zero(magnitude) - (31 - mantissa), 0);
  return (magnitude << (shift + 23 - mantissa)) + (static_cast<std::uint32_t>(127 - bias - shift) << 23);
}

std::uint32_t float_bits_of_half(std::uint32_t half) {
  const std::uint32_t magnitude = half & 0x7fffU;
  return (half & 0x8000U) << 16 |
         (magnitude >= 0x7c00U ? magnitude << 13 | 0x7f800000U : float_bits_of_magnitude(magnitude, 10, 15));
}

constexpr std::uint32_t kNaNBits = 0x7fc00000;

std::uint32_t float_bits_of_byte(std::uint32_t byte, int mantissa, int bias) {
  return (byte & 0x80U) << 24 | float_bits_of_magnitude(byte & 0x7fU, mantissa, bias);
}

/// From an element's bits in the file to its bits in the tensor.
std::uint64_t widen(Stored type, std::uint64_t bits) {
  const auto low = static_cast<std::uint32_t>(bits);
  switch (type) {
    case Stored::kBool:
      return bits != 0 ? 1 : 0;
    case Stored::kInt8:
      return (bits ^ 0x80U) - 0x80U;
    case Stored::kInt16:
      return (bits ^ 0x8000U) - 0x8000U;
    case Stored::kFloat16:
      return float_bits_of_half(low);
    case Stored::kBFloat16:
      return bits << 16;
    case Stored::kFloat8E4M3:
      return (low & 0x7fU) == 0x7fU ? kNaNBits : float_bits_of_byte(low, 3, 7);
    case Stored::kFloat8E5M2:
      return float_bits_of_half(low << 8);
    // These two have NaN in the place of -0.
    case Stored::kFloat8E4M3Fnuz:
      return low == 0x80U ? kNaNBits : float_bits_of_byte(low, 3, 8);
    case Stored::kFloat8E5M2Fnuz:
      return low == 0x80U ? kNaNBits : float_bits_of_byte(low, 2, 16);
    // An exponent alone. The least is 2^-127, which float32 holds as a subnormal.
    case Stored::kFloat8E8M0:
      return low == 0xffU ? kNaNBits : low == 0 ? 1U << 22 : low << 23;
    default:
      return bits;
  }
}

/// Reads `count` elements that lie `stride` apart, from element `first` of `bytes` on. Gives the end of what it wrote.
std::uint8_t* read_row(const StoredView& view, const std::uint8_t* bytes, std::size_t first, std::size_t count,
                       std::size_t stride, std::uint8_t* target) {
  const Stored type = view.type;
  const bool big_endian = view.big_endian;
  const auto [size, dtype] = kLayouts[static_cast<std::size_t>(type)];
  const std::size_t wide = element_size(dtype);
  if (stride == 1 && wide == size && !big_endian && type != Stored::kBool && type != Stored::kUInt64) {
    std::memcpy(target, bytes + first * size, count * size);
    return target + count * size;
  }
  for (std::size_t at = first; count > 0; --count, at += stride, target += wide) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < size; ++i) bits = bits << 8 | bytes[at * size + (big_endian ? i : size - 1 - i)];
    if (type == Stored::kUInt64 && bits > INT64_MAX) refuse("uint64 element ", at, " does not fit int64");
    bits = widen(type, bits);
    if (wide == 4) {
      std::memcpy(target, &bits, 4);
    } else {
      std::memcpy(target, &bits, wide);
    }
  }
  return target;
}

/// Whether a view with at least one element lies within the first `count`.
bool lies_within(const StoredView& view, std::int64_t count) {
  std::int64_t spare = count - 1 - view.offset;
  for (std::size_t dim = 0; dim < view.shape.size() && spare >= 0; ++dim) {
    const std::int64_t steps = view.shape[dim] - 1;
    if (steps > 0 && view.strides[dim] > spare / steps) return false;
    spare -= steps * view.strides[dim];
  }
  return spare >= 0;
}

}  // namespace

std::int64_t stored_size(Stored type) { return kLayouts[static_cast<std::size_t>(type)].size; }

Shape dense_strides(const Shape& shape, bool fortran_order) {
  checked_numel(shape, kUInt8);
  Shape strides(shape.size());
  std::int64_t stride = 1;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t dim = fortran_order ? i : shape.size() - 1 - i;
    strides[dim] = stride;
    stride *= shape[dim];
  }
  return strides;
}

Tensor read_stored(const StoredView& view, std::span<const std::uint8_t> bytes) {
  const auto [size, dtype] = kLayouts[static_cast<std::size_t>(view.type)];
  const std::int64_t numel = checked_numel(view.shape, dtype);
  require(numel == 0 || lies_within(view, std::ssize(bytes) / size), "the file is damaged: shape ", view.shape,
          " with strides ", view.strides, " reaches past the ", bytes.size(), " bytes of its storage");
  Tensor result = empty(view.shape, dtype);

  // A row is as many of the last dimensions as have their elements evenly spaced.
  std::size_t outer = view.shape.size();
  std::int64_t count = 1, stride = 1;
  for (; outer > 0 && numel > 0; --outer) {
    if (view.shape[outer - 1] == 1) continue;
    if (count == 1) stride = view.strides[outer - 1];
    if (view.strides[outer - 1] != count * stride) break;
    count *= view.shape[outer - 1];
  }
  auto* target = elements<std::uint8_t>(result);
  for (std::int64_t row = 0; row < numel / count; ++row) {
    std::int64_t first = view.offset, rest = row;
    for (std::size_t dim = outer; dim-- > 0; rest /= view.shape[dim])
      first += rest % view.shape[dim] * view.strides[dim];
    target = read_row(view, bytes.data(), static_cast<std::size_t>(first), static_cast<std::size_t>(count),
                      static_cast<std::size_t>(stride), target);
  }
  return result;
}

Tensor read_stored(Stored type, Shape shape, std::span<const std::uint8_t> bytes) {
  const auto [size, dtype] = kLayouts[static_cast<std::size_t>(type)];
  const std::int64_t needed = checked_numel(shape, dtype) * size;
  require(needed == static_cast<std::int64_t>(bytes.size()), "expected ", needed, " bytes of data for shape ", shape,
          ", got ", bytes.size());
  Shape strides = dense_strides(shape);
  return read_stored({type, false, std::move(shape), std::move(strides)}, bytes);
}

}  // namespace kernlet
