#pragma once

#include <kernlet/nn/module.h>

namespace kernlet::nn {

namespace detail {

template <class Contained>
std::shared_ptr<Contained> pointer_to(const ModuleHolder<Contained>& module) {
  return module.ptr();
}
template <std::derived_from<Module> Contained>
std::shared_ptr<Contained> pointer_to(std::shared_ptr<Contained> module) {
  return module;
}
template <std::derived_from<Module> Contained>
std::shared_ptr<Contained> pointer_to(Contained module) {
  return std::make_shared<Contained>(std::move(module));
}

/// A holder, a pointer to a module, or a module to copy.
template <class T>
concept ModuleLike = requires(T module) { pointer_to(module); };

}  // namespace detail

/// Modules under the keys "0", "1" and so on.
class ModuleListImpl : public Module {
 public:
  ModuleListImpl() : Module("kernlet::nn::ModuleList") {}
  template <detail::ModuleLike... Modules>
  explicit ModuleListImpl(const Modules&... modules) : ModuleListImpl() {
    (push_back(modules), ...);
  }

  void push_back(const detail::ModuleLike auto& module) {
    modules_.push_back(register_module(std::to_string(size()), detail::pointer_to(module)));
  }

  std::size_t size() const { return modules_.size(); }
  bool is_empty() const { return modules_.empty(); }
  auto begin() const { return modules_.begin(); }
  auto end() const { return modules_.end(); }
  std::shared_ptr<Module> ptr(std::size_t index) const { return modules_.at(index); }
  std::shared_ptr<Module> operator[](std::size_t index) const { return ptr(index); }
  template <std::derived_from<Module> Contained>
  Contained& at(std::size_t index) const {
    return dynamic_cast<Contained&>(*ptr(index));
  }

 private:
  std::vector<std::shared_ptr<Module>> modules_;
};
KERNLET_MODULE(ModuleList);

/// A function of one tensor, as a module.
class FunctionalImpl : public Module {
 public:
  explicit FunctionalImpl(std::function<Tensor(const Tensor&)> function)
      : Module("kernlet::nn::Functional"), function_(std::move(function)) {}

  Tensor forward(const Tensor& input) const { return function_(input); }

 private:
  std::function<Tensor(const Tensor&)> function_;
};
KERNLET_MODULE(Functional);

/// Any module whose `forward` takes a tensor and gives one.
class AnyModule {
 public:
  AnyModule(const detail::ModuleLike auto& module) {
    const auto own = detail::pointer_to(module);
    module_ = own;
    forward_ = [own](const Tensor& input) -> Tensor { return own->forward(input); };
  }

  Tensor forward(const Tensor& input) const { return forward_(input); }
  const std::shared_ptr<Module>& ptr() const { return module_; }

 private:
  std::shared_ptr<Module> module_;
  std::function<Tensor(const Tensor&)> forward_;
};

struct NamedAnyModule {
  std::string name;
  AnyModule module;
};

/// Gives each module the result of the one before it.
class SequentialImpl : public Module {
 public:
  SequentialImpl() : Module("kernlet::nn::Sequential") {}
  template <detail::ModuleLike... Modules>
  explicit SequentialImpl(const Modules&... modules) : SequentialImpl() {
    (push_back(modules), ...);
  }

  void push_back(const AnyModule& module) { push_back(std::to_string(size()), module); }
  void push_back(const std::string& name, const AnyModule& module) {
    register_module(name, module.ptr());
    modules_.push_back(module);
  }

  Tensor forward(Tensor input) const {
    for (const AnyModule& module : modules_) input = module.forward(input);
    return input;
  }

  std::size_t size() const { return modules_.size(); }
  bool is_empty() const { return modules_.empty(); }
  auto begin() const { return modules_.begin(); }
  auto end() const { return modules_.end(); }
  std::shared_ptr<Module> ptr(std::size_t index) const { return modules_.at(index).ptr(); }
  std::shared_ptr<Module> operator[](std::size_t index) const { return ptr(index); }
  template <std::derived_from<Module> Contained>
  Contained& at(std::size_t index) const {
    return dynamic_cast<Contained&>(*ptr(index));
  }

 private:
  std::vector<AnyModule> modules_;
};

class Sequential : public ModuleHolder<SequentialImpl> {
 public:
  using ModuleHolder::ModuleHolder;
  Sequential() = default;
  /// With keys of your own: `Sequential({{"conv", Conv2d(3, 8, 3)}, {"relu", ReLU()}})`.
  Sequential(std::initializer_list<NamedAnyModule> modules) {
    for (const auto& [name, module] : modules) get()->push_back(name, module);
  }
};

}  // namespace kernlet::nn
