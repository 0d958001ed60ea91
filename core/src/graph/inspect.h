#pragma once

#include "graph/graph.h"

namespace kernlet::graph {

/// A `Step` whose options have their own types.
struct TypedStep {
  std::string name;
  std::string op;
  std::vector<std::string> option_names;
  std::vector<Object> option_values;
  Tensors inputs;
  std::vector<std::string> input_names;
  Tensor output;
  double ms = 0;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("name", &TypedStep::name);
    field("op", &TypedStep::op);
    field("option_names", &TypedStep::option_names);
    field("option_values", &TypedStep::option_values);
    field("inputs", &TypedStep::inputs);
    field("input_names", &TypedStep::input_names);
    field("output", &TypedStep::output);
    field("ms", &TypedStep::ms);
  }
};

/// Runs every node as it was recorded, and keeps its result.
std::vector<TypedStep> inspect(Graph graph, const Tensors& inputs);

std::vector<Step> with_options_as_text(const std::vector<TypedStep>& steps);

}  // namespace kernlet::graph
