// What this binary has, for `schema()` and for the build, which writes the typed wrappers from it.
#include "catalog.h"

#include <emscripten/em_macros.h>

namespace kernlet::js {
namespace {

/// In the order of `Type::Kind`.
constexpr const char* kKinds[] = {"boolean", "integer", "float",    "number", "text",         "scalar",     "tensor",
                                  "operand", "shape",   "integers", "pair",   "optionalPair", "numberPair", "padding",
                                  "only",    "choice",  "optional", "list",   "record",       "any"};
static_assert(std::size(kKinds) == static_cast<std::size_t>(Type::Kind::kAny) + 1);

Reply number(std::integral auto value) { return Reply(Kind::kNumber, static_cast<double>(value)); }

// NOLINTNEXTLINE(misc-no-recursion): types nest only a few deep.
void describe_record(const Reply& description, const Record& defaults) {
  const StructInfo& info = defaults.type.info;
  if (info.name != nullptr) description.set("name", Reply(info.name));
  if (info.alias != nullptr) description.set("alias", Reply(info.alias));
  description.set("positional", number(info.positional));
  description.set("required", number(info.required));
  const Reply fields(Kind::kList);
  std::size_t count = 0;
  defaults.for_each_field([&](const Field& field) {
    const Reply entry(Kind::kRecord);
    entry.set("name", Reply(field.name));
    entry.set("help", Reply(field.help));
    entry.set("type", describe_type(field.slot.type));
    entry.set("default", reply_of(field.slot));
    fields.set(count++, entry);
  });
  description.set("fields", fields);
}

Reply describe_operator(const char* family, const AnyOperator& op) {
  const Reply types(Kind::kList);
  std::size_t count = 0;
  for (const Type* type : op.signature->parameters) types.set(count++, describe_type(type));
  const Reply entry(Kind::kRecord);
  entry.set("name", Reply(op.name));
  entry.set("family", Reply(family));
  entry.set("parameters", Reply(op.parameters));
  entry.set("types", types);
  entry.set("result", describe_type(op.signature->result));
  entry.set("gives", number(static_cast<int>(op.gives)));
  return entry;
}

}  // namespace

Reply describe_type(const Type* type) {  // NOLINT(misc-no-recursion): as above.
  const Reply description(Kind::kRecord);
  description.set("kind", Reply(kKinds[static_cast<std::size_t>(type->kind)]));
  const Object defaults(type);
  visit(*defaults, [&]<class T>(const T& value) {
    if constexpr (std::is_same_v<T, Choice>) {
      const Reply choices(Kind::kList);
      for (std::size_t index = 0; index < value.type.count; ++index) choices.set(index, Reply(value.type.name(index)));
      description.set("choices", choices);
    } else if constexpr (std::is_same_v<T, List>) {
      description.set("item", describe_type(value.type.item));
    } else if constexpr (std::is_same_v<T, Record>) {
      describe_record(description, value);
    }
  });
  return description;
}

const RecordType* find_options(std::string_view name) {
  for (const auto& [family, op] : Registration::all()) {
    for (const Type* type : op->signature->parameters) {
      if (type->kind != Type::Kind::kRecord) continue;
      const auto* record = static_cast<const RecordType*>(type);
      if (record->info.name != nullptr && record->info.name == name) return record;
    }
  }
  return nullptr;
}

extern "C" EMSCRIPTEN_KEEPALIVE void list_operators() {
  answer([] {
    const Reply list(Kind::kList);
    std::size_t count = 0;
    for (const auto& [family, op] : Registration::all()) list.set(count++, describe_operator(family, *op));
    return list;
  });
}

}  // namespace kernlet::js
