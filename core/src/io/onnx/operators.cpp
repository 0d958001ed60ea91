// JavaScript's way to a session.
#include "graph/handles.h"
#include "io/onnx/session.h"

namespace kernlet::onnx {
namespace {

using Names = std::vector<std::string>;

graph::Handles<Session> sessions;

/// A `ValueInfo`, in which each size is a number, a name or nothing.
struct Port {
  std::string name;
  std::optional<std::vector<Object>> shape;
  AnyDType dtype;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("name", &Port::name);
    field("shape", &Port::shape);
    field("dtype", &Port::dtype);
  }
};

struct Loaded {
  std::int64_t handle = 0;
  std::vector<Port> inputs;
  std::vector<Port> outputs;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("handle", &Loaded::handle);
    field("inputs", &Loaded::inputs);
    field("outputs", &Loaded::outputs);
  }
};

std::vector<Port> ports_of(const std::vector<ValueInfo>& infos) {
  std::vector<Port> ports;
  for (const ValueInfo& info : infos) {
    Port& port = ports.emplace_back(Port{info.name, {}, info.dtype});
    if (!info.shape) continue;
    port.shape.emplace();
    for (const auto& [size, name] : *info.shape)
      port.shape->push_back(size || name.empty() ? Object(type_of<decltype(size)>, &size)
                                                 : Object(type_of<std::string>, &name));
  }
  return ports;
}

OnnxModel::Tensors named(const Names& names, const Tensors& tensors) {
  require(names.size() == tensors.size(), "expected a name for each tensor");
  OnnxModel::Tensors result;
  for (std::size_t index = 0; index < names.size(); ++index) result.insert(names[index], tensors[index]);
  return result;
}

Bytes bytes_in(const Tensor& tensor) { return {tensor.const_data_ptr<std::uint8_t>(), tensor.nbytes()}; }

Loaded load(const Tensor& bytes, const Names& names, const Tensors& files) {
  ExternalData external_data;
  for (const auto& [name, file] : named(names, files)) external_data.emplace(name, bytes_in(file));
  const std::shared_ptr<Session> session = new_session(bytes_in(bytes), external_data);
  Loaded loaded{0, ports_of(session->inputs()), ports_of(session->outputs())};
  loaded.handle = sessions.add(session);
  return loaded;
}

Tensors run(std::int64_t handle, const Names& names, const Tensors& inputs) {
  return sessions[handle].run(named(names, inputs));
}

std::vector<graph::TypedStep> inspect(std::int64_t handle, const Names& names, const Tensors& inputs) {
  return sessions[handle].inspect(named(names, inputs));
}

Nothing free_session(std::int64_t handle) {
  sessions.remove(handle);
  return {};
}

/// A line for each operator: its name, and the attributes that it understands.
Names list_operators() {
  Names lines;
  for (const auto table : {layer_operators(), resize_operators(), math_operators(), shape_operators()}) {
    for (const OperatorType& type : table) lines.push_back(text(type.name, " ", type.attributes));
  }
  return lines;
}

constexpr Operator kLoad{{"load_onnx", "bytes names files", Gives::kOther}, load};
constexpr Operator kRun{{"run_model", "handle names inputs", Gives::kOther}, run};
constexpr Operator kInspect{{"inspect_model", "handle names inputs", Gives::kOther}, inspect};
constexpr Operator kFree{{"free_model", "handle", Gives::kOther}, free_session};
constexpr Operator kList{{"list_onnx_operators", "", Gives::kOther}, list_operators};
const Registration kRegistration("onnx", {&kLoad, &kRun, &kInspect, &kFree, &kList});

}  // namespace
}  // namespace kernlet::onnx
