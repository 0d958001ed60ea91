#include "bind.h"

#include <emscripten/threading.h>

#include <stdexcept>

#include "host.h"

namespace kernlet::js {
namespace {

struct Function {
  const char* name;
  const detail::Signature* signature;
  detail::AnyFunction function;
};

struct Registry {
  std::vector<Function> functions;
  std::vector<std::pair<const char*, OptionsType*>> options;
};

Registry& registry() {
  static Registry made;
  return made;
}

/// An empty reason stands for running out of memory.
val refusal(std::string_view reason) { return val::take_ownership(host_refusal(reason.data(), reason.size())); }

/// An exception that leaves WebAssembly loses some of its stack for good, so every failure is returned as a value.
template <class Body>
val guarded(const Body& body) noexcept {
  try {
    return body();
  } catch (const Error& error) {
    return refusal(error.reason());
  } catch (const std::bad_alloc&) {
    return refusal({});
  } catch (const std::length_error&) {
    return refusal({});
  } catch (const std::exception& error) {
    return refusal(error.what());
  }
}

/// The C++ arguments of one call.
class Arguments {
 public:
  explicit Arguments(const detail::Signature& signature) : parameters_(signature.parameters) {}
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  ~Arguments() {
    for (std::uint32_t index = 0; index < made_; ++index) parameters_[index]->destroy(&arguments_[index]);
  }

  detail::Argument* read(const Value& values) {
    for (const detail::Parameter* parameter : parameters_) {
      if (parameter == nullptr) break;
      const Value value = values[made_];
      void* argument = &arguments_[made_];
      if (parameter->options == nullptr) {
        parameter->read(value, argument);
        ++made_;
      } else {
        parameter->options->prepare();
        parameter->options->construct(argument);
        ++made_;
        Builder{parameter->options, argument}.read(value);
      }
    }
    return arguments_.data();
  }

 private:
  std::span<const detail::Parameter* const> parameters_;
  std::array<detail::Argument, detail::kMaxParameters> arguments_;
  std::uint32_t made_ = 0;
};

val call(std::uint32_t index) {
  const Function& entry = registry().functions[index];
  return guarded([&] {
    const Value values = Value::offered();
    Arguments arguments(*entry.signature);
    return entry.signature->invoke(entry.function, arguments.read(values));
  });
}

/// In one string, with a space after each.
val function_names() {
  std::string names;
  for (const Function& function : registry().functions) names.append(function.name).append(" ");
  return from_text(names);
}

val schema() {
  val classes = val::array();
  std::size_t count = 0;
  for (const auto& [name, type] : registry().options) {
    type->prepare();
    classes.set(count++, record({{"name", name}, {"builder", type->name}, {"fields", describe_fields(*type)}}));
  }
  return classes;
}

/// Registers the Embind class of this name, and gives its fields. Registering all at once would slow the start.
val builder(const Value& name) {
  for (const auto& [known, type] : registry().options) {
    if (!name.equals(known)) continue;
    type->prepare();
    // Embind cannot recover from running out of memory halfway, so the little that it needs is tried first.
    operator delete(operator new(4096));
    if (const auto bind_class = std::exchange(type->bind_class, nullptr)) bind_class();
    return describe_fields(*type);
  }
  refuse("the .wasm file is from another version of Kernlet");
}

/// Embind runs every block of bindings again on each worker thread, where none is used.
bool on_main_thread() { return emscripten_is_main_runtime_thread() != 0; }

}  // namespace

void detail::add_function(const char* name, const Signature& signature, AnyFunction function) {
  if (on_main_thread()) registry().functions.push_back({name, &signature, function});
}

void detail::add_options(OptionsType& type, const char* name, const char* alias, void (*bind_class)()) {
  if (!on_main_thread()) return;
  type.name = name;
  type.bind_class = bind_class;
  registry().options.emplace_back(name, &type);
  if (alias != nullptr) registry().options.emplace_back(alias, &type);
}

val detail::FieldMethod::operator()(Builder& builder) const {
  return guarded([&] {
    const Value value = Value::offered();
    if (value.kind() == Kind::kUndefined) return builder.get(index);
    builder.set(index, value);
    return val::undefined();
  });
}

EMSCRIPTEN_BINDINGS(boundary) {
  emscripten::class_<Builder>("Builder");  // NOLINT(bugprone-unused-raii): constructing it registers the class.
  emscripten::function("call", &call);
  emscripten::function("functionNames", &function_names);
  bind_function("schema", &schema);
  bind_function("options", &builder);
}

}  // namespace kernlet::js
