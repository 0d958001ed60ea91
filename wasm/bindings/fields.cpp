#include "fields.h"

#include <cstdlib>
#include <memory>

#include "host.h"

namespace kernlet::js {
namespace {

/// As many as `Builder::given` has bits.
constexpr std::size_t kMaxFields = 32;

std::string camel_case(std::string_view snake_case) {
  std::string name;
  for (std::size_t at = 0; at < snake_case.size(); ++at) {
    name += snake_case[at] == '_' ? static_cast<char>(snake_case[++at] - 'a' + 'A') : snake_case[at];
  }
  return name;
}

std::size_t find_field(const OptionsType& type, const Value& key) {
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    if (key.equals(type.fields[index].name)) return index;
  }
  std::string known;
  for (const Field& field : type.fields) known.append(" ").append(field.name);
  refuse(Value(host_unknown_option(key.id(), known.data(), known.size())).text());
}

[[noreturn]] void refuse_options(const OptionsType& type, const Value& value) {
  // Ported from Python, where the bias is an argument.
  for (const Field& field : type.fields) {
    if (value.is_tensor() && field.type == &kFieldType<Tensor>)
      value.refuse("an object such as { " + field.name + " }");
  }
  value.refuse(type.name != nullptr ? std::string("a plain object or ") + type.name : "a plain object");
}

}  // namespace

void OptionsType::prepare() {
  if (is_prepared) return;
  // Any step may run out of memory, and is then tried again.
  if (defaults == nullptr) {
    std::unique_ptr<std::byte[]> made(new std::byte[size]);
    construct(made.get());
    defaults = made.release();
  }
  fields = {fields.data() != nullptr ? fields.data() : new Field[kMaxFields], 0};
  list_fields(*this);
  is_prepared = true;
}

void OptionsType::add(const char* cpp_name, const char* help, const void* default_member, const FieldType& type) {
  if (fields.size() == kMaxFields) std::abort();
  const auto offset = static_cast<const char*>(default_member) - static_cast<const char*>(defaults);
  fields = {fields.data(), fields.size() + 1};
  fields.back() = {camel_case(cpp_name), cpp_name, help, offset, &type};
}

void Builder::set(std::size_t index, const Value& value) {
  const Field& field = type->fields[index];
  field.type->read(value.named(field.name.c_str()), static_cast<char*>(options) + field.offset);
  given |= 1U << index;
}

Reply Builder::get(std::size_t index) const {
  const Field& field = type->fields[index];
  return field.type->write(static_cast<const char*>(options) + field.offset);
}

void Builder::read(const Value& value) {
  if (value.kind() == Kind::kBuilder) {
    const auto& source = *static_cast<const Builder*>(value.object());
    if (source.type != type) refuse_options(*type, value);
    type->assign(options, source.options);
    given = source.given;
  }
  // A builder's members are its tensors, which JavaScript holds.
  if (value.kind() == Kind::kBuilder || value.kind() == Kind::kRecord) {
    const std::uint32_t count = value.size();
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::size_t field = find_field(*type, value.key(index));
      if (const Value member = value[index]; member.kind() != Kind::kUndefined) set(field, member);
    }
  } else if (!value.is_absent()) {
    if (type->positional != 1) refuse_options(*type, value);
    set(0, value);
  }
  for (std::size_t index = 0; index < type->required; ++index) {
    if ((given >> index & 1U) == 0) refuse("expected the option \"" + type->fields[index].name + "\", got none");
  }
}

Reply describe_fields(const OptionsType& type) {
  const Reply fields(Kind::kList);
  for (std::size_t index = 0; index < type.fields.size(); ++index) {
    const Field& field = type.fields[index];
    const bool required = index < type.required;
    const void* default_member = static_cast<const char*>(type.defaults) + field.offset;
    fields.set(index, record({{"name", field.name},
                              {"cppName", field.cpp_name},
                              {"type", field.type->name},
                              {"nullable", field.type->nullable},
                              {"required", required},
                              {"positional", index < type.positional},
                              {"default", required ? Reply(Kind::kNull) : field.type->write(default_member)},
                              {"help", field.help},
                              {"choices", field.type->choices()}}));
  }
  return fields;
}

}  // namespace kernlet::js
