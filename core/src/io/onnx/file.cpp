// The numbers in each `switch` are those of the fields in onnx.proto.
#include "io/onnx/file.h"

#include <charconv>
#include <cstring>

#include "base/storage.h"
#include "io/file_kind.h"
#include "io/onnx/wire.h"
#include "io/stored.h"

namespace kernlet::onnx {
namespace {

constexpr std::int64_t kOldestOpset = 9;

/// By ONNX's numbers for its element types.
constexpr std::optional<Stored> kStoredTypes[] = {{},
                                                  Stored::kFloat32,
                                                  Stored::kUInt8,
                                                  Stored::kInt8,
                                                  Stored::kUInt16,
                                                  Stored::kInt16,
                                                  Stored::kInt32,
                                                  Stored::kInt64,
                                                  {},
                                                  Stored::kBool,
                                                  Stored::kFloat16,
                                                  Stored::kFloat64,
                                                  Stored::kUInt32,
                                                  Stored::kUInt64,
                                                  {},
                                                  {},
                                                  Stored::kBFloat16};

std::optional<Stored> stored_type(std::int64_t code) {
  return code >= 0 && code < std::ssize(kStoredTypes) ? kStoredTypes[code] : std::nullopt;
}

std::string unsupported_type(std::int64_t code) {
  constexpr const char* kNames[] = {"", "", "", "int8",   "uint16", "int16",     "",           "",        "string",
                                    "", "", "", "uint32", "uint64", "complex64", "complex128", "bfloat16"};
  if (code == 0) return "a value that is not a tensor";
  return code > 0 && code < std::ssize(kNames) ? text("the type ", kNames[code]) : text("the type numbered ", code);
}

bool is_default_domain(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

class Parser {
 public:
  Parser(const ExternalFile& external_file, Faults& faults) : external_file_(external_file), faults_(faults) {}

  File parse_model(std::string_view message) {
    std::optional<std::string_view> graph;
    for_each_field(message, [&](const WireField& field) {
      if (field.tag() == 7) graph = field.bytes();
      if (field.tag() != 8) return;
      std::string_view domain;
      std::int64_t version = 0;
      for_each_field(field.bytes(), [&](const WireField& part) {
        if (part.tag() == 1) domain = part.bytes();
        if (part.tag() == 2) version = part.integer();
      });
      if (is_default_domain(domain)) file_.opset = version;
    });
    require(graph.has_value(), "expected an ONNX model, got ", message.size(), " bytes with no graph in them");
    if (file_.opset < kOldestOpset)
      faults_.add(text("opset ", file_.opset, "; export with opset ", kOldestOpset, " or later"), "");
    parse_graph(*graph);
    return std::move(file_);
  }

 private:
  void count_value() { require(++values_ <= kMaxOnnxValues, "expected at most ", kMaxOnnxValues, " values, got more"); }

  void parse_graph(std::string_view message) {
    for_each_field(message, [&](const WireField& field) {
      switch (field.tag()) {
        case 1:
          return add_node(parse_node(field.bytes()));
        case 5: {
          std::string name;
          const Tensor tensor = parse_tensor(field.bytes(), name);
          return add_constant(name, tensor);
        }
        case 15:
          return faults_.add("a sparse initializer", "");
        default:
          return;
      }
    });
    // Older files list their initializers among the inputs.
    for_each_field(message, [&](const WireField& field) {
      if (field.tag() == 11 || field.tag() == 12) add_value_info(field.bytes(), field.tag() == 11);
    });
  }

  void add_constant(const std::string& name, const Tensor& tensor) {
    count_value();
    if (name.empty()) return;
    if (!file_.constants.emplace(name, tensor).second) faults_.add("a value that is defined twice", name);
  }

  void add_node(Node node) {
    if (node.op != "Constant") {
      require(std::ssize(file_.nodes) < kMaxOnnxNodes, "expected at most ", kMaxOnnxNodes, " nodes, got more");
      return file_.nodes.push_back(std::move(node));
    }
    if (node.attributes.size() != 1 || node.outputs.size() != 1)
      return faults_.add("a Constant with no single value", node.name);
    const auto& [name, type, integers, floats, unused, given] = node.attributes[0];
    Tensor value = given;
    if (name.starts_with("value_int")) value = tensor(integers.vec());
    if (name.starts_with("value_float")) value = tensor(floats);
    if (type == Attribute::Type::kInteger || type == Attribute::Type::kFloat) value = value.view({});
    // A tensor that could not be read has its own fault.
    if (!value.defined() && (name != "value" || faults_.empty()))
      faults_.add(text("Constant's attribute ", in_quotes(name)), node.name);
    add_constant(node.outputs[0], value);
  }

  Node parse_node(std::string_view message) {
    Node node;
    std::string_view domain;
    for_each_field(message, [&](const WireField& field) {
      if (field.tag() == 1 || field.tag() == 2 || field.tag() == 5) count_value();
      if (field.tag() == 1) node.inputs.emplace_back(field.bytes());
      if (field.tag() == 2) node.outputs.emplace_back(field.bytes());
      if (field.tag() == 3) node.name = field.bytes();
      if (field.tag() == 4) node.op = field.bytes();
      if (field.tag() == 5) node.attributes.push_back(parse_attribute(field.bytes()));
      if (field.tag() == 7) domain = field.bytes();
    });
    if (!is_default_domain(domain)) node.op = text(domain, ".", node.op);
    if (node.name.empty() && !node.outputs.empty()) node.name = node.outputs[0];
    return node;
  }

  Attribute parse_attribute(std::string_view message) {
    Attribute attribute;
    std::string floats;
    for_each_field(message, [&](const WireField& field) {
      std::string unused;
      if (field.tag() == 1) attribute.name = field.bytes();
      if (field.tag() == 2 || field.tag() == 7) field.add_fixed_to(floats, sizeof(float));
      if (field.tag() == 3 || field.tag() == 8) field.add_integers_to(attribute.integers);
      if (field.tag() == 4) attribute.text = field.bytes();
      if (field.tag() == 5) attribute.tensor = parse_tensor(field.bytes(), unused);
      if (field.tag() == 20)
        attribute.type = static_cast<Attribute::Type>(std::clamp<std::int64_t>(field.integer(), 0, 255));
    });
    attribute.floats.resize(floats.size() / sizeof(float));
    if (!floats.empty()) std::memcpy(attribute.floats.data(), floats.data(), floats.size());
    // A writer may leave out a value of 0.
    if (attribute.type == Attribute::Type::kFloat) attribute.floats.resize(1);
    if (attribute.type == Attribute::Type::kInteger) attribute.integers.resize(1);
    return attribute;
  }

  /// `entries` has the keys "location", "offset" and "length". The last is implied by the shape.
  std::optional<Bytes> external_bytes(std::map<std::string_view, std::string_view>& entries, std::uint64_t length,
                                      const std::string& name) {
    const std::string location(entries["location"]);
    const std::optional<Bytes> whole = external_file_(location);
    if (!whole) {
      faults_.add(text("the external file ", in_quotes(location), " is missing"), name);
      return {};
    }
    std::uint64_t offset = 0;
    const std::string_view digits = entries["offset"];
    const bool has_offset =
        digits.empty() || std::from_chars(digits.data(), digits.data() + digits.size(), offset).ec == std::errc();
    if (has_offset && offset <= whole->size() && length <= whole->size() - offset)
      return whole->subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(length));
    faults_.add(text("the external file ", in_quotes(location), " is cut short, or belongs to another model"), name);
    return {};
  }

  Tensor parse_tensor(std::string_view message, std::string& name) {
    Shape shape;
    std::int64_t code = 0;
    std::optional<Bytes> raw;
    std::string listed;
    Shape integers;
    std::map<std::string_view, std::string_view> external;
    bool is_external = false;
    for_each_field(message, [&](const WireField& field) {
      if (field.tag() == 1) field.add_integers_to(shape);
      if (field.tag() == 2) code = field.integer();
      if (field.tag() == 4 || field.tag() == 10) field.add_fixed_to(listed, field.tag() == 4 ? 4 : 8);
      if (field.tag() == 5 || field.tag() == 7 || field.tag() == 11) field.add_integers_to(integers);
      if (field.tag() == 8) name = field.bytes();
      if (field.tag() == 9) raw = span_of(field.bytes());
      if (field.tag() == 14) is_external = field.integer() == 1;
      if (field.tag() != 13) return;
      std::string_view key;
      for_each_field(field.bytes(),
                     [&](const WireField& part) { (part.tag() == 1 ? key : external[key]) = part.bytes(); });
    });
    const std::optional<Stored> type = stored_type(code);
    if (!type) {
      faults_.add(unsupported_type(code), name);
      return {};
    }
    try {
      const std::int64_t size = stored_size(*type);
      for (const std::int64_t& value : integers)
        listed.append(reinterpret_cast<const char*>(&value), static_cast<std::size_t>(size));
      if (is_external) raw = external_bytes(external, checked_numel(shape, kUInt8) * size, name);
      if (is_external && !raw) return {};
      return read_stored(*type, shape, raw.value_or(span_of(listed)));
    } catch (const Error& error) {
      refuse("tensor ", in_quotes(name), ": ", error.reason());
    }
  }

  static std::vector<Dimension> parse_shape(std::string_view message) {
    std::vector<Dimension> shape;
    for_each_field(message, [&](const WireField& dim) {
      require(std::ssize(shape) < kMaxRank, "expected at most ", kMaxRank, " dimensions, got more");
      Dimension& own = shape.emplace_back();
      for_each_field(dim.bytes(), [&](const WireField& part) {
        if (part.tag() == 1 && part.integer() >= 0) own.size = part.integer();
        if (part.tag() == 2) own.name = part.bytes();
      });
    });
    return shape;
  }

  void add_value_info(std::string_view message, bool is_input) {
    count_value();
    ValueInfo info;
    std::int64_t code = 0;
    for_each_field(message, [&](const WireField& field) {
      if (field.tag() == 1) info.name = field.bytes();
      if (field.tag() != 2) return;
      for_each_field(field.bytes(), [&](const WireField& kind) {
        if (kind.tag() != 1) return;
        for_each_field(kind.bytes(), [&](const WireField& part) {
          if (part.tag() == 1) code = part.integer();
          if (part.tag() == 2) info.shape = parse_shape(part.bytes());
        });
      });
    });
    if (is_input && file_.constants.contains(info.name)) return;
    const std::optional<DType> dtype = dtype_of_code(code);
    // An output that was added by hand, to look inside a model, often has no type.
    if (!dtype && (is_input || code != 0)) faults_.add(unsupported_type(code), info.name);
    info.dtype = dtype.value_or(kFloat32);
    (is_input ? file_.inputs : file_.outputs).push_back(std::move(info));
  }

  const ExternalFile& external_file_;
  Faults& faults_;
  File file_;
  std::int64_t values_ = 0;
};

}  // namespace

std::optional<DType> dtype_of_code(std::int64_t type) {
  const std::optional<Stored> stored = stored_type(type);
  if (stored == Stored::kFloat32 || stored == Stored::kFloat16) return kFloat32;
  if (stored == Stored::kFloat64) return kFloat64;
  if (stored == Stored::kInt64) return kInt64;
  if (stored == Stored::kInt32) return kInt32;
  if (stored == Stored::kUInt8) return kUInt8;
  if (stored == Stored::kBool) return kBool;
  return {};
}

void Faults::add(const std::string& fault, std::string_view where) {
  ++faults_.try_emplace(fault, 0, std::string(where)).first->second.count;
}

void Faults::refuse_any() const {
  constexpr std::size_t kMostListed = 200;
  if (faults_.empty()) return;
  std::string message = "the model cannot be loaded, because of:";
  std::size_t listed = 0;
  for (const auto& [fault, occurrences] : faults_) {
    if (++listed > kMostListed) break;
    const auto& [count, first] = occurrences;
    message += text("\n  - ", fault);
    if (!first.empty())
      message += text(" (", count, count == 1 ? " time, at " : " times, first at ", in_quotes(first), ")");
  }
  refuse(message, listed > kMostListed ? "\n  - and more" : "");
}

File parse(Bytes bytes, const ExternalFile& external_file, Faults& faults) {
  require(std::ssize(bytes) <= kMaxOnnxBytes, "expected at most ", kMaxOnnxBytes, " bytes, got ", bytes.size());
  const std::string_view message = characters_of(bytes);
  if (is_of_another_kind_than_onnx(message)) refuse_kind("an ONNX model", message);
  return Parser(external_file, faults).parse_model(message);
}

}  // namespace kernlet::onnx
