#include "codec.h"

namespace kernlet::js {

Reply record(std::initializer_list<Member> members) {
  const Reply object(Kind::kRecord);
  for (const Member& member : members) object.set(member.key, member.write(member.value));
  return object;
}

Reply array_of(const void* items, std::size_t count, std::size_t item_size, Writer write) {
  const Reply array(Kind::kList);
  for (std::size_t at = 0; at < count; ++at) array.set(at, write(static_cast<const char*>(items) + at * item_size));
  return array;
}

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
