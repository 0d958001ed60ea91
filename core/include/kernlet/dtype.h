#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>
#include <type_traits>

namespace kernlet {

enum class DType : std::uint8_t { kFloat32, kFloat64, kInt64, kInt32, kUInt8, kBool };
using enum DType;

// libtorch's other spellings.
using ScalarType = DType;
inline constexpr DType kFloat = kFloat32;
inline constexpr DType kDouble = kFloat64;
inline constexpr DType kLong = kInt64;
inline constexpr DType kInt = kInt32;
inline constexpr DType kByte = kUInt8;

/// There is only one, for code that names it.
enum class Device : std::uint8_t { kCPU };
using enum Device;

/// "float32", "float64", "int64", "int32", "uint8" or "bool".
std::string_view name_of(DType dtype);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, DType dtype) {
  return stream << name_of(dtype);
}

std::size_t element_size(DType dtype);

constexpr bool is_floating_point(DType dtype) { return dtype == kFloat32 || dtype == kFloat64; }

template <class T>
concept Element = std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, std::int64_t> ||
                  std::is_same_v<T, std::int32_t> || std::is_same_v<T, std::uint8_t> || std::is_same_v<T, bool>;

template <Element T>
inline constexpr DType dtype_of = std::is_same_v<T, float>          ? kFloat32
                                  : std::is_same_v<T, double>       ? kFloat64
                                  : std::is_same_v<T, std::int64_t> ? kInt64
                                  : std::is_same_v<T, std::int32_t> ? kInt32
                                  : std::is_same_v<T, std::uint8_t> ? kUInt8
                                                                    : kBool;

}  // namespace kernlet
