#include "ops/npy_header.h"

#include <limits>

namespace kernlet::npy {
namespace {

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
    kRead.require(condition, "the header is damaged: expected ", expected, " at its byte ", at_);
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
      kRead.require(std::ssize(sizes) < kMaxRank, "expected at most ", kMaxRank, " dimensions, got more");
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
      kRead.require(!scanner.accept("["), "expected an array of numbers, got a structured dtype; save one field of it");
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
