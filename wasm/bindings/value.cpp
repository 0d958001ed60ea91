#include "value.h"

#include <cmath>

#include "base/checks.h"
#include "host.h"

namespace kernlet::js {

/// For a keyword argument ported from Python, as in `cat(tensors, { dim: 1 })`.
constexpr const char* kByPosition = "; pass the value itself";

Value::Value(int id) : id_(id), kind_(static_cast<Kind>(host_kind(id))) {}

bool Value::equals(std::string_view literal) const { return host_equals(id_, literal.data(), literal.size()); }

bool Value::boolean() const {
  if (kind_ != Kind::kBoolean) refuse("true or false");
  return host_number(id_) != 0;
}

double Value::number() const {
  if (!is_number()) refuse("a number", kind_ == Kind::kRecord ? kByPosition : "");
  return host_number(id_);
}

bool Value::is_integer() const {
  if (!is_number()) return false;
  const double value = host_number(id_);
  return std::abs(value) < 0x1p53 && value == std::trunc(value);
}

std::int64_t Value::integer() const {
  if (!is_integer()) refuse("an integer", kind_ == Kind::kRecord ? kByPosition : "");
  return static_cast<std::int64_t>(host_number(id_));
}

Scalar Value::scalar() const {
  if (kind_ == Kind::kBoolean) return boolean();
  return kind_ == Kind::kBigInteger ? Scalar(host_big_integer(id_)) : Scalar::from_number(number());
}

std::string Value::text() const {
  if (kind_ != Kind::kString) refuse("a string");
  std::string text(host_encode(id_, nullptr, 0), '\0');
  host_encode(id_, text.data(), text.size());
  return text;
}

void* Value::object() const {
  const auto address = static_cast<std::uintptr_t>(host_number(id_));
  if (address == 0) kernlet::refuse(name(), " ", description());
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr): JavaScript holds it as a number.
}

std::uint32_t Value::size() const { return host_size(id_); }

Value Value::operator[](std::uint32_t index) const {
  Value member(host_member(id_, index));
  member.parent_ = this;
  member.index_ = index;
  return member;
}

Value Value::key(std::uint32_t index) const { return Value(host_key(id_, index)); }

Value Value::named(const char* name) const {
  Value copy = *this;
  copy.name_ = name;
  return copy;
}

std::string Value::name() const {  // NOLINT(misc-no-recursion): snapshots are a few levels deep.
  if (name_ != nullptr) return name_;
  if (parent_ == nullptr) return "the value";
  if (parent_->kind_ != Kind::kList) return parent_->key(index_).text();
  return kernlet::text(parent_->name(), "[", index_, "]");
}

std::string Value::description() const { return Value(host_describe(id_)).text(); }

void Value::refuse(std::string_view expected, const char* advice) const {
  kernlet::refuse("expected ", name(), " to be ", expected, ", got ", description(), advice);
}

}  // namespace kernlet::js
