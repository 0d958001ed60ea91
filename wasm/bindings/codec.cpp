#include "codec.h"

namespace kernlet::js {

val record(std::initializer_list<Member> members) {
  val object = val::object();
  for (const Member& member : members) object.set(member.key, member.write(member.value));
  return object;
}

val array_of(const void* items, std::size_t count, std::size_t item_size, Writer write) {
  val array = val::array();
  for (std::size_t at = 0; at < count; ++at) append(array, write(static_cast<const char*>(items) + at * item_size));
  return array;
}

val from_number(double value) { return val(value); }

// Embind's own conversion allocates, and does not check that it could.
val from_text(std::string_view text) {
  return host()["text"](reinterpret_cast<std::uintptr_t>(text.data()), text.size());
}

void append(const val& array, const val& item) { array.call<void>("push", item); }

std::size_t read_choice(const Value& value, std::span<const std::string_view> names) {
  const std::string given = value.raw().isString() ? value.text() : "";
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == given) return index;
  }
  std::string expected;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (index > 0) expected += index + 1 < names.size() ? ", " : " or ";
    expected.append("\"").append(names[index]).append("\"");
  }
  value.refuse(expected);
}

}  // namespace kernlet::js
