#pragma once

#include "value.h"

namespace kernlet::js {

/// A JavaScript value on its way out, or a part of one. It lasts until the running call ends.
class Reply {
 public:
  /// `number` is that of a number or a boolean. A list or a record starts empty.
  explicit Reply(Kind kind, double number = 0);
  explicit Reply(std::string_view text);
  /// Gives JavaScript a share of `tensor`, or `null` for an undefined one.
  explicit Reply(const Tensor& tensor);

  /// The key must be a string literal: JavaScript remembers it by its address.
  void set(std::string_view literal, Reply member) const;
  void set(std::size_t index, Reply item) const;
  /// Makes it the running call's result.
  void send() const;

 private:
  int id_;
};

}  // namespace kernlet::js
