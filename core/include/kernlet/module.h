#pragma once

#include <iosfwd>
#include <utility>

namespace kernlet::nn {

/// Lets a module be used as libtorch's are: `module(x)`, `module->forward(x)` and `stream << module`.
template <class Derived>
class Module {
 public:
  Derived* operator->() { return static_cast<Derived*>(this); }
  const Derived* operator->() const { return static_cast<const Derived*>(this); }

  template <class... Arguments>
  auto operator()(Arguments&&... arguments) const {
    return operator->()->forward(std::forward<Arguments>(arguments)...);
  }

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const Derived& module) {
    return stream << module.to_string();
  }

 private:
  Module() = default;
  friend Derived;
};

}  // namespace kernlet::nn
