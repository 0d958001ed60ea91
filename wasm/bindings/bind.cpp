#include "bind.h"

#include <emscripten/em_macros.h>

#include <cstdlib>
#include <stdexcept>

#include "host.h"

namespace kernlet::js {
namespace {

/// Allocates nothing, so that the linker can fill it and the start has nothing to run.
template <class Entry, std::size_t Capacity>
struct Registry {
  void add(const Entry& entry) {
    if (count == Capacity) std::abort();
    entries[count++] = entry;
  }
  const Entry* begin() const { return entries.data(); }
  const Entry* end() const { return entries.data() + count; }

  /// Its index, or `count`.
  std::uint32_t find(const Value& name) const {
    std::uint32_t index = 0;
    while (index < count && !name.equals(entries[index].name)) ++index;
    return index;
  }

  std::array<Entry, Capacity> entries{};
  std::uint32_t count = 0;
};

struct Function {
  const char* name;
  const detail::Signature* signature;
  detail::AnyFunction function;
};

struct NamedOptions {
  const char* name;
  OptionsType* type;
};

constinit Registry<Function, 128> functions;
constinit Registry<NamedOptions, 48> options_types;

constexpr const char* kOtherVersion = "the .wasm file is from another version of Kernlet";

/// An empty reason stands for running out of memory.
void send_refusal(std::string_view reason) { host_refuse(reason.data(), reason.size()); }

/// An exception that leaves WebAssembly loses some of its stack for good, so every failure is sent as a value.
template <class Body>
void answer(const Body& body) noexcept {
  try {
    body().send();
  } catch (const Error& error) {
    send_refusal(error.reason());
  } catch (const std::bad_alloc&) {
    send_refusal({});
  } catch (const std::length_error&) {
    send_refusal({});
  } catch (const std::exception& error) {
    send_refusal(error.what());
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

Reply schema() {
  const Reply classes(Kind::kList);
  std::size_t count = 0;
  for (const auto& [name, type] : options_types) {
    type->prepare();
    classes.set(count++, record({{"name", name}, {"builder", type->name}, {"fields", describe_fields(*type)}}));
  }
  return classes;
}

/// Registers the Embind class of this name, and gives its fields. Registering all at once would slow the start.
Reply builder(const Value& name) {
  const std::uint32_t index = options_types.find(name);
  if (index == options_types.count) refuse(kOtherVersion);
  OptionsType& type = *options_types.entries[index].type;
  type.prepare();
  // Embind cannot recover from running out of memory halfway, so the little that it needs is tried first.
  operator delete(operator new(4096));
  detail::start_embind();
  if (const auto bind_class = std::exchange(type.bind_class, nullptr)) bind_class();
  return describe_fields(type);
}

}  // namespace

/// The index of the function whose name is offered.
extern "C" EMSCRIPTEN_KEEPALIVE std::uint32_t find_function() { return functions.find(Value::offered()); }

/// Its arguments are the members of the offered record.
extern "C" EMSCRIPTEN_KEEPALIVE void call_function(std::uint32_t index) {
  answer([&] {
    if (index >= functions.count) refuse(kOtherVersion);
    const Function& entry = functions.entries[index];
    const Value values = Value::offered();
    Arguments arguments(*entry.signature);
    return entry.signature->invoke(entry.function, arguments.read(values));
  });
}

void detail::add_function(const char* name, const Signature& signature, AnyFunction function) {
  functions.add({name, &signature, function});
}

void detail::add_options(OptionsType& type, const char* name, const char* alias, void (*bind_class)()) {
  type.name = name;
  type.bind_class = bind_class;
  options_types.add({name, &type});
  if (alias != nullptr) options_types.add({alias, &type});
}

void detail::FieldMethod::operator()(Builder& builder) const {
  answer([&] {
    const Value value = Value::offered();
    if (value.kind() == Kind::kUndefined) return builder.get(index);
    builder.set(index, value);
    return Reply(Kind::kUndefined);
  });
}

EMSCRIPTEN_BINDINGS(boundary) {
  bind_function("schema", &schema);
  bind_function("options", &builder);
}

}  // namespace kernlet::js
