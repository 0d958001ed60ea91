#include "codec.h"

#include "host.h"

namespace kernlet::js {

val record(std::initializer_list<Member> members) {
  val object = val::object();
  for (const Member& member : members) object.set(member.key, member.write(member.value));
  return object;
}

val array_of(const void* items, std::size_t count, std::size_t item_size, Writer write) {
  val array = val::array();
  for (std::size_t at = 0; at < count; ++at) array.set(at, write(static_cast<const char*>(items) + at * item_size));
  return array;
}

val from_number(double value) { return val(value); }

// Embind's own conversion allocates, and does not check that it could.
val from_text(std::string_view text) { return val::take_ownership(host_text(text.data(), text.size())); }

void refuse_pair(const Value& value) {
  const bool is_named = value.equals("same") || value.equals("valid");
  value.refuse("an integer or [height, width]",
               is_named ? R"(; "valid" is 0, and in conv2d "same" is dilation * (kernel - 1) / 2)" : "");
}

std::size_t read_choice(const Value& value, std::span<const std::string_view> names) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (value.equals(names[index])) return index;
  }
  std::string expected;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (index > 0) expected += index + 1 < names.size() ? ", " : " or ";
    expected.append("\"").append(names[index]).append("\"");
  }
  value.refuse(expected);
}

}  // namespace kernlet::js
