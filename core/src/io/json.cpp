#include "io/json.h"

#include <bit>

namespace kernlet {
namespace {

/// How many bytes follow the first in UTF-8.
int continuation_bytes(unsigned code) { return code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3; }

void append_utf8(std::string& text, unsigned code) {
  int more = continuation_bytes(code);
  text += static_cast<char>(more == 0 ? code : 0xff80U >> more | code >> 6 * more);
  while (more-- > 0) text += static_cast<char>(0x80U | (code >> 6 * more & 0x3fU));
}

bool is_digit(unsigned character) { return character - '0' < 10; }

}  // namespace

void JsonReader::refuse(const char* expected) const {
  kernlet::refuse("the header is damaged: expected ", expected, " at byte ", at_, " of its JSON");
}

void JsonReader::skip_space() { at_ = std::min(text_.find_first_not_of(" \t\n\r", at_), text_.size()); }

bool JsonReader::accept(std::string_view token) {
  skip_space();
  const bool found = text_.substr(at_).starts_with(token);
  if (found) at_ += token.size();
  return found;
}

void JsonReader::expect(const char* token) {
  if (!accept(token)) refuse(token);
}

void JsonReader::expect_end() {
  skip_space();
  if (at_ < text_.size()) refuse("the end");
}

void JsonReader::read_object(Callback<const std::string&> member) {
  expect("{");
  if (accept("}")) return;
  for (bool more = true; more; more = accept(",")) {
    const std::string key = read_string();
    expect(":");
    member(key);
  }
  expect("}");
}

Shape JsonReader::read_counts() {
  Shape counts;
  expect("[");
  if (accept("]")) return counts;
  for (bool more = true; more; more = accept(",")) {
    require(std::ssize(counts) < kMaxRank, "expected at most ", kMaxRank, " dimensions, got more");
    skip_space();
    if (!is_digit(peek())) refuse("a whole number");
    std::int64_t count = 0;
    for (; is_digit(peek()); ++at_) {
      if (count >= INT64_MAX / 10) refuse("a smaller number");
      count = count * 10 + (peek() - '0');
    }
    counts.push_back(count);
  }
  expect("]");
  return counts;
}

void JsonReader::skip_value(int depth) {  // NOLINT(misc-no-recursion): the depth is limited.
  constexpr int kMostDepth = 64;
  if (depth > kMostDepth) refuse("less nesting");
  skip_space();
  if (peek() == '"') {
    read_string();
  } else if (peek() == '{') {
    read_object([&](const std::string& /*key*/) { skip_value(depth + 1); });
  } else if (accept("[")) {
    if (accept("]")) return;
    for (bool more = true; more; more = accept(",")) skip_value(depth + 1);
    expect("]");
  } else if (!accept("true") && !accept("false") && !accept("null")) {
    if (!is_digit(peek()) && peek() != '-') refuse("a value");
    at_ = std::min(text_.find_first_not_of("0123456789+-.eE", at_), text_.size());
  }
}

unsigned JsonReader::read_hex() {
  unsigned code = 0;
  for (int digit = 0; digit < 4; ++digit, ++at_) {
    const unsigned letter = (peek() | 0x20U) - 'a';
    if (!is_digit(peek()) && letter >= 6) refuse("a hexadecimal digit");
    code = code * 16 + (is_digit(peek()) ? peek() - '0' : letter + 10);
  }
  return code;
}

unsigned JsonReader::read_escape() {
  ++at_;
  const std::size_t known = std::string_view("u\"\\/bfnrt").find(static_cast<char>(peek()));
  if (known == std::string_view::npos) refuse("an escape");
  ++at_;
  if (known > 0) return "\"\\/\b\f\n\r\t"[known - 1];
  const unsigned high = read_hex();
  if (high >> 10 != 0xd800 >> 10 || !text_.substr(at_).starts_with("\\u")) return high;
  at_ += 2;
  const unsigned low = read_hex();
  return low >> 10 == 0xdc00 >> 10 ? 0x10000 + ((high & 0x3ffU) << 10 | (low & 0x3ffU)) : high;
}

unsigned JsonReader::read_utf8() {
  if (peek() < 0x20) refuse("text");
  const int length = std::countl_one(static_cast<std::uint8_t>(peek()));
  unsigned code = peek() & 0x7fU >> length;
  ++at_;
  int more = 0;
  for (; more + 1 < length && peek() >> 6 == 2; ++more, ++at_) code = code << 6 | (peek() & 0x3fU);
  if (length > 0 && (more == 0 || more + 1 != length || more != continuation_bytes(code))) refuse("UTF-8");
  return code;
}

std::string JsonReader::read_string() {
  if (!accept("\"")) refuse("a string");
  std::string text;
  while (peek() != '"') {
    const unsigned code = peek() == '\\' ? read_escape() : read_utf8();
    if (code > 0x10ffff || code >> 11 == 0xd800 >> 11) refuse("a Unicode character");
    append_utf8(text, code);
  }
  ++at_;
  return text;
}

}  // namespace kernlet
