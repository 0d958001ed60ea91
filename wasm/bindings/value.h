#pragma once

#include <emscripten/val.h>
#include <kernlet/tensor.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace kernlet::js {

using emscripten::val;

/// What an object from JavaScript is. wasm/src/native.ts has the same list.
enum class Kind : std::uint8_t { kList, kRecord, kBuilder, kPlainTensor, kResident, kOther };

/// A value from JavaScript, already copied by wasm/src/snapshot.ts, so that reading it runs none of the user's code
/// and cannot throw in JavaScript. Each accessor checks the type, and refuses with the value's name.
class Value {
 public:
  explicit Value(val raw);

  const val& raw() const { return raw_; }
  Kind kind() const { return kind_; }
  /// Whether it is `undefined` or `null`.
  bool is_absent() const { return raw_.isUndefined() || raw_.isNull(); }
  bool is_integer() const;

  bool boolean() const;
  double number() const;
  std::int64_t integer() const;
  std::string text() const;
  /// Shares a tensor that is in WebAssembly memory, and copies any other in.
  Tensor tensor() const;
  /// The C++ object that a `Resident` of wasm/src/resident.ts owns.
  void* resident() const;

  // The members of a list, a record or a builder. A member must not outlive its parent.
  std::uint32_t size() const;
  Value operator[](std::uint32_t index) const;
  std::string key(std::uint32_t index) const;

  /// The same value under another name in messages.
  Value named(const char* name) const;
  /// Throws "expected <name> to be <expected>, got <value>".
  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  std::string name() const;

  val raw_;
  Kind kind_ = Kind::kOther;
  const Value* parent_ = nullptr;
  std::uint32_t index_ = 0;
  const char* name_ = nullptr;
};

/// Throws a `kernlet::Error`. JavaScript adds the name of the function that was called.
[[noreturn]] void refuse(std::string_view reason);

/// The `Host` of wasm/src/native.ts: what C++ asks of JavaScript.
const val& host();

/// Gives JavaScript a share of `tensor`, or `null` for an undefined one.
val hand_over(const Tensor& tensor);

}  // namespace kernlet::js
