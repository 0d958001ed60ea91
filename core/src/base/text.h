#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

#include <concepts>
#include <string>

namespace kernlet {

/// One part of a message. It only points at its value, so a check that passes formats nothing.
class TextPart {
 public:
  TextPart(const char* text) : kind_(Kind::kCharacters), pointer_(text) {}
  TextPart(const std::string_view& text) : kind_(Kind::kView), pointer_(&text) {}
  TextPart(const std::string& text) : kind_(Kind::kString), pointer_(&text) {}
  TextPart(const Shape& shape) : kind_(Kind::kShape), pointer_(&shape) {}
  TextPart(const Pair& pair) : kind_(Kind::kPair), pointer_(&pair) {}
  TextPart(DType dtype) : kind_(Kind::kDType), integer_(static_cast<std::int64_t>(dtype)) {}
  TextPart(std::integral auto value) : kind_(Kind::kInteger), integer_(static_cast<std::int64_t>(value)) {}
  TextPart(std::floating_point auto value) : kind_(Kind::kReal), real_(value) {}

  void append_to(std::string& text) const;

 private:
  enum class Kind : std::uint8_t { kCharacters, kView, kString, kShape, kPair, kDType, kInteger, kReal };

  Kind kind_;
  union {
    const void* pointer_;
    std::int64_t integer_;
    double real_;
  };
};

std::string join_parts(std::initializer_list<TextPart> parts);

/// Joins strings, numbers, shapes and dtypes. Streams and std::format would add 39 and 121 kB to the download.
template <class... Parts>
std::string text(const Parts&... parts) {
  return join_parts({parts...});
}

}  // namespace kernlet
