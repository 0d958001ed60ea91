#include "io/onnx/session.h"

namespace kernlet::onnx {
namespace {

std::string describe(const ValueInfo& info) {
  if (!info.shape) return text(info.dtype);
  std::string sizes;
  for (const auto& [size, name] : *info.shape)
    sizes += text(sizes.empty() ? "" : ", ", size ? text(*size) : name.empty() ? "any" : in_quotes(name));
  return text(info.dtype, " [", sizes, "]");
}

bool fits(const ValueInfo& info, const Tensor& tensor) {
  const auto allows = [](const Dimension& dim, std::int64_t size) { return dim.size.value_or(size) == size; };
  return tensor.dtype() == info.dtype && (!info.shape || std::ranges::equal(*info.shape, tensor.sizes(), allows));
}

/// Puts each node after those that it reads, which the format asks for but some editors neglect. A cycle stays, and is
/// found as a value that is used before it is defined.
void sort_nodes(std::vector<Node>& nodes) {
  std::map<std::string_view, std::size_t> writers;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const std::string& name : nodes[index].outputs) writers[name] = index;
  }
  writers.erase("");
  // For each node that has been reached, one more than the inputs that have been followed.
  std::vector<std::size_t> progress(nodes.size());
  std::vector<std::size_t> path;
  std::vector<Node> sorted;
  const auto reach = [&](std::size_t index) {
    if (progress[index] == 0) progress[path.emplace_back(index)] = 1;
  };
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (reach(index); !path.empty();) {
      Node& node = nodes[path.back()];
      if (const std::size_t input = progress[path.back()]++ - 1; input == node.inputs.size()) {
        // Its outputs move as a whole, so the views of their names hold.
        sorted.push_back(std::move(node));
        path.pop_back();
      } else if (const auto writer = writers.find(node.inputs[input]); writer != writers.end()) {
        reach(writer->second);
      }
    }
  }
  nodes = std::move(sorted);
}

}  // namespace

Session::Session(Bytes bytes, const ExternalFile& external_file) {
  Faults faults;
  file_ = parse(bytes, external_file, faults);
  sort_nodes(file_.nodes);
  check_nodes(faults);
  faults.refuse_any();
  fold_weights();
  find_last_uses();
  find_shape_inputs();
  let_weights_shed();
  plan_ahead();
}

void Session::check_nodes(Faults& faults) {
  std::set<std::string_view> defined;
  for (const auto& [name, tensor] : file_.constants) defined.insert(name);
  const auto define = [&](const std::string& name) {
    if (!name.empty() && !defined.insert(name).second) faults.add("a value that is defined twice", name);
  };
  const auto use = [&](const std::string& name) {
    if (!defined.contains(name)) faults.add("a value that is used before it is defined", name);
  };
  for (const ValueInfo& input : file_.inputs) define(input.name);
  for (const Node& node : file_.nodes) {
    check_node(node, types_.emplace_back(find_operator(node.op)), faults);
    for (const std::string& name : node.inputs) {
      if (!name.empty()) use(name);
    }
    for (const std::string& name : node.outputs) define(name);
  }
  std::set<std::string_view> outputs;
  for (const ValueInfo& output : file_.outputs) {
    use(output.name);
    if (!outputs.insert(output.name).second) faults.add("an output that is listed twice", output.name);
  }
  if (outputs.empty()) faults.add("a graph with no outputs", "");
}

void Session::fold_weights() {
  const Recorder::Swap untraced(nullptr);
  std::map<std::string, std::int64_t> uses;
  for (const ValueInfo& output : file_.outputs) ++uses[output.name];
  for (const Node& node : file_.nodes) {
    for (const std::string& name : node.inputs) ++uses[name];
  }
  std::size_t kept = 0;
  for (std::size_t index = 0; index < file_.nodes.size(); ++index) {
    Node& node = file_.nodes[index];
    const bool only_converts = node.op == "Cast" || node.op == "Identity" || node.op == "Transpose";
    if (only_converts && file_.constants.contains(node.inputs[0]) && !node.outputs[0].empty()) {
      NodeCall call(node, file_.opset, {file_.constants[node.inputs[0]]});
      file_.constants[node.outputs[0]] = import_node(index, call);
      if (--uses[node.inputs[0]] == 0) file_.constants.erase(node.inputs[0]);
    } else {
      types_[kept] = types_[index];
      std::swap(file_.nodes[kept++], node);
    }
  }
  file_.nodes.resize(kept);
  types_.resize(kept);
}

void Session::find_last_uses() {
  for (std::size_t index = 0; index < file_.nodes.size(); ++index) {
    for (const std::string& name : file_.nodes[index].inputs) last_uses_[name] = index;
  }
  for (const ValueInfo& output : file_.outputs) last_uses_.erase(output.name);
}

void Session::find_shape_inputs() {
  std::set<std::string_view> needed;
  for (std::size_t index = file_.nodes.size(); index-- > 0;) {
    const Node& node = file_.nodes[index];
    const std::string_view letters = types_[index]->inputs;
    const bool is_needed =
        std::ranges::any_of(node.outputs, [&](const std::string& name) { return needed.contains(name); });
    for (std::size_t input = 0; input < node.inputs.size(); ++input) {
      const char letter = letters[std::min(input, letters.size() - 1)];
      const bool needs_values = letter == 'v' || letter == 'V' || (is_needed && letter != 'S');
      if (needs_values && !node.inputs[input].empty()) needed.insert(node.inputs[input]);
    }
  }
  for (const ValueInfo& input : file_.inputs) {
    if (needed.contains(input.name)) shape_inputs_.insert(input.name);
  }
}

void Session::let_weights_shed() {
  // Several names may have one storage.
  std::set<const Storage*> read_as_they_are;
  const auto read = [&](const std::string& name) {
    if (const auto found = file_.constants.find(name); found != file_.constants.end())
      read_as_they_are.insert(Storage::of(found->second));
  };
  for (const ValueInfo& output : file_.outputs) read(output.name);
  for (const Node& node : file_.nodes) {
    for (std::size_t input = 0; input < node.inputs.size(); ++input) {
      if (input != 1 || !node.op.starts_with("Conv")) read(node.inputs[input]);
    }
  }
  for (const auto& [name, tensor] : file_.constants) {
    if (read_as_they_are.contains(Storage::of(tensor)) || tensor.dtype() != kFloat32) continue;
    Storage::of(tensor)->keep_packed();
    Storage::of(tensor)->may_shed(true);
  }
}

void Session::plan_ahead() {
  Tensors inputs;
  for (const ValueInfo& input : file_.inputs) {
    if (!input.shape || !shape_inputs_.empty() || Recorder::active != nullptr) return;
    Shape shape;
    for (const Dimension& dim : *input.shape) {
      if (!dim.size) return;
      shape.push_back(*dim.size);
    }
    inputs.push_back(placeholder(shape, input.dtype));
  }
  plans_.add(graph::trace(inputs, [&](const Tensors& traced) { return evaluate(traced); }));
}

Tensors Session::ordered(const OnnxModel::Tensors& given) const {
  const auto expected = [&] {
    std::string all;
    for (const ValueInfo& input : file_.inputs)
      all += text(all.empty() ? "" : ", ", in_quotes(input.name), " as ", describe(input));
    return all;
  };
  for (const auto& [name, tensor] : given) {
    if (std::ranges::find(file_.inputs, name, &ValueInfo::name) == file_.inputs.end())
      refuse("the model has no input ", in_quotes(name), "; it takes ", expected());
  }
  Tensors inputs;
  for (const ValueInfo& input : file_.inputs) {
    const Tensor* const tensor = given.find(input.name);
    if (tensor == nullptr || !tensor->defined())
      refuse("the input ", in_quotes(input.name), " is missing; the model takes ", expected());
    if (!fits(input, *tensor)) {
      refuse("expected the input ", in_quotes(input.name), " to be ", describe(input), ", got ", tensor->dtype(), " ",
             tensor->sizes());
    }
    inputs.push_back(*tensor);
  }
  return inputs;
}

Tensor Session::import_node(std::size_t index, NodeCall& call) const {
  try {
    return types_[index]->import(call);
  } catch (const Error& error) {
    refuse("the ", file_.nodes[index].op, " node ", in_quotes(file_.nodes[index].name), ": ", error.reason());
  }
}

Tensors Session::evaluate(const Tensors& inputs) const {
  std::map<std::string_view, Tensor> values;
  const auto define = [&](const std::string& name, const Tensor& value) {
    if (name.empty()) return;
    values.emplace(name, value);
    if (Recorder::active != nullptr) Recorder::active->label(value, name);
  };
  const auto value_of = [&](const std::string& name) {
    const auto constant = file_.constants.find(name);
    return constant != file_.constants.end() ? constant->second : values[name];
  };
  for (std::size_t index = 0; index < inputs.size(); ++index) define(file_.inputs[index].name, inputs[index]);
  for (std::size_t index = 0; index < file_.nodes.size(); ++index) {
    const Node& node = file_.nodes[index];
    NodeCall call(node, file_.opset, {});
    for (const std::string& name : node.inputs) call.inputs.push_back(value_of(name));
    define(node.outputs[0], import_node(index, call));
    for (std::size_t more = 0; more < call.more_outputs.size() && more + 1 < node.outputs.size(); ++more)
      define(node.outputs[more + 1], call.more_outputs[more]);
    for (const std::string& name : node.inputs) {
      if (const auto last = last_uses_.find(name); last != last_uses_.end() && last->second == index)
        values.erase(name);
    }
  }
  Tensors outputs;
  for (const ValueInfo& output : file_.outputs) outputs.push_back(value_of(output.name));
  return outputs;
}

Tensors Session::run(const OnnxModel::Tensors& given) {
  const Tensors inputs = ordered(given);
  const std::scoped_lock lock(mutex_);
  if (Recorder::active != nullptr) {
    // Another function's plans will read the weights, without this lock.
    for (const auto& [name, tensor] : file_.constants) {
      Storage::of(tensor)->restore();
      Storage::of(tensor)->may_shed(false);
    }
  } else if (shape_inputs_.empty()) {
    return plans_.call(inputs, [&](const Tensors& traced) { return evaluate(traced); });
  }
  Tensors outputs = evaluate(inputs);
  for (Tensor& output : outputs) {
    if (Storage::is_shared(output)) output = output.clone();
  }
  return outputs;
}

std::vector<graph::TypedStep> Session::inspect(const OnnxModel::Tensors& given) {
  const Tensors inputs = ordered(given);
  const std::scoped_lock lock(mutex_);
  Tensors copies;
  for (const Tensor& input : inputs) copies.push_back(input.clone());
  const auto function = [&](Tensors traced) {
    for (std::size_t index = 0; index < traced.size(); ++index) {
      if (shape_inputs_.contains(file_.inputs[index].name)) traced[index] = copies[index];
    }
    return evaluate(traced);
  };
  return graph::inspect(graph::trace(inputs, function), inputs);
}

std::shared_ptr<Session> new_session(Bytes bytes, const ExternalData& external_data) {
  return std::make_shared<Session>(bytes, [&](std::string_view name) -> std::optional<Bytes> {
    const auto plain = [](std::string_view path) { return path.starts_with("./") ? path.substr(2) : path; };
    for (const auto& [key, data] : external_data) {
      if (plain(key) == plain(name)) return data;
    }
    return {};
  });
}

}  // namespace kernlet::onnx
