#include "reader.h"

#include "host.h"
#include "ops/tensor/convert.h"

// NOLINTBEGIN(misc-no-recursion): types nest only a few deep.
namespace kernlet::js {
namespace {

bool is_pair(const Value& value) { return value.kind() == Kind::kList && value.size() == 2; }

void read_plain(const Value& value, bool& target) { target = value.boolean(); }
void read_plain(const Value& value, std::int64_t& target) { target = value.integer(); }
void read_plain(const Value& value, float& target) { target = static_cast<float>(value.number()); }
void read_plain(const Value& value, double& target) { target = value.number(); }
void read_plain(const Value& value, std::string& target) { target = value.text(); }
void read_plain(const Value& value, Scalar& target) { target = value.scalar(); }

void read_plain(const Value& value, Shape& target) {
  if (value.kind() != Kind::kList) value.refuse("an array");
  target.resize(value.size());
  for (std::uint32_t index = 0; index < target.size(); ++index) target[index] = value[index].integer();
}

void read_plain(const Value& value, Integers& target) {
  target.is_list = value.kind() == Kind::kList;
  if (target.is_list) return read_plain(value, target.values);
  target.values = {value.integer()};
}

template <class Side>
void read_plain(const Value& value, PairOf<Side>& target) {
  constexpr bool kIsReal = std::is_same_v<Side, double>;
  const auto side = [](const Value& given) -> Side {
    if constexpr (kIsReal) {
      return given.number();
    } else {
      return std::is_class_v<Side> && given.is_absent() ? Side() : given.integer();
    }
  };
  if (kIsReal ? value.is_number() : value.is_integer()) {
    target = {side(value), side(value)};
  } else {
    if (!is_pair(value)) value.refuse(kIsReal ? "a number or [height, width]" : "an integer or [height, width]");
    target = {side(value[0]), side(value[1])};
  }
}

void read_plain(const Value& value, const Choice& target) {
  const std::size_t count = target.type.count;
  for (std::size_t index = 0; index < count; ++index) {
    if (value.equals(target.type.name(index))) return target.choose(index);
  }
  std::string expected;
  for (std::size_t index = 0; index < count; ++index)
    expected += text(index == 0 ? "" : index + 1 < count ? ", " : " or ", "\"", target.type.name(index), "\"");
  value.refuse(expected);
}

template <class Chosen>
Chosen read_choice(const Value& value) {
  Chosen chosen;
  read_plain(value, Choice{Described<Chosen>::kType, &chosen});
  return chosen;
}

void read_plain(const Value& value, ConvPadding& target) {
  target = {};
  if (value.kind() != Kind::kString) return read_plain<std::int64_t>(value, target);
  target.rule = read_choice<decltype(target.rule)::value_type>(value);
}

[[noreturn]] void refuse_key(const Value& key, const Fields& fields, bool takes_only) {
  std::string known = takes_only ? " only" : "";
  for (const Field& field : fields) known += text(" ", field.name);
  refuse(Value(host_unknown_option(key.id(), known.data(), known.size())).text());
}

[[noreturn]] void refuse_options(const Value& value, const Record& record) {
  // Ported from Python, where the bias is an argument.
  for (const Field& field : fields_of(record)) {
    if (value.is_tensor() && field.slot.type == type_of<Tensor>)
      value.refuse(text("an object such as { ", field.name, " }"));
  }
  const char* name = record.type.info.name;
  value.refuse(name != nullptr ? text("a plain object or ", name) : "a plain object");
}

}  // namespace

Fields fields_of(const Record& record) {
  Fields fields;
  record.for_each_field([&](const Field& field) { fields.push_back(field); });
  return fields;
}

void PlainOperand::load(const Shape& shape, std::int64_t first) const {
  if (tensor->sizes() != shape) *tensor = placeholder(shape, tensor->dtype());
  if (bytes_of(*tensor) == nullptr) Storage::allocate(*tensor);
  host_copy_in(id, static_cast<double>(first), static_cast<double>(tensor->numel()), bytes_of(*tensor));
  // JavaScript's bytes may be other than 0 and 1.
  if (tensor->dtype() == kBool) convert(bytes_of(*tensor), kUInt8, bytes_of(*tensor), kBool, tensor->numel());
}

void Reader::read(const Value& value, Slot slot) {
  visit(slot, [&](auto&& target) {
    if constexpr (requires { read_plain(value, target); }) {
      read_plain(value, target);
    } else {
      read_into(value, target);
    }
  });
}

void Reader::read(const Value& values, const Arguments& arguments) {
  const auto count = static_cast<std::uint32_t>(arguments.size());
  require(values.size() == count, "the .wasm file is from another version of Kernlet");
  if (count == 0) return;
  const Slot last = arguments[count - 1];
  if (last.type == type_of<Only>) only_ = &last.as<Only>();
  for (std::uint32_t index = 0; index < count; ++index) {
    const Value value = values[index];
    const Slot slot = arguments[index];
    const bool takes_options = slot.type->kind == Type::Kind::kRecord || slot.type == type_of<Only>;
    if (takes_options || !(value.is_absent() || value.is_options()) || !arguments.is_optional(index)) {
      read(value, slot);
    } else if (value.is_options()) {
      // The options may come in the place of the first argument that is left out.
      if (last.type->kind != Type::Kind::kRecord) return read(value, slot);
      for (std::uint32_t later = index + 1; later < count; ++later)
        require(values[later].is_absent(), "expected the options to be the last argument, got more");
      return read(value, last);
    }
  }
}

void Reader::read_into(const Value& value, Tensor& target) {
  if (value.kind() == Kind::kResident) {
    target = *static_cast<const Tensor*>(value.object());
    has_resident_ = true;
    return;
  }
  if (value.kind() != Kind::kPlainTensor) value.refuse("a tensor, from tensor(values, shape) or as { data, shape }");
  // Its members are its sizes, and its number is its dtype.
  Shape shape(value.size());
  for (std::uint32_t dim = 0; dim < shape.size(); ++dim)
    shape[dim] = static_cast<std::int64_t>(host_number(host_member(value.id(), dim)));
  target = placeholder(std::move(shape), static_cast<DType>(static_cast<int>(host_number(value.id()))));
  plain_.push_back({&target, value.id()});
}

void Reader::read_into(const Value& value, TensorOrScalar& target) {
  if (value.is_tensor()) return read_into(value, target.tensor);
  if (!value.is_number() && value.kind() != Kind::kBoolean) value.refuse("a tensor or a number");
  target = value.scalar();
}

void Reader::read_into(const Value& value, Only& /*target*/) {
  if (value.is_absent()) return;
  if (value.kind() != Kind::kRecord) value.refuse("a plain object");
  Nothing no_other_field;
  read_fields(value, Record{Described<Nothing>::kType, &no_other_field});
}

void Reader::read_only(const Value& value) {
  if (value.is_absent()) return;
  require(!std::exchange(has_only_, true), "expected only once, got it twice");
  if (value.kind() != Kind::kList) value.refuse("an array of names");
  SmallVector<Gradient, 8> gradients;
  for (std::uint32_t index = 0; index < value.size(); ++index)
    gradients.push_back(read_choice<AnyGradient>(value[index]));
  *only_ = Only(gradients);
}

void Reader::read_into(const Value& value, const List& target) {
  if (target.is_optional()) {
    target.resize(value.is_absent() ? 0 : 1);
    if (!value.is_absent()) read(value, target[0]);
    return;
  }
  if (value.kind() != Kind::kList) value.refuse("an array");
  const std::uint32_t count = value.size();
  target.resize(count);
  for (std::uint32_t index = 0; index < count; ++index) read(value[index], target[index]);
}

void Reader::read_field(const Value& value, const Field& field) {
  // As an option, a tensor may be left out.
  if (field.slot.type != type_of<Tensor> || !value.is_absent()) read(value.named(field.name), field.slot);
}

std::uint64_t Reader::read_fields(const Value& value, const Record& record) {
  if (value.kind() == Kind::kBuilder && value.object() != &record.type) refuse_options(value, record);
  const Fields fields = fields_of(record);
  std::uint64_t given = 0;
  for (std::uint32_t index = 0, count = value.size(); index < count; ++index) {
    const Value key = value.key(index);
    const Value member = value[index];
    const Field* field = std::ranges::find_if(fields, [&](const Field& own) { return key.equals(own.name); });
    if (field == fields.end()) {
      if (only_ == nullptr || !key.equals("only")) refuse_key(key, fields, only_ != nullptr);
      read_only(member);
    } else if (member.kind() != Kind::kUndefined) {
      read_field(member, *field);
      given |= 1ULL << (field - fields.begin());
    }
  }
  return given;
}

void Reader::read_into(const Value& value, const Record& target) {
  const StructInfo& info = target.type.info;
  std::uint64_t given = 0;
  if (value.is_options()) {
    given = read_fields(value, target);
  } else if (!value.is_absent()) {
    // The value of the one field that the constructor takes stands for them all.
    if (info.positional != 1) refuse_options(value, target);
    read_field(value, fields_of(target)[0]);
    given = 1;
  }
  for (int index = 0; index < info.required; ++index) {
    if ((given >> index & 1U) != 0) continue;
    const std::string_view name = fields_of(target)[index].name;
    refuse("expected the option \"", Value(host_literal(name.data(), name.size())).text(), "\", got none");
  }
}

}  // namespace kernlet::js
// NOLINTEND(misc-no-recursion)
