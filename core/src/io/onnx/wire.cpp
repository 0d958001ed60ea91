#include "io/onnx/wire.h"

// It asserts that field numbers are in range, which would end a debug build on a damaged file. Unknown ones are
// skipped.
#define protozero_assert(condition) static_cast<void>(0)
#include <protozero/pbf_reader.hpp>

#include "base/checks.h"

namespace kernlet::onnx {
namespace {

using Wire = protozero::pbf_wire_type;

void require_intact(bool condition) { require(condition, "the file is damaged or cut short, or is not an ONNX model"); }

}  // namespace

std::int64_t WireField::integer() const {
  require_intact(wire_type_ == static_cast<int>(Wire::varint));
  return static_cast<std::int64_t>(number_);
}

std::string_view WireField::bytes() const {
  require_intact(wire_type_ == static_cast<int>(Wire::length_delimited));
  return bytes_;
}

void WireField::add_integers_to(Shape& values) const {
  if (wire_type_ == static_cast<int>(Wire::varint)) return values.push_back(integer());
  const char* const end = bytes().data() + bytes_.size();
  for (const char* next = bytes_.data(); next != end;)
    values.push_back(static_cast<std::int64_t>(protozero::decode_varint(&next, end)));
}

void WireField::add_fixed_to(std::string& bytes, std::size_t width) const {
  const bool is_one = wire_type_ == static_cast<int>(width == 4 ? Wire::fixed32 : Wire::fixed64);
  bytes += is_one ? std::string_view(reinterpret_cast<const char*>(&number_), width) : this->bytes();
  require_intact(bytes.size() % width == 0);
}

void for_each_field(std::string_view message, Callback<const WireField&> visit) {
  try {
    for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
      const Wire wire = reader.wire_type();
      const std::uint32_t tag = reader.tag();
      if (wire == Wire::length_delimited) {
        const protozero::data_view view = reader.get_view();
        visit({tag, 0, {view.data(), view.size()}, static_cast<int>(wire)});
      } else {
        const std::uint64_t number = wire == Wire::varint    ? reader.get_uint64()
                                     : wire == Wire::fixed32 ? reader.get_fixed32()
                                                             : reader.get_fixed64();
        visit({tag, number, {}, static_cast<int>(wire)});
      }
    }
  } catch (const protozero::exception&) {
    require_intact(false);
  }
}

}  // namespace kernlet::onnx
