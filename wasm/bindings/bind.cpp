#include "bind.h"

#include <emscripten/threading.h>

#include <stdexcept>

namespace kernlet::js {
namespace {

struct Function {
  const char* name;
  detail::Invoker invoker;
  detail::AnyFunction function;
};

struct Registry {
  std::vector<Function> functions;
  std::vector<std::pair<const char*, const OptionsType*>> options;
};

Registry& registry() {
  static Registry made;
  return made;
}

val refusal(const char* reason) { return host()["refusal"](val::u8string(reason)); }

/// An exception that leaves WebAssembly loses some of its stack for good, so every failure is returned as a value.
template <class Body>
val guarded(const Body& body) noexcept {
  try {
    return body();
  } catch (const Error& error) {
    return refusal(error.reason());
  } catch (const std::bad_alloc&) {
    return host()["outOfMemory"]();
  } catch (const std::length_error&) {
    return host()["outOfMemory"]();
  } catch (const std::exception& error) {
    return refusal(error.what());
  }
}

val call(std::uint32_t index, const val& arguments) {
  const Function& entry = registry().functions[index];
  return guarded([&] { return entry.invoker(entry.function, Value(arguments)); });
}

val function_names() {
  val names = val::array();
  for (const Function& function : registry().functions) append(names, val(function.name));
  return names;
}

val schema() {
  val classes = val::array();
  for (const auto& [name, type] : registry().options) {
    append(classes, record({{"name", val(name)}, {"builder", val(type->name)}, {"fields", describe_fields(*type)}}));
  }
  return classes;
}

}  // namespace

bool detail::on_main_thread() { return emscripten_is_main_runtime_thread() != 0; }

void detail::add_function(const char* name, Invoker invoker, AnyFunction function) {
  if (on_main_thread()) registry().functions.push_back({name, invoker, function});
}

void detail::add_options(OptionsType& type, const char* name, const char* alias) {
  type.name = name;
  registry().options.emplace_back(name, &type);
  if (alias != nullptr) registry().options.emplace_back(alias, &type);
}

val detail::FieldMethod::operator()(Builder& builder, const val& value) const {
  return guarded([&] {
    if (value.isUndefined()) return builder.get(index);
    builder.set(index, Value(value));
    return val::undefined();
  });
}

EMSCRIPTEN_BINDINGS(boundary) {
  emscripten::class_<Builder>("Builder");  // NOLINT(bugprone-unused-raii): constructing it registers the class.
  emscripten::function("call", &call);
  emscripten::function("functionNames", &function_names);
  bind_function("schema", &schema);
}

}  // namespace kernlet::js
