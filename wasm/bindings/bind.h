#pragma once

// All that a file of bindings needs:
//
//   EMSCRIPTEN_BINDINGS(sampling) {
//     bind_options<F::GridSampleFuncOptions>("GridSampleFuncOptions");
//     bind_function("gridSample", &F::grid_sample);
//   }

#include <emscripten/bind.h>

#include <new>
#include <utility>

#include "fields.h"

namespace kernlet::js {

namespace detail {

using AnyFunction = void (*)();

/// How one type of argument is made in memory that the caller gives, and ended.
struct Parameter {
  void (*read)(const Value& value, void* argument);
  void (*destroy)(void* argument);
  /// In place of `read`, for an options struct.
  OptionsType* options;
};

template <class T>
inline constexpr Parameter kParameter{
    [](const Value& value, void* argument) { new (argument) T(Codec<T>::read(value)); }, &destroy_as<T>, nullptr};

template <Options T>
inline constexpr Parameter kParameter<T>{nullptr, &destroy_as<T>, &options_type<T>};

inline constexpr std::size_t kMaxParameters = 8;
inline constexpr std::size_t kMaxArgumentBytes = 256;
struct alignas(8) Argument {
  std::array<std::byte, kMaxArgumentBytes> bytes;
};

/// All that is compiled for each signature: reading the arguments, and cleaning up after them, is shared.
template <class Result, class... Parameters>
Reply invoke(AnyFunction erased, Argument* arguments) {
  const auto function = reinterpret_cast<Result (*)(Parameters...)>(erased);
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    const auto call = [&] {
      return function(std::move(*reinterpret_cast<std::remove_cvref_t<Parameters>*>(arguments + Index))...);
    };
    if constexpr (std::is_void_v<Result>) {
      call();
      return Reply(Kind::kUndefined);
    } else {
      return to_js(call());
    }
  }(std::index_sequence_for<Parameters...>());
}

struct Signature {
  Reply (*invoke)(AnyFunction function, Argument* arguments);
  /// Up to the first null.
  std::array<const Parameter*, kMaxParameters> parameters;
};

template <class Result, class... Parameters>
  requires((sizeof(std::remove_cvref_t<Parameters>) <= kMaxArgumentBytes) && ...)
inline constexpr Signature kSignature{&invoke<Result, Parameters...>,
                                      {&kParameter<std::remove_cvref_t<Parameters>>...}};

void add_function(const char* name, const Signature& signature, AnyFunction function);
void add_options(OptionsType& type, const char* name, const char* alias, void (*bind_class)());
/// Comes before any `bind_class`.
void start_embind() noexcept;

/// A builder's method for one field. It sets the field if a value is offered, and otherwise reads it.
struct FieldMethod {
  void operator()(Builder& builder) const;
  std::size_t index;
};

template <Options T>
struct BuilderOf : Builder {
  BuilderOf() : Builder{&options_type<T>, &value} {}
  T value;
};

template <Options T>
void bind_class() noexcept {
  const OptionsType& type = options_type<T>;
  const emscripten::class_<BuilderOf<T>, emscripten::base<Builder>> builder(type.name);
  builder.constructor(+[] { return new (std::nothrow) BuilderOf<T>(); }, emscripten::allow_raw_pointers());
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    builder.template function<void(Builder&)>(type.fields[index].name.c_str(), FieldMethod{index});
  }
}

}  // namespace detail

/// Makes `function` callable as `call(name, { ...arguments })` of wasm/src/call.ts. Each argument is read, and the
/// result written, by the `Codec` of its type. For an overloaded function or another form of result, pass `+[](…) {…}`.
template <class Result, class... Parameters>
void bind_function(const char* name, Result (*function)(Parameters...)) {
  detail::add_function(name, detail::kSignature<Result, Parameters...>,
                       reinterpret_cast<detail::AnyFunction>(function));
}

/// Makes an Embind class of an options struct when it is first used, with a method for each field. The build exports
/// it, with its types, under `name` and `alias`. A struct that is not bound is still read from plain objects.
template <Options T>
void bind_options(const char* name, const char* alias = nullptr) noexcept {
  detail::add_options(options_type<T>, name, alias, &detail::bind_class<T>);
}

}  // namespace kernlet::js
