#include "value.h"

#include <kernlet/error.h>

#include <cmath>

namespace kernlet::js {
namespace {

/// Property names, made once: turning a C string into a JavaScript one costs more than the look-up.
struct Keys {
  val kind{"kind"}, items{"items"}, keys{"keys"}, length{"length"}, handle{"handle"};
  val shape{"shape"}, dtype{"dtype"};
  val adopt = host()["adopt"], copy_in = host()["copyIn"];
};

const Keys& keys() {
  static const Keys made;
  return made;
}

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace

Value::Value(val raw) : raw_(std::move(raw)) {
  if (is_absent() || raw_.isTrue() || raw_.isFalse() || raw_.isNumber() || raw_.isString()) return;
  kind_ = static_cast<Kind>(raw_[keys().kind].as<int>());
}

bool Value::boolean() const {
  if (!raw_.isTrue() && !raw_.isFalse()) refuse("true or false");
  return raw_.isTrue();
}

double Value::number() const {
  if (!raw_.isNumber()) refuse("a number");
  return raw_.as<double>();
}

bool Value::is_integer() const {
  if (!raw_.isNumber()) return false;
  const auto value = raw_.as<double>();
  return std::abs(value) < 0x1p53 && value == std::trunc(value);
}

std::int64_t Value::integer() const {
  if (!is_integer()) refuse("an integer");
  return static_cast<std::int64_t>(raw_.as<double>());
}

std::string Value::text() const {
  if (!raw_.isString()) refuse("a string");
  return raw_.as<std::string>();
}

void* Value::resident() const {
  const auto handle = raw_[keys().handle].as<std::uintptr_t>();
  if (handle == 0) js::refuse(name() + " " + raw_["fate"].as<std::string>());
  return reinterpret_cast<void*>(handle);  // NOLINT(performance-no-int-to-ptr): JavaScript holds it as a number.
}

Tensor Value::tensor() const {
  if (kind_ == Kind::kResident) return *static_cast<const Tensor*>(resident());
  if (kind_ != Kind::kPlainTensor) refuse("a tensor, from tensor(values, shape) or as { data, shape }");

  const val sizes = raw_[keys().shape];
  Shape shape(sizes[keys().length].as<std::uint32_t>());
  for (std::uint32_t dim = 0; dim < shape.size(); ++dim) {
    shape[dim] = static_cast<std::int64_t>(sizes[dim].as<double>());
  }
  Tensor copy = empty(std::move(shape), static_cast<DType>(raw_[keys().dtype].as<int>()));
  if (!keys().copy_in(raw_, address_of(copy.data_ptr())).isTrue()) {
    js::refuse("the data of " + name() + " was detached or resized during the call");
  }
  return copy;
}

std::uint32_t Value::size() const { return raw_[keys().items][keys().length].as<std::uint32_t>(); }

Value Value::operator[](std::uint32_t index) const {
  Value member(raw_[keys().items][index]);
  member.parent_ = this;
  member.index_ = index;
  return member;
}

std::string Value::key(std::uint32_t index) const { return raw_[keys().keys][index].as<std::string>(); }

Value Value::named(const char* name) const {
  Value copy = *this;
  copy.name_ = name;
  return copy;
}

std::string Value::name() const {  // NOLINT(misc-no-recursion): snapshots are a few levels deep.
  if (name_ != nullptr) return name_;
  if (parent_ == nullptr) return "the value";
  if (parent_->kind_ != Kind::kList) return parent_->key(index_);
  return parent_->name() + "[" + std::to_string(index_) + "]";
}

void Value::refuse(std::string_view expected) const {
  js::refuse("expected " + name() + " to be " + std::string(expected) + ", got " +
             host()["describe"](raw_).as<std::string>());
}

void refuse(std::string_view reason) { throw Error("kernlet", reason); }

const val& host() {
  static const val given = val::module_property("host");
  return given;
}

val hand_over(const Tensor& tensor) {
  if (!tensor.defined()) return val::null();
  const auto* share = new Tensor(tensor);
  return keys().adopt(address_of(share), address_of(share->data_ptr()), static_cast<int>(share->dtype()),
                      address_of(share->sizes().data()), share->sizes().size());
}

}  // namespace kernlet::js
