#pragma once

#include <kernlet/scalar.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace kernlet::js {

/// What a JavaScript value is. wasm/src/native.ts has the same list.
enum class Kind : std::uint8_t {
  kUndefined,
  kNull,
  kBoolean,
  kNumber,
  /// A bigint that int64 holds and a number may not.
  kBigInteger,
  kString,
  kList,
  kRecord,
  kBuilder,
  kPlainTensor,
  kResident,
  kOther,
};

/// A value from JavaScript, already copied by wasm/src/call/snapshot.ts, so that reading it runs none of the user's
/// code and cannot throw in JavaScript. Each accessor checks the type, and refuses with the value's name.
class Value {
 public:
  /// The value that JavaScript offered as it made the running call.
  static Value offered() { return Value(0); }
  explicit Value(int id);

  int id() const { return id_; }
  Kind kind() const { return kind_; }
  bool is_absent() const { return kind_ == Kind::kUndefined || kind_ == Kind::kNull; }
  bool is_number() const { return kind_ == Kind::kNumber || kind_ == Kind::kBigInteger; }
  bool is_integer() const;
  bool is_tensor() const { return kind_ == Kind::kPlainTensor || kind_ == Kind::kResident; }
  bool is_options() const { return kind_ == Kind::kRecord || kind_ == Kind::kBuilder; }
  /// Whether it is this string literal, in camelCase.
  bool equals(std::string_view literal) const;

  bool boolean() const;
  double number() const;
  std::int64_t integer() const;
  /// A number, a boolean, or all 64 bits of a bigint.
  Scalar scalar() const;
  std::string text() const;
  /// The C++ type of a builder, or the object that a `Resident` of wasm/src/tensor/block.ts owns.
  void* object() const;

  // The members of a list, a record or a builder. A member must not outlive its parent.
  std::uint32_t size() const;
  Value operator[](std::uint32_t index) const;
  Value key(std::uint32_t index) const;

  /// The same value under another name in messages.
  Value named(const char* name) const;
  /// Throws "expected <name> to be <expected>, got <value><advice>".
  [[noreturn]] void refuse(std::string_view expected, const char* advice = "") const;

 private:
  std::string name() const;
  std::string description() const;

  int id_;
  Kind kind_;
  const Value* parent_ = nullptr;
  std::uint32_t index_ = 0;
  const char* name_ = nullptr;
};

}  // namespace kernlet::js
