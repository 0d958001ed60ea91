#include "io/npy_header.h"

#include <array>
#include <limits>

namespace kernlet::npy {
namespace {

struct NpyType {
  std::string_view code;
  Stored stored;
};

// The first six are in the order of DType, and are the ones that are written.
constexpr auto kNpyTypes = std::to_array<NpyType>({
    {"f4", Stored::kFloat32},
    {"f8", Stored::kFloat64},
    {"i8", Stored::kInt64},
    {"i4", Stored::kInt32},
    {"u1", Stored::kUInt8},
    {"b1", Stored::kBool},
    {"f2", Stored::kFloat16},
    {"i1", Stored::kInt8},
    {"i2", Stored::kInt16},
    {"u2", Stored::kUInt16},
    {"u4", Stored::kUInt32},
    {"u8", Stored::kUInt64},
});

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool accept(std::string_view token) {
    while (at_ < text_.size() && (text_[at_] == ' ' || text_[at_] == '\n' || text_[at_] == '\t')) ++at_;
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  void require(bool condition, std::string_view expected) const {
    kernlet::require(condition, "the header is damaged: expected ", expected, " at its byte ", at_);
  }
  void expect(std::string_view token) { require(accept(token), token); }

  /// Consumes `close`, or the comma before a further item. A comma may also precede `close`.
  bool has_more_before(std::string_view close) {
    if (accept(",")) return !accept(close);
    expect(close);
    return false;
  }

  std::string_view string() {
    require(accept("'") || accept("\""), "a string");
    const char quote = text_[at_ - 1];
    const std::size_t begin = at_;
    while (at_ < text_.size() && text_[at_] != quote && text_[at_] >= ' ' && text_[at_] <= '~') ++at_;
    const std::size_t end = at_;
    expect({&quote, 1});
    return text_.substr(begin, end - begin);
  }

  bool boolean() {
    if (accept("True")) return true;
    require(accept("False"), "True or False");
    return false;
  }

  Shape shape() {
    Shape sizes;
    expect("(");
    for (bool more = !accept(")"); more; more = has_more_before(")")) {
      kernlet::require(std::ssize(sizes) < kMaxRank, "expected at most ", kMaxRank, " dimensions, got more");
      sizes.push_back(size());
    }
    return sizes;
  }

 private:
  bool at_digit() const { return at_ < text_.size() && text_[at_] >= '0' && text_[at_] <= '9'; }

  std::int64_t size() {
    accept("");
    require(at_digit(), "a size");
    std::int64_t value = 0;
    for (; at_digit(); ++at_) {
      require(value < std::numeric_limits<std::int64_t>::max() / 10, "a size that fits in 64 bits");
      value = value * 10 + (text_[at_] - '0');
    }
    accept("L");  // Python 2 wrote its long integers so.
    return value;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

std::optional<Stored> type_of_code(std::string_view code) {
  for (const NpyType& type : kNpyTypes) {
    if (type.code == code) return type.stored;
  }
  return {};
}

std::string_view code_of(DType dtype) { return kNpyTypes[static_cast<std::size_t>(dtype)].code; }

Header parse_header(std::string_view text) {
  Header header;
  bool has_order = false;
  bool has_shape = false;
  Scanner scanner(text);
  scanner.expect("{");
  do {
    const std::string_view key = scanner.string();
    scanner.expect(":");
    if (key == "descr") {
      require(!scanner.accept("["), "expected an array of numbers, got a structured dtype; save one field of it");
      header.descr = scanner.string();
    } else if (key == "fortran_order") {
      header.fortran_order = scanner.boolean();
      has_order = true;
    } else {
      scanner.require(key == "shape", "one of NumPy's three keys");
      header.shape = scanner.shape();
      has_shape = true;
    }
  } while (scanner.has_more_before("}"));
  scanner.require(!header.descr.empty() && has_order && has_shape, "all of NumPy's three keys");
  return header;
}

}  // namespace kernlet::npy
