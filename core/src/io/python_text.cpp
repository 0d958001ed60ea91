#include "io/python_text.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/text.h"

namespace kernlet {
namespace {

/// A whole number of any size, in base 10^9 from the lowest place up, with no zeros at the top.
class Natural {
 public:
  explicit Natural(std::uint64_t value) { multiply_add(1, value); }

  /// `factor` is from 1 to 2^32.
  Natural& multiply_add(std::uint64_t factor, std::uint64_t carry = 0) {
    for (std::size_t at = 0; at < places_.size() || carry > 0; ++at, carry /= kBase) {
      if (at == places_.size()) places_.push_back(0);
      carry += places_[at] * factor;
      places_[at] = static_cast<std::uint32_t>(carry % kBase);
    }
    return *this;
  }

  std::string digits() const {
    std::string result;
    for (std::size_t at = places_.size(); at-- > 0;) {
      result += result.empty() ? text(places_[at]) : text(places_[at] + kBase).substr(1);
    }
    return result.empty() ? "0" : result;
  }

 private:
  static constexpr std::uint64_t kBase = 1'000'000'000;

  std::vector<std::uint32_t> places_;
};

/// Every digit of `value` * 2^`exponent`. For a negative exponent, the last -`exponent` come after the point.
std::string exact_digits(std::uint64_t value, int exponent) {
  Natural number(value);
  for (int left = std::abs(exponent); left > 0;) {
    std::uint64_t factor = 1;
    for (; left > 0 && factor < 1U << 29; --left) factor *= exponent < 0 ? 5 : 2;
    number.multiply_add(factor);
  }
  return number.digits();
}

/// The first `count` digits, and zeros in place of the rest. `up` adds one to the last that is kept.
std::string rounded(std::string digits, std::size_t count, bool up) {
  std::fill(digits.begin() + static_cast<std::ptrdiff_t>(count), digits.end(), '0');
  while (up) {
    char& digit = digits[--count];
    up = digit == '9';
    digit = up ? '0' : static_cast<char>(digit + 1);
  }
  return digits;
}

/// Of the numbers from `low` to `high` with the fewest digits, the nearest to `value`. All have one length and start
/// with a zero, so that they compare as strings and have room for a carry.
std::string shortest(const std::string& low, const std::string& value, const std::string& high, bool with_ends) {
  for (std::size_t count = 2; count < value.size(); ++count) {
    const bool is_tie = value[count] == '5' && value.find_first_not_of('0', count + 1) == std::string::npos;
    const bool nearest_is_up = is_tie ? value[count - 1] % 2 == 1 : value[count] >= '5';
    for (const bool up : {nearest_is_up, !nearest_is_up}) {
      std::string candidate = rounded(value, count, up);
      if (with_ends ? low <= candidate && candidate <= high : low < candidate && candidate < high) return candidate;
    }
  }
  return value;
}

/// `digits`, of which the first `whole` come before the point.
std::string laid_out(std::string digits, int whole) {
  const std::size_t zeros = digits.find_first_not_of('0');
  digits = digits.substr(zeros, digits.find_last_not_of('0') + 1 - zeros);
  const int exponent = whole - static_cast<int>(zeros) - 1;
  if (exponent < -4 || exponent >= 16) {
    if (digits.size() > 1) digits.insert(1, 1, '.');
    return text(digits, exponent < 0 ? "e-" : "e+", std::abs(exponent) < 10 ? "0" : "", std::abs(exponent));
  }
  if (exponent < 0) digits.insert(0, static_cast<std::size_t>(-exponent), '0');
  const auto point = static_cast<std::size_t>(std::max(exponent, 0)) + 1;
  digits.resize(std::max(digits.size(), point + 1), '0');
  return digits.insert(point, 1, '.');
}

/// How many bytes the first character has in UTF-8, or 0 if they are not UTF-8.
std::size_t character_size(std::string_view bytes) {
  const auto first = static_cast<std::uint8_t>(bytes[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(first));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > bytes.size()) return 0;
  unsigned code = first & 0x7fU >> size;
  for (std::size_t at = 1; at < size; ++at) {
    if ((bytes[at] & 0xc0) != 0x80) return 0;
    code = code << 6 | (bytes[at] & 0x3fU);
  }
  const unsigned least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
  return code >= least && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? size : 0;
}

}  // namespace

std::string integer_text(std::string_view bytes, bool is_signed) {
  const bool negative = is_signed && !bytes.empty() && (bytes.back() & 0x80) != 0;
  Natural magnitude(0);
  for (std::size_t at = bytes.size(); at-- > 0;) {
    magnitude.multiply_add(256, static_cast<std::uint8_t>(negative ? ~bytes[at] : bytes[at]));
  }
  return negative ? text("-", magnitude.multiply_add(1, 1).digits()) : magnitude.digits();
}

std::string float_text(std::uint64_t bits, std::size_t size) {
  const int fraction_bits = size == 2 ? 10 : size == 4 ? 23 : 52;
  const int sign_bit = static_cast<int>(size) * 8 - 1;
  const int top = (1 << (sign_bit - fraction_bits)) - 1;
  const int biased = static_cast<int>(bits >> fraction_bits) & top;
  const std::uint64_t fraction = bits & ((1ULL << fraction_bits) - 1);
  const char* sign = (bits >> sign_bit & 1) != 0 ? "-" : "";
  if (biased == top) return fraction != 0 ? "nan" : text(sign, "inf");
  if (biased == 0 && fraction == 0) return text(sign, "0.0");

  // In quarters of the last place, the points halfway to the neighbours are whole. Below a power of two it is nearer.
  const std::uint64_t quarters = (biased > 0 ? fraction | 1ULL << fraction_bits : fraction) * 4;
  const int exponent = std::max(biased, 1) - top / 2 - fraction_bits - 2;
  const std::string high = text("0", exact_digits(quarters + 2, exponent));
  const auto aligned = [&](std::uint64_t value) {
    std::string digits = exact_digits(value, exponent);
    return digits.insert(0, high.size() - digits.size(), '0');
  };
  const std::string low = aligned(quarters - (fraction == 0 && biased > 1 ? 1 : 2));
  const int whole = static_cast<int>(high.size()) + std::min(exponent, 0);
  return text(sign, laid_out(shortest(low, aligned(quarters), high, fraction % 2 == 0), whole));
}

std::string as_utf8(std::string_view bytes) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string result;
  while (!bytes.empty()) {
    const std::size_t size = character_size(bytes);
    const auto first = static_cast<std::uint8_t>(bytes[0]);
    if (size == 0) result += {'\\', 'x', kHex[first / 16], kHex[first % 16]};
    result += bytes.substr(0, size);
    bytes.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result;
}

std::string in_quotes(std::string_view bytes) {
  constexpr std::size_t kLongest = 200;
  // Not within a character.
  std::size_t end = std::min(bytes.size(), kLongest);
  while (end > 0 && end < bytes.size() && (bytes[end] & 0xc0) == 0x80) --end;
  return text("\"", as_utf8(bytes.substr(0, end)), end < bytes.size() ? "...\"" : "\"");
}

}  // namespace kernlet
