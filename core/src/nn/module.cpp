#include <cxxabi.h>

#include <cstdlib>
#include <typeinfo>

#include "base/operator.h"
#include "nn/state_dict.h"

namespace kernlet::nn {
namespace {

void require_key(std::string_view function, const std::string& name) {
  if (name.empty() || name.find('.') != std::string::npos)
    throw Error(function, text("expected a name with no dot in it, got \"", name, "\""));
}

Tensor add_tensor(std::string_view function, StateDict& tensors, const std::string& name, Tensor tensor) {
  require_key(function, name);
  return compute_as(function, [&] { return tensors.insert(name, std::move(tensor)); });
}

Shapes shapes_of(const StateDict& tensors) {
  Shapes shapes;
  for (const auto& [key, tensor] : tensors) {
    require_defined(tensor, key.c_str());
    shapes.insert(key, tensor.sizes());
  }
  return shapes;
}

}  // namespace

std::string Module::name() const {
  if (!name_.empty()) return name_;
  const char* mangled = typeid(*this).name();
  const std::unique_ptr<char, void (*)(void*)> readable(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                        std::free);
  return readable ? readable.get() : mangled;
}

void Module::add_child(const std::string& name, std::shared_ptr<Module> child) {
  require_key("register_module", name);
  run_as("register_module", [&] {
    require(child != nullptr, "expected a module for \"", name, "\", got an empty pointer");
    children_.insert(name, child);
  });
}

Tensor Module::register_parameter(const std::string& name, Tensor tensor, bool /*requires_grad*/) {
  return add_tensor("register_parameter", parameters_, name, std::move(tensor));
}

Tensor Module::register_buffer(const std::string& name, Tensor tensor) {
  return add_tensor("register_buffer", buffers_, name, std::move(tensor));
}

void Module::visit_tensors(const Visitor& visit) const {
  for (const StateDict* tensors : {&parameters_, &buffers_}) {
    for (const auto& [key, tensor] : *tensors) {
      if (tensor.defined()) visit(key, tensor, tensors == &buffers_);
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the user's model.
void Module::visit_tree(const std::string& prefix, bool recurse, const Visitor& visit) const {
  visit_tensors(
      [&](const std::string& key, const Tensor& tensor, bool is_buffer) { visit(prefix + key, tensor, is_buffer); });
  if (!recurse) return;
  for (const auto& [key, child] : children_) child->visit_tree(prefix + key + ".", true, visit);
}

StateDict Module::named_parameters(bool recurse) const {
  StateDict result;
  visit_tree("", recurse, [&](const std::string& key, const Tensor& tensor, bool is_buffer) {
    if (!is_buffer) result.insert(key, tensor);
  });
  return result;
}

StateDict Module::named_buffers(bool recurse) const {
  StateDict result;
  visit_tree("", recurse, [&](const std::string& key, const Tensor& tensor, bool is_buffer) {
    if (is_buffer) result.insert(key, tensor);
  });
  return result;
}

StateDict Module::state_dict() const {
  StateDict result;
  visit_tree("", true,
             [&](const std::string& key, const Tensor& tensor, bool /*is_buffer*/) { result.insert(key, tensor); });
  return result;
}

IncompatibleKeys Module::load_state_dict(const StateDict& tensors, const LoadStateDictOptions& options) {
  return compute_as("load_state_dict", [&] {
    const StateDict own = state_dict();
    const IncompatibleKeys left_out = match_keys(shapes_of(own), shapes_of(tensors), options);
    // Copied first, since the module's own tensors may be among those given, under other keys.
    std::vector<std::pair<Tensor, Tensor>> copies;
    for (const auto& [key, target] : own) {
      if (const Tensor* source = tensors.find(options.prefix() + key))
        copies.emplace_back(target, source->clone().view(target.sizes()));
    }
    for (const auto& [target, source] : copies) target.copy_(source);
    return left_out;
  });
}

IncompatibleKeys Module::load_state_dict(const std::map<std::string, Tensor>& tensors,
                                         const LoadStateDictOptions& options) {
  StateDict ordered;
  for (const auto& [key, tensor] : tensors) ordered.insert(key, tensor);
  return load_state_dict(ordered, options);
}

std::string Module::to_string() const {  // NOLINT(misc-no-recursion): as deep as the user's model.
  if (children_.is_empty()) return describe();
  std::string result = describe() + "(";
  for (const auto& [key, child] : children_) {
    result += text("\n  (", key, "): ");
    for (const char character : child->to_string()) result += character == '\n' ? "\n  " : std::string(1, character);
  }
  return result + "\n)";
}

}  // namespace kernlet::nn
