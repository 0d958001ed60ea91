#pragma once

#include "base/operator.h"
#include "value.h"

namespace kernlet::js {

/// An argument whose elements are in JavaScript's memory. It is a placeholder until they are copied in.
struct PlainOperand {
  Tensor* tensor;
  int id;

  /// Makes `tensor` a tensor of `shape` that holds the operand's elements from `first` on.
  void load(const Shape& shape, std::int64_t first = 0) const;
};

/// Fills values of any type that base/reflection.h describes from JavaScript's.
class Reader {
 public:
  void read(const Value& value, Slot slot);
  /// `values` is a record with a member for each parameter.
  void read(const Value& values, const Arguments& arguments);
  /// Sets the fields that a plain object or a builder has, and gives a bit for each.
  std::uint64_t read_fields(const Value& value, const Record& record);
  void read_field(const Value& value, const Field& field);

  std::span<const PlainOperand> plain_operands() const { return plain_; }
  bool has_resident_operand() const { return has_resident_; }

 private:
  void read_into(const Value& value, Tensor& target);
  void read_into(const Value& value, TensorOrScalar& target);
  void read_into(const Value& value, Only& target);
  void read_into(const Value& value, const List& target);
  void read_into(const Value& value, const Record& target);
  void read_only(const Value& value);

  SmallVector<PlainOperand, 8> plain_;
  bool has_resident_ = false;
  /// A gradient's last argument, which JavaScript may also give among the options.
  Only* only_ = nullptr;
  bool has_only_ = false;
};

using Fields = SmallVector<Field, 16>;
Fields fields_of(const Record& record);

}  // namespace kernlet::js
