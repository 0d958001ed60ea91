#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace kernlet {

/// Bytes are handled as characters, which can be searched and compared.
inline std::string_view characters_of(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline std::span<const std::uint8_t> span_of(std::string_view characters) {
  return {reinterpret_cast<const std::uint8_t*>(characters.data()), characters.size()};
}

/// Takes the next `count` bytes off `rest`, or refuses a file that ends within `part`.
std::string_view take(std::string_view& rest, std::uint64_t count, const char* part);

/// Of at most eight bytes.
std::uint64_t little_endian(std::string_view bytes);

/// An ONNX file has no signature, so it is known by not being any of the others.
bool is_of_another_kind_than_onnx(std::string_view file);
bool is_zip(std::string_view file);
bool is_legacy_torch(std::string_view file);

/// Refuses a file that is not of the `expected` kind, with what it is instead and how to open that.
[[noreturn]] void refuse_kind(const char* expected, std::string_view file);

}  // namespace kernlet
