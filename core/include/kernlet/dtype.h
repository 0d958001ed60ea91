#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace kernlet {

enum class DType : std::uint8_t { kFloat32, kFloat64, kInt64, kInt32, kUInt8 };
using enum DType;

// libtorch's other spellings.
inline constexpr DType kFloat = kFloat32;
inline constexpr DType kDouble = kFloat64;
inline constexpr DType kLong = kInt64;
inline constexpr DType kInt = kInt32;
inline constexpr DType kByte = kUInt8;

/// "float32", "float64", "int64", "int32" or "uint8".
std::string_view name_of(DType dtype);

std::size_t element_size(DType dtype);

template <class T>
concept Element = std::is_same_v<T, float> || std::is_same_v<T, double> || std::is_same_v<T, std::int64_t> ||
                  std::is_same_v<T, std::int32_t> || std::is_same_v<T, std::uint8_t>;

template <Element T>
inline constexpr DType dtype_of = std::is_same_v<T, float>          ? kFloat32
                                  : std::is_same_v<T, double>       ? kFloat64
                                  : std::is_same_v<T, std::int64_t> ? kInt64
                                  : std::is_same_v<T, std::int32_t> ? kInt32
                                                                    : kUInt8;

}  // namespace kernlet
