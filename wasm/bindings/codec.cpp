#include "codec.h"

namespace kernlet::js {

val record(std::initializer_list<std::pair<const char*, val>> members) {
  val object = val::object();
  for (const auto& [key, member] : members) object.set(key, member);
  return object;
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
