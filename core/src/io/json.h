#pragma once

#include "base/callback.h"
#include "base/checks.h"

namespace kernlet {

/// Reads the JSON of a file's header in the order its caller expects it: objects, strings and arrays of counts.
/// A general parser would weigh more in the download than all the file readers together.
class JsonReader {
 public:
  explicit JsonReader(std::string_view text) : text_(text) {}

  /// Calls `member(key)` for each member, which must read its value.
  void read_object(Callback<const std::string&> member);
  std::string read_string();
  /// At most kMaxRank whole numbers, none negative.
  Shape read_counts();
  /// Skips a value of any kind, nested at most 64 deep.
  void skip_value(int depth = 0);
  /// Skips `token` if it comes next.
  bool accept(std::string_view token);
  void expect_end();

 private:
  [[noreturn]] void refuse(const char* expected) const;
  void expect(const char* token);
  void skip_space();
  /// 0 at the end, which is valid nowhere.
  unsigned peek() const { return at_ < text_.size() ? static_cast<unsigned char>(text_[at_]) : 0; }
  unsigned read_hex();
  unsigned read_escape();
  unsigned read_utf8();

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace kernlet
