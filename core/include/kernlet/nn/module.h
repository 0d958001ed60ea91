#pragma once

#include <kernlet/options.h>
#include <kernlet/ordered_dict.h>

#include <functional>

namespace kernlet {

using StateDict = OrderedDict<std::string, Tensor>;

namespace nn {

struct LoadStateDictOptions {
  KERNLET_OPTION(std::string, prefix);
  KERNLET_OPTION(bool, strict, true);

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("prefix", &LoadStateDictOptions::prefix_, "Comes before each of the module's keys. Other keys are ignored.");
    field("strict", &LoadStateDictOptions::strict_, "Whether a missing or an unexpected key is refused.");
  }
};

/// What a load that is not strict has left out.
struct IncompatibleKeys {
  std::vector<std::string> missing_keys;
  std::vector<std::string> unexpected_keys;

  static constexpr StructInfo kInfo{"IncompatibleKeys"};
  static void fields(auto&& field) {
    field("missing_keys", &IncompatibleKeys::missing_keys);
    field("unexpected_keys", &IncompatibleKeys::unexpected_keys);
  }
};

template <class Contained>
class ModuleHolder;

/// The base of a model and of its parts, as in libtorch. Every module runs as in `eval()` mode.
class Module {
 public:
  Module() = default;
  explicit Module(std::string name) : name_(std::move(name)) {}
  Module(const Module&) = default;
  Module& operator=(const Module&) = default;
  virtual ~Module() = default;

  /// The class's name, unless the constructor was given one.
  std::string name() const;

  template <std::derived_from<Module> Child>
  std::shared_ptr<Child> register_module(const std::string& name, std::shared_ptr<Child> child) {
    add_child(name, child);
    return child;
  }
  template <class Child>
  std::shared_ptr<Child> register_module(const std::string& name, const ModuleHolder<Child>& child) {
    return register_module(name, child.ptr());
  }
  /// The result shares its elements with the module, which a load overwrites.
  Tensor register_parameter(const std::string& name, Tensor tensor, bool requires_grad = true);
  Tensor register_buffer(const std::string& name, Tensor tensor);

  StateDict named_parameters(bool recurse = true) const;
  StateDict named_buffers(bool recurse = true) const;
  std::vector<Tensor> parameters(bool recurse = true) const { return named_parameters(recurse).values(); }
  std::vector<Tensor> buffers(bool recurse = true) const { return named_buffers(recurse).values(); }
  const OrderedDict<std::string, std::shared_ptr<Module>>& named_children() const { return children_; }
  std::vector<std::shared_ptr<Module>> children() const { return children_.values(); }

  /// The parameters and buffers, under PyTorch's keys.
  StateDict state_dict() const;
  /// Copies `tensors` into the parameters and buffers, or refuses and changes nothing.
  IncompatibleKeys load_state_dict(const StateDict& tensors, const LoadStateDictOptions& options = {});
  IncompatibleKeys load_state_dict(const std::map<std::string, Tensor>& tensors,
                                   const LoadStateDictOptions& options = {});

  void eval() {}
  static bool is_training() { return false; }
  void to(Device /*device*/) {}

  /// This module as a `Type`, which is a holder or a module, or null if it is not one.
  template <class Type>
  auto* as() {
    if constexpr (std::derived_from<Type, Module>) {
      return dynamic_cast<Type*>(this);
    } else {
      return dynamic_cast<typename Type::Impl*>(this);
    }
  }

  /// The tree of modules, as libtorch prints it.
  std::string to_string() const;

 protected:
  using Visitor = std::function<void(const std::string& key, const Tensor& tensor, bool is_buffer)>;

  /// Lists the module's own tensors. A layer lists its members, so that assigning to one replaces it.
  virtual void visit_tensors(const Visitor& visit) const;
  /// The module's own line of the tree.
  virtual std::string describe() const { return name(); }

 private:
  void add_child(const std::string& name, std::shared_ptr<Module> child);
  void visit_tree(const std::string& prefix, bool recurse, const Visitor& visit) const;

  std::string name_;
  StateDict parameters_;
  StateDict buffers_;
  OrderedDict<std::string, std::shared_ptr<Module>> children_;
};

/// A pointer to a module that makes the module from its constructor's arguments. Copies share it.
template <class Contained>
class ModuleHolder {
 public:
  using Impl = Contained;
  using ContainedType = Contained;

  ModuleHolder()
    requires std::default_initializable<Contained>
      : impl_(std::make_shared<Contained>()) {}
  ModuleHolder(std::nullptr_t) {}
  ModuleHolder(std::shared_ptr<Contained> impl) : impl_(std::move(impl)) {}
  template <class First, class... Rest>
    requires((sizeof...(Rest) > 0 || !std::derived_from<std::remove_cvref_t<First>, ModuleHolder>) &&
             !std::same_as<std::remove_cvref_t<First>, std::nullptr_t> &&
             std::constructible_from<Contained, First, Rest...>)
  explicit ModuleHolder(First&& first, Rest&&... rest)
      : impl_(std::make_shared<Contained>(std::forward<First>(first), std::forward<Rest>(rest)...)) {}

  /// Throws if the holder is empty.
  const std::shared_ptr<Contained>& ptr() const {
    if (is_empty()) throw Error("ModuleHolder", "the holder is empty; assign a module to it first");
    return impl_;
  }
  Contained* get() const { return ptr().get(); }
  Contained* operator->() const { return get(); }
  Contained& operator*() const { return *get(); }
  bool is_empty() const noexcept { return impl_ == nullptr; }
  explicit operator bool() const noexcept { return !is_empty(); }

  template <class... Arguments>
  decltype(auto) operator()(Arguments&&... arguments) const {
    return get()->forward(std::forward<Arguments>(arguments)...);
  }
  decltype(auto) operator[](std::size_t index) const { return (*get())[index]; }

 private:
  std::shared_ptr<Contained> impl_;
};

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const Module& module) {
  return stream << module.to_string();
}

template <class Traits, class Contained>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const ModuleHolder<Contained>& module) {
  return stream << *module;
}

}  // namespace nn
}  // namespace kernlet

// NOLINTBEGIN(bugprone-macro-parentheses): these are names of classes.
/// Declares `Name`, the holder of the module `ImplType`.
#define KERNLET_MODULE_IMPL(Name, ImplType)                  \
  class Name : public kernlet::nn::ModuleHolder<ImplType> {  \
   public:                                                   \
    using kernlet::nn::ModuleHolder<ImplType>::ModuleHolder; \
  }
// NOLINTEND(bugprone-macro-parentheses)

/// Declares `Name`, the holder of the module `NameImpl`.
#define KERNLET_MODULE(Name) KERNLET_MODULE_IMPL(Name, Name##Impl)
