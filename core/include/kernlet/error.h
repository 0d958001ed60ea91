#pragma once

#include <stdexcept>
#include <string_view>

namespace kernlet {

/// Every refusal. `what()` reads "function: what was expected, what was given, the fix".
class Error : public std::runtime_error {
 public:
  Error(std::string_view function, std::string_view reason);

  /// The message without the function's name.
  const char* reason() const noexcept { return what() + reason_offset_; }

 private:
  std::size_t reason_offset_;
};

}  // namespace kernlet
