#pragma once

#include <functional>

#include "golden/value.h"

namespace kernlet::test::golden {

/// A call's results by their keys in JavaScript. A lone result has the key "", and a number is a float64 scalar.
using Results = std::map<std::string, Tensor>;
/// Makes a call from its recorded arguments.
using Function = std::function<Results(const Value& args)>;

inline Tensor number(double value) { return tensor({value}, {}); }

struct NameResults {
  Results operator()(const Tensor& output) const { return {{"", output}}; }
  Results operator()(const std::tuple<Tensor, Tensor>& pooled) const {
    return {{"output", std::get<0>(pooled)}, {"indices", std::get<1>(pooled)}};
  }
  Results operator()(const Quantized& codes) const {
    return {{"output", codes.output}, {"outputMin", number(codes.output_min)}, {"outputMax", number(codes.output_max)}};
  }
};

template <class T>
T argument(const Value& value) {
  if constexpr (requires { T::kRequired; }) {
    return value.options<T>();
  } else {
    return value.as<T>();
  }
}

/// Reads each argument as the type that `function` declares. `name` turns what it returns into `Results`.
template <class Result, class... Parameters, class Name = NameResults>
Function calling(Result (*function)(Parameters...), Name name = {}) {
  return [=](const Value& args) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return name(function(argument<std::decay_t<Parameters>>(args[I])...));
    }(std::index_sequence_for<Parameters...>());
  };
}

struct Binding {
  Function library;
  /// The naive reference's, if it has this function.
  Function reference = nullptr;
};

/// By their names in JavaScript.
inline std::map<std::string, Binding>& bindings() {
  static std::map<std::string, Binding> all;
  return all;
}

/// Any file in this folder adds its functions by defining one of these.
struct Bindings {
  Bindings(std::initializer_list<std::pair<const std::string, Binding>> added) { bindings().insert(added); }
};

}  // namespace kernlet::test::golden
