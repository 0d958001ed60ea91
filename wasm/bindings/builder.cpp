#include <emscripten/bind.h>

#include <map>

#include "catalog.h"
#include "reader.h"

namespace kernlet::js {
namespace {

/// The Embind class that every option builder is an instance of. There is one C++ object for each options struct, which
/// is never freed; wasm/src/options/builder.ts keeps a builder's settings, and offers them to each method.
class OptionsBuilder {
 public:
  explicit OptionsBuilder(const RecordType* type) : type_(type) {}

  /// That of the offered name.
  static OptionsBuilder* named() noexcept {
    static std::map<const RecordType*, OptionsBuilder> builders;
    OptionsBuilder* found = nullptr;
    answer([&] {
      const RecordType* type = find_options(Value::offered().text());
      require(type != nullptr, kLeftOut);
      found = &builders.try_emplace(type, type).first->second;
      return Reply(Kind::kUndefined);
    });
    return found;
  }

  /// What a call compares with the type that it takes.
  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(type_); }

  void describe() const {
    answer([&] { return describe_type(type_); });
  }

  /// Checks the offered settings, and replies with the value that they leave in one field.
  void field(std::size_t index) const {
    answer([&] {
      const Object options(type_);
      const Record record{*type_, options->value};
      Reader().read_fields(Value::offered(), record);
      return reply_of(fields_of(record)[index].slot);
    });
  }

 private:
  const RecordType* type_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(builder) {
  emscripten::class_<OptionsBuilder>("OptionsBuilder")
      .class_function("named", &OptionsBuilder::named, emscripten::allow_raw_pointers())
      .function("address", &OptionsBuilder::address)
      .function("describe", &OptionsBuilder::describe)
      .function("field", &OptionsBuilder::field);
}

}  // namespace kernlet::js
