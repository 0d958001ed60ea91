#pragma once

#include <type_traits>

namespace kernlet {

/// A callable passed down the stack without a copy, an allocation or a template at the receiving end.
template <class... Arguments>
class Callback {
 public:
  template <class Function>
    requires(!std::is_same_v<Function, Callback>)
  Callback(const Function& function)
      : function_(&function), call_([](const void* target, Arguments... arguments) {
          (*static_cast<const Function*>(target))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(function_, arguments...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

}  // namespace kernlet
