#include "runtime/text.h"

#include <cstdio>

namespace kernlet::runtime {
namespace {

void append_list(std::string& text, std::span<const std::int64_t> values) {
  text += '[';
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i > 0) text += ", ";
    text += std::to_string(values[i]);
  }
  text += ']';
}

}  // namespace

void TextPart::append_to(std::string& text) const {
  switch (kind_) {
    case Kind::kCharacters:
      text += static_cast<const char*>(pointer_);
      break;
    case Kind::kView:
      text += *static_cast<const std::string_view*>(pointer_);
      break;
    case Kind::kString:
      text += *static_cast<const std::string*>(pointer_);
      break;
    case Kind::kShape:
      append_list(text, *static_cast<const Shape*>(pointer_));
      break;
    case Kind::kPair:
      append_list(text, static_cast<const Pair*>(pointer_)->values);
      break;
    case Kind::kDType:
      text += name_of(static_cast<DType>(integer_));
      break;
    case Kind::kInteger:
      text += std::to_string(integer_);
      break;
    case Kind::kReal: {
      std::array<char, 32> digits{};
      if (std::snprintf(digits.data(), digits.size(), "%g", real_) > 0) text += digits.data();
      break;
    }
  }
}

std::string join_parts(std::initializer_list<TextPart> parts) {
  std::string text;
  for (const TextPart& part : parts) part.append_to(text);
  return text;
}

}  // namespace kernlet::runtime
