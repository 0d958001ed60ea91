#include "io/onnx/importer.h"

namespace kernlet::onnx {
namespace {

/// Takes the text up to the next `separator` off `rest`.
std::string_view next_word(std::string_view& rest, char separator) {
  const std::string_view word = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  return word;
}

/// Empty if the attribute is understood.
std::string fault_of(const Attribute& attribute, std::string_view understood) {
  std::string name = text("attribute ", in_quotes(attribute.name));
  while (!understood.empty()) {
    std::string_view rule = next_word(understood, ' ');
    if (rule.substr(0, rule.find_first_of("=<")) != attribute.name) continue;
    rule.remove_prefix(attribute.name.size());
    if (rule.empty()) return "";
    if (rule[0] == '<')
      return std::ssize(attribute.integers) < rule[1] - '0'
                 ? ""
                 : text(name, " = ", attribute.integers.slice(0, 3), ": more than two dimensions");
    const std::string value =
        attribute.type == Attribute::Type::kInteger ? text(attribute.integers[0]) : attribute.text;
    for (rule.remove_prefix(1); !rule.empty();) {
      if (next_word(rule, '|') == value) return "";
    }
    return text(name, " = ", in_quotes(value));
  }
  return name;
}

}  // namespace

const Tensor& NodeCall::operator[](std::size_t index) const {
  static const Tensor kNone;
  return index < inputs.size() ? inputs[index] : kNone;
}

bool NodeCall::has(std::string_view name) const {
  return std::ranges::find(node_.attributes, name, &Attribute::name) != node_.attributes.end();
}

const Attribute* NodeCall::find(const char* name, Attribute::Type type) const {
  const auto found = std::ranges::find(node_.attributes, std::string_view(name), &Attribute::name);
  if (found == node_.attributes.end()) return nullptr;
  require(found->type == type, "the attribute \"", name, "\" is of the wrong type");
  return &*found;
}

std::int64_t NodeCall::integer(const char* name, std::optional<std::int64_t> fallback) const {
  const Attribute* const attribute = find(name, Attribute::Type::kInteger);
  require(attribute != nullptr || fallback, "the attribute \"", name, "\" is missing");
  return attribute != nullptr ? attribute->integers[0] : *fallback;
}

float NodeCall::real(const char* name, float fallback) const {
  const Attribute* const attribute = find(name, Attribute::Type::kFloat);
  return attribute != nullptr ? attribute->floats[0] : fallback;
}

std::string_view NodeCall::text(const char* name, std::string_view fallback) const {
  const Attribute* const attribute = find(name, Attribute::Type::kText);
  return attribute != nullptr ? attribute->text : fallback;
}

Shape NodeCall::integers(const char* name, const Shape& fallback) const {
  const Attribute* const attribute = find(name, Attribute::Type::kIntegers);
  return attribute != nullptr ? attribute->integers : fallback;
}

Tensor NodeCall::tensor(const char* name) const {
  const Attribute* const attribute = find(name, Attribute::Type::kTensor);
  return attribute != nullptr ? attribute->tensor : Tensor();
}

Shape NodeCall::integers_at(const char* name, std::size_t index) const {
  const Tensor& given = (*this)[index];
  if (!given.defined()) return integers(name);
  require(!has(name), "expected \"", name, "\" as an attribute or as an input, got both");
  const Tensor values = given.to(kInt64);
  const auto* const first = values.const_data_ptr<std::int64_t>();
  return {first, first + values.numel()};
}

std::vector<double> NodeCall::reals_at(std::size_t index) const {
  if (!(*this)[index].defined()) return {};
  const Tensor values = (*this)[index].to(kFloat64);
  const auto* const first = values.const_data_ptr<double>();
  return {first, first + values.numel()};
}

const OperatorType* find_operator(std::string_view name) {
  for (const auto table : {layer_operators(), math_operators(), shape_operators(), resize_operators()}) {
    for (const OperatorType& type : table) {
      if (type.name == name) return &type;
    }
  }
  return nullptr;
}

void check_node(const Node& node, const OperatorType* type, Faults& faults) {
  if (type == nullptr) return faults.add(text("the unsupported operator ", in_quotes(node.op)), node.name);
  for (const Attribute& attribute : node.attributes) {
    if (const std::string fault = fault_of(attribute, type->attributes); !fault.empty())
      faults.add(text(type->name, "'s unsupported ", fault), node.name);
  }
  const std::string_view letters = type->inputs;
  bool fits = letters.ends_with('*') || node.inputs.size() <= letters.size();
  for (std::size_t index = 0; index < std::max(letters.size(), node.inputs.size()); ++index) {
    const char letter = letters[std::min(index, letters.size() - 1)];
    const bool is_given = index < node.inputs.size() && !node.inputs[index].empty();
    fits &= is_given || letter >= 'a' || (letter == '*' && index >= node.inputs.size());
  }
  if (!fits) faults.add(text(type->name, " with ", node.inputs.size(), " inputs"), node.name);
  if (node.outputs.empty() || node.outputs.size() > type->most_outputs)
    faults.add(text(type->name, " with ", node.outputs.size(), " outputs"), node.name);
}

Scalar scalar_of(const Tensor& tensor) {
  require(tensor.numel() == 1, "expected one value, got ", tensor.sizes());
  require_values(tensor);
  return element_of(tensor, 0);
}

}  // namespace kernlet::onnx
