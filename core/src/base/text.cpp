#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace kernlet {
namespace {

void append_list(std::string& text, std::span<const std::int64_t> values) {
  text += '[';
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i > 0) text += ", ";
    text += std::to_string(values[i]);
  }
  text += ']';
}

/// Six digits, as "%g" gives them. printf would add 5 kB to the download.
void append_real(std::string& text, double value) {
  if (value < 0) text += '-';
  value = std::abs(value);
  if (!std::isfinite(value) || value == 0) {
    text += value == 0 ? "0" : std::isnan(value) ? "nan" : "inf";
    return;
  }
  int exponent = 0;
  for (; value < 1; --exponent) value *= 10;
  for (; value >= 9.999995; ++exponent) value /= 10;
  std::string digits = std::to_string(std::max(std::lrint(value * 1e5), 100000L));

  const bool scientific = exponent < -4 || exponent >= 6;
  if (!scientific && exponent < 0) digits.insert(0, static_cast<std::size_t>(-exponent), '0');
  digits.insert(scientific || exponent < 0 ? 1 : static_cast<std::size_t>(exponent) + 1, 1, '.');
  while (digits.back() == '0') digits.pop_back();
  if (digits.back() == '.') digits.pop_back();
  text += digits;
  if (!scientific) return;
  text += exponent < 0 ? "e-" : "e+";
  if (std::abs(exponent) < 10) text += '0';
  text += std::to_string(std::abs(exponent));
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
    case Kind::kReal:
      append_real(text, real_);
      break;
  }
}

std::string join_parts(std::initializer_list<TextPart> parts) {
  std::string text;
  for (const TextPart& part : parts) part.append_to(text);
  return text;
}

}  // namespace kernlet
