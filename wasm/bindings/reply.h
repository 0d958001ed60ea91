#pragma once

#include "base/operator.h"
#include "value.h"

namespace kernlet::js {

/// A JavaScript value on its way out, or a part of one. It lasts until the running call ends.
class Reply {
 public:
  /// `number` is that of a number or a boolean. A list or a record starts empty.
  explicit Reply(Kind kind, double number = 0);
  explicit Reply(std::string_view text);
  /// In camelCase. It must be a string literal: JavaScript remembers it by its address.
  static Reply literal(std::string_view name);
  /// A tensor in JavaScript's memory, with a copy of the elements, or with zeros for a placeholder.
  static Reply plain(const Tensor& tensor);
  /// Gives JavaScript a share of the tensor.
  static Reply resident(const Tensor& tensor);
  /// What the caller gave as the `out` option.
  static Reply out();

  int id() const { return id_; }
  void set(std::string_view literal, Reply member) const;
  void set(std::size_t index, Reply item) const;

 private:
  explicit Reply(int id) : id_(id) {}

  int id_;
};

/// How the tensors of a result reach JavaScript.
using TensorReply = Callback<const Tensor&, std::optional<Reply>&>;

/// A value of any type that base/reflection.h describes. A struct's undefined tensors are left out.
Reply reply_of(Slot slot, TensorReply reply_of_tensor);
/// The same, with tensors in JavaScript's memory.
Reply reply_of(Slot slot);

/// Sends what `body` sets, or its refusal. An exception that left WebAssembly would lose some of its stack for good.
void send_result(Callback<std::optional<Reply>&> body) noexcept;

inline void answer(const auto& body) noexcept {
  send_result([&](std::optional<Reply>& reply) { reply = body(); });
}

}  // namespace kernlet::js
