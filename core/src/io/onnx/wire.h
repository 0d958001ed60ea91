#pragma once

#include <kernlet/shape.h>

#include <string_view>

#include "base/callback.h"

namespace kernlet::onnx {

/// One field of a protobuf message. Each accessor refuses a field of another wire type.
class WireField {
 public:
  WireField(std::uint32_t tag, std::uint64_t number, std::string_view bytes, int wire_type)
      : tag_(tag), wire_type_(wire_type), number_(number), bytes_(bytes) {}

  std::uint32_t tag() const { return tag_; }
  std::int64_t integer() const;
  std::string_view bytes() const;
  /// Adds to a repeated field, which may or may not be packed.
  void add_integers_to(Shape& values) const;
  void add_fixed_to(std::string& bytes, std::size_t width) const;

 private:
  std::uint32_t tag_;
  int wire_type_;
  std::uint64_t number_;
  std::string_view bytes_;
};

void for_each_field(std::string_view message, Callback<const WireField&> visit);

}  // namespace kernlet::onnx
