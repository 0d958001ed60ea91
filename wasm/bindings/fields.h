#pragma once

// An options struct's `fields()` list with the types erased, so that one reader, one set of Embind setters and one
// schema serve every struct.

#include "codec.h"

namespace kernlet::js {

struct FieldType {
  const char* name;
  bool nullable;
  void (*read)(const Value& value, void* member);
  Writer write;
  Reply (*choices)();
};

struct Field {
  std::string name;
  const char* cpp_name;
  const char* help;
  std::ptrdiff_t offset;
  const FieldType* type;
};

struct OptionsType {
  std::size_t positional;
  std::size_t required;
  std::size_t size;
  void (*construct)(void* options);
  void (*destroy)(void* options);
  void (*assign)(void* to, const void* from);
  void (*list_fields)(OptionsType& type);

  // Filled by `prepare`, at first use, and never freed.
  bool is_prepared = false;
  const void* defaults = nullptr;
  std::span<Field> fields = {};

  /// Of the builder class, if there is one.
  const char* name = nullptr;
  /// Null once it has run.
  void (*bind_class)() = nullptr;

  void prepare();
  void add(const char* cpp_name, const char* help, const void* default_member, const FieldType& type);
};

/// The part of a builder that is the same for every options struct.
struct Builder {
  const OptionsType* type;
  void* options;
  /// A bit for each field that has been set.
  std::uint32_t given = 0;

  void set(std::size_t index, const Value& value);
  Reply get(std::size_t index) const;
  /// Takes a builder of the same type, a plain object, or the value of the one positional field.
  void read(const Value& value);
};

template <class T>
concept Options = requires { T::kPositional; };

template <class T>
struct FieldCodec : Codec<T> {
  static constexpr bool kNullable = false;
};

template <class T>
struct FieldCodec<std::optional<T>> : Codec<std::optional<T>> {
  static constexpr bool kNullable = true;
};

/// As an option, a tensor may be left out.
template <>
struct FieldCodec<Tensor> : Codec<Tensor> {
  static constexpr bool kNullable = true;
  static Tensor read(const Value& value) { return value.is_absent() ? Tensor() : value.tensor(); }
};

template <class T>
inline constexpr FieldType kFieldType{
    .name = FieldCodec<T>::kType,
    .nullable = FieldCodec<T>::kNullable,
    .read = [](const Value& value, void* member) { *static_cast<T*>(member) = FieldCodec<T>::read(value); },
    .write = &write_as<T>,
    .choices =
        [] {
          if constexpr (requires { Codec<T>::choices(); }) return Codec<T>::choices();
          return Reply(Kind::kUndefined);
        },
};

template <class T>
void destroy_as(void* value) {
  static_cast<T*>(value)->~T();
}

template <Options T>
inline constinit OptionsType options_type{
    .positional = T::kPositional,
    .required = T::kRequired,
    .size = sizeof(T),
    .construct = [](void* options) { new (options) T(); },
    .destroy = &destroy_as<T>,
    .assign = [](void* to, const void* from) { *static_cast<T*>(to) = *static_cast<const T*>(from); },
    .list_fields =
        [](OptionsType& type) {
          T::fields([&]<class Type, class Owner>(const char* name, Type Owner::* member, const char* help) {
            type.add(name, help, &(static_cast<const T*>(type.defaults)->*member), kFieldType<Type>);
          });
        },
};

/// The fields as `schema()` gives them.
Reply describe_fields(const OptionsType& type);

}  // namespace kernlet::js
