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
using Invoker = val (*)(AnyFunction function, const Value& arguments);

/// Embind runs every block of bindings again on each worker thread, where none is used.
bool on_main_thread();
void add_function(const char* name, Invoker invoker, AnyFunction function);
void add_options(OptionsType& type, const char* name, const char* alias);

/// One copy for each signature, however many functions have it.
template <class Result, class... Parameters>
val invoke(AnyFunction erased, const Value& arguments) {
  const auto function = reinterpret_cast<Result (*)(Parameters...)>(erased);
  return [&]<std::uint32_t... Index>(std::integer_sequence<std::uint32_t, Index...>) {
    if constexpr (std::is_void_v<Result>) {
      function(Codec<std::remove_cvref_t<Parameters>>::read(arguments[Index])...);
      return val::undefined();
    } else {
      return to_js(function(Codec<std::remove_cvref_t<Parameters>>::read(arguments[Index])...));
    }
  }(std::make_integer_sequence<std::uint32_t, sizeof...(Parameters)>());
}

/// A builder's method for one field. It sets the field if given a value, and otherwise reads it.
struct FieldMethod {
  val operator()(Builder& builder, const val& value) const;
  std::size_t index;
};

template <Options T>
struct BuilderOf : Builder {
  BuilderOf() : Builder{&options_type<T>(), &value} {}
  T value;
};

}  // namespace detail

/// Makes `function` callable as `call(name, { ...arguments })` of wasm/src/call.ts. Each argument is read, and the
/// result written, by the `Codec` of its type. For an overloaded function or another form of result, pass `+[](…) {…}`.
template <class Result, class... Parameters>
void bind_function(const char* name, Result (*function)(Parameters...)) {
  detail::add_function(name, &detail::invoke<Result, Parameters...>, reinterpret_cast<detail::AnyFunction>(function));
}

/// Makes an Embind class of an options struct, with a method for each field. The build exports it, with its types,
/// under `name` and `alias`. A struct that is not bound is still read from plain objects.
template <Options T>
void bind_options(const char* name, const char* alias = nullptr) {
  if (!detail::on_main_thread()) return;
  OptionsType& type = options_type<T>();
  detail::add_options(type, name, alias);

  const emscripten::class_<detail::BuilderOf<T>, emscripten::base<Builder>> builder(name);
  builder.constructor(+[] { return new (std::nothrow) detail::BuilderOf<T>(); }, emscripten::allow_raw_pointers());
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    builder.template function<val(Builder&, const val&)>(type.fields[index].name.c_str(), detail::FieldMethod{index});
  }
}

}  // namespace kernlet::js
