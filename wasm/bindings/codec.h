#pragma once

#include <kernlet/options.h>

#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "reply.h"

namespace kernlet::js {

/// How a C++ type crosses the boundary. A specialisation has `read` if the type is an argument, `write` if it is a
/// result, and both and `kType`, its name in the schema, if it is an option.
template <class T>
struct Codec;

template <class T>
Reply to_js(const T& value) {
  return Codec<T>::write(value);
}

// Results are built through plain pointers and one loop, which keeps each caller small.
using Writer = Reply (*)(const void* value);

template <class T>
Reply write_as(const void* value) {
  return Codec<T>::write(*static_cast<const T*>(value));
}

struct Member {
  template <class T>
  Member(const char* name, const T& member)
      : key(name), value(static_cast<const void*>(&member)), write(&write_as<T>) {}

  const char* key;
  const void* value;
  Writer write;
};

/// A JavaScript object: `record({{"output", output}, {"indices", indices}})`.
Reply record(std::initializer_list<Member> members);

Reply array_of(const void* items, std::size_t count, std::size_t item_size, Writer write);

/// As it is, for a function that takes several types in one place.
template <>
struct Codec<Value> {
  static Value read(const Value& value) { return value; }
};

template <>
struct Codec<Reply> {
  static Reply write(Reply value) { return value; }
};

template <>
struct Codec<bool> {
  static constexpr const char* kType = "boolean";
  static bool read(const Value& value) { return value.boolean(); }
  static Reply write(bool value) { return Reply(Kind::kBoolean, value); }
};

template <std::integral T>
struct Codec<T> {
  static constexpr const char* kType = "integer";
  static T read(const Value& value)
    requires std::same_as<T, std::int64_t>
  {
    return value.integer();
  }
  static Reply write(T value) { return Reply(Kind::kNumber, static_cast<double>(value)); }
};

template <std::floating_point T>
struct Codec<T> {
  static constexpr const char* kType = "number";
  static T read(const Value& value) { return static_cast<T>(value.number()); }
  static Reply write(double value) { return Reply(Kind::kNumber, value); }
};

template <>
struct Codec<std::string> {
  static std::string read(const Value& value) { return value.text(); }
  static Reply write(const std::string& value) { return Reply(value); }
};

template <>
struct Codec<const char*> {
  static Reply write(const char* value) { return Reply(value); }
};

template <>
struct Codec<Tensor> {
  static constexpr const char* kType = "tensor";
  static Tensor read(const Value& value) { return value.tensor(); }
  static Reply write(const Tensor& value) { return Reply(value); }
};

template <class T>
struct Codec<std::optional<T>> {
  static constexpr const char* kType = Codec<T>::kType;
  static std::optional<T> read(const Value& value) {
    if (value.is_absent()) return std::nullopt;
    return Codec<T>::read(value);
  }
  static Reply write(const std::optional<T>& value) { return value ? to_js(*value) : Reply(Kind::kNull); }
};

template <class Items>
Reply to_js_array(const Items& items) {
  using Item = Items::value_type;
  return array_of(items.data(), items.size(), sizeof(Item), &write_as<Item>);
}

template <class T>
struct Codec<std::vector<T>> {
  static constexpr const char* kType = std::integral<T> ? "shape" : "numbers";
  static std::vector<T> read(const Value& value) {
    if (value.kind() != Kind::kList) value.refuse("an array");
    std::vector<T> items(value.size());
    for (std::uint32_t index = 0; index < items.size(); ++index) items[index] = Codec<T>::read(value[index]);
    return items;
  }
  static Reply write(const std::vector<T>& items) { return to_js_array(items); }
};

template <class... T>
struct Codec<std::tuple<T...>> {
  static Reply write(const std::tuple<T...>& items) {
    return std::apply([](const T&... item) { return to_js_array(std::array{to_js(item)...}); }, items);
  }
};

inline bool is_pair(const Value& value) { return value.kind() == Kind::kList && value.size() == 2; }

[[noreturn]] void refuse_pair(const Value& value);

template <class T>
struct Codec<PairOf<T>> {
  static constexpr const char* kType = std::integral<T> ? "pair" : "optionalPair";
  static PairOf<T> read(const Value& value) {
    if (value.is_integer()) return value.integer();
    if (!is_pair(value)) refuse_pair(value);
    return {Codec<T>::read(value[0]), Codec<T>::read(value[1])};
  }
  static Reply write(const PairOf<T>& pair) { return to_js_array(pair.values); }
};

/// The position of `value` among `names`.
std::size_t read_choice(const Value& value, std::span<const std::string_view> names);

template <auto... Choices>
struct Codec<OneOf<Choices...>> {
  using Choice = OneOf<Choices...>;
  static constexpr const char* kType = "choice";
  static Choice read(const Value& value) {
    return Choice::kChoices[read_choice(value, std::array{name_of(Choices)...})];
  }
  static Reply write(Choice choice) { return Reply(name_of(static_cast<Choice::Enum>(choice))); }
  static Reply choices() { return to_js_array(std::array{Choice(Choices)...}); }
};

}  // namespace kernlet::js
