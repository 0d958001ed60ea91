#pragma once

#include <kernlet/options.h>

// Each `*_backward` function takes the gradient of an operator's result, then that operator's arguments, and gives the
// gradients of its tensors. `grad_output` has the result's shape and type. A gradient that is not wanted is undefined.
namespace kernlet {

/// The tensor arguments that have a gradient.
enum class Gradient : std::uint8_t { kInput, kWeight, kBias, kGrid, kTheta, kTarget };
using enum Gradient;
using AnyGradient = OneOf<kInput, kWeight, kBias, kGrid, kTheta, kTarget>;

std::string_view name_of(Gradient gradient);

/// The gradients to compute: `kGrid`, `{kWeight, kBias}`, or by default all that the call has.
class Only {
 public:
  constexpr Only() = default;
  constexpr Only(Gradient gradient) : listed_(bit(gradient)) {}
  constexpr Only(std::initializer_list<Gradient> gradients) : Only(std::span(gradients.begin(), gradients.size())) {}
  constexpr explicit Only(std::span<const Gradient> gradients) : listed_(0) {
    for (const Gradient gradient : gradients) listed_ |= bit(gradient);
  }

  constexpr bool wants(Gradient gradient) const { return listed_ == kAll || names(gradient); }
  /// Whether it was asked for by name, rather than by default.
  constexpr bool names(Gradient gradient) const { return (listed_ & bit(gradient)) != 0; }

 private:
  static constexpr unsigned kAll = 1U << 31;
  static constexpr unsigned bit(Gradient gradient) { return 1U << static_cast<unsigned>(gradient); }

  unsigned listed_ = kAll;
};

namespace nn::functional {

/// Of an operator with one tensor.
struct InputGradients {
  Tensor input;

  static constexpr StructInfo kInfo{"Gradients"};
  static void fields(auto&& field) { field("input", &InputGradients::input); }
};

}  // namespace nn::functional
}  // namespace kernlet
