#pragma once

#include <kernlet/ops/elementwise.h>

// The activations that have options. The others are in elementwise_list.h.
namespace kernlet {

/// Scales what is not positive by `weight`: one value, or one for each entry of dimension 1.
Tensor prelu(const Tensor& input, const Tensor& weight);

namespace nn::functional {

using kernlet::hardsigmoid;
using kernlet::hardswish;
using kernlet::mish;
using kernlet::prelu;
using kernlet::relu;
using kernlet::relu6;
using kernlet::selu;
using kernlet::silu;

struct LeakyReLUFuncOptions {
  KERNLET_OPTION(double, negative_slope, 0.01);

  static constexpr StructInfo kInfo{"LeakyReLUFuncOptions", "LeakyReLUOptions", 1};
  static void fields(auto&& field) {
    field("negative_slope", &LeakyReLUFuncOptions::negative_slope_, "Scales the values that are not positive.");
  }
};

/// Scales what is not positive by `negative_slope`.
Tensor leaky_relu(const Tensor& input, const LeakyReLUFuncOptions& options = {});

struct ELUFuncOptions {
  KERNLET_OPTION(double, alpha, 1.0);

  static constexpr StructInfo kInfo{"ELUFuncOptions", "ELUOptions", 1};
  static void fields(auto&& field) { field("alpha", &ELUFuncOptions::alpha_, "The result tends to `-alpha`."); }
};

/// `alpha * (exp(x) - 1)` where an element is not positive.
Tensor elu(const Tensor& input, const ELUFuncOptions& options = {});

struct GELUFuncOptions {
  using approximate_t = OneOf<Approximation::kNone, Approximation::kTanh>;

  KERNLET_OPTION(approximate_t, approximate, Approximation::kNone);

  static constexpr StructInfo kInfo{"GELUFuncOptions", "GELUOptions", 1};
  static void fields(auto&& field) {
    field("approximate", &GELUFuncOptions::approximate_, "Whether a tanh stands in for the error function.");
  }
};

/// Each element times the chance that a standard normal value is below it.
Tensor gelu(const Tensor& input, const GELUFuncOptions& options = {});

struct SoftplusFuncOptions {
  KERNLET_OPTION(double, beta, 1.0);
  KERNLET_OPTION(double, threshold, 20.0);

  static constexpr StructInfo kInfo{"SoftplusFuncOptions", "SoftplusOptions"};
  static void fields(auto&& field) {
    field("beta", &SoftplusFuncOptions::beta_, "The larger, the nearer the curve is to `relu`.");
    field("threshold", &SoftplusFuncOptions::threshold_, "Where `beta * x` is above it, the result is `x`.");
  }
};

/// `log(1 + exp(beta * x)) / beta` of each element.
Tensor softplus(const Tensor& input, const SoftplusFuncOptions& options = {});

}  // namespace nn::functional

// libtorch's forms outside nn::functional.
inline Tensor leaky_relu(const Tensor& input, double slope = nn::functional::LeakyReLUFuncOptions().negative_slope()) {
  return nn::functional::leaky_relu(input, nn::functional::LeakyReLUFuncOptions().negative_slope(slope));
}
inline Tensor elu(const Tensor& input) { return nn::functional::elu(input, {}); }
inline Tensor gelu(const Tensor& input, std::string_view approximate = "none") {
  return nn::functional::gelu(input, nn::functional::GELUFuncOptions().approximate(approximate));
}
inline Tensor softplus(const Tensor& input) { return nn::functional::softplus(input, {}); }

}  // namespace kernlet
