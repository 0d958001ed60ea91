#pragma once

#include <kernlet/kernlet.h>

#include "base/operator.h"
#include "io/onnx/file.h"

// An ONNX operator is a function that makes ordinary calls. They are traced as any function's are, so what follows from
// shapes and constants alone is computed once, and leaves no step behind.
namespace kernlet::onnx {

namespace F = nn::functional;
using Tensors = std::vector<Tensor>;

/// One node, with its inputs.
class NodeCall {
 public:
  NodeCall(const Node& node, std::int64_t own_opset, Tensors given)
      : opset(own_opset), inputs(std::move(given)), node_(node) {}

  /// Undefined if it is left out.
  const Tensor& operator[](std::size_t index) const;
  std::size_t output_count() const { return node_.outputs.size(); }
  bool wants_output(std::size_t index) const { return index < output_count() && !node_.outputs[index].empty(); }

  // The attributes. Those without a default are refused if they are missing.
  bool has(std::string_view name) const;
  std::int64_t integer(const char* name, std::optional<std::int64_t> fallback = {}) const;
  float real(const char* name, float fallback) const;
  std::string_view text(const char* name, std::string_view fallback) const;
  Shape integers(const char* name, const Shape& fallback = {}) const;
  Tensor tensor(const char* name) const;

  /// An attribute that later opsets give as the input `index`. Empty if neither is there.
  Shape integers_at(const char* name, std::size_t index) const;
  /// The values of an input. Empty if it is left out.
  std::vector<double> reals_at(std::size_t index) const;

  std::int64_t opset;
  Tensors inputs;
  /// For the outputs after the first.
  Tensors more_outputs;

 private:
  const Attribute* find(const char* name, Attribute::Type type) const;

  const Node& node_;
};

struct OperatorType {
  const char* name;
  /// A letter for each: "t" for a tensor, "v" for one whose values decide shapes or options, and "s" for one whose
  /// values are not read. A capital cannot be left out, and "*" allows any number more.
  const char* inputs;
  /// Each is "name", "name=this|that", or "name<3" for a list of fewer than three.
  const char* attributes;
  /// Gives the first output.
  Tensor (*import)(NodeCall& node);
  std::size_t most_outputs = 1;
};

std::span<const OperatorType> layer_operators();
std::span<const OperatorType> math_operators();
std::span<const OperatorType> shape_operators();
std::span<const OperatorType> resize_operators();
/// Null if there is none.
const OperatorType* find_operator(std::string_view name);

/// Adds a fault for an unknown operator or attribute, and for the wrong count of inputs or outputs.
void check_node(const Node& node, const OperatorType* type, Faults& faults);

/// The only element, which must be known while the model is traced.
Scalar scalar_of(const Tensor& tensor);

}  // namespace kernlet::onnx
