#pragma once

#include <kernlet/ops/conv.h>
#include <kernlet/ops/loss.h>
#include <kernlet/ops/pool.h>
#include <kernlet/ops/quantize.h>
#include <kernlet/ops/sample.h>

#include <vector>

/// Where one output element comes from. Each function takes its operator's arguments, and `index`, the element's
/// flat position in the result. All positions are flat and row-major. A trace runs the whole operator once, so it
/// refuses what the operator refuses, and its `value` is the operator's own.
namespace kernlet::trace {

struct GridSample {
  struct Axis {
    /// From the grid: -1 to 1 spans the input.
    double coordinate;
    double pixel;
    /// Where the padding mode moves `pixel`. Bicubic leaves it, and pads each tap.
    double padded;

    static constexpr StructInfo kInfo{"SampleAxis"};
    static void fields(auto&& field) {
      field("coordinate", &Axis::coordinate);
      field("pixel", &Axis::pixel);
      field("padded", &Axis::padded);
    }
  };
  struct Tap {
    /// The tap's pixel on each axis, which may be outside the input.
    std::vector<double> position;
    /// The input element that is read, or -1 for a zero of the padding.
    std::int64_t source;
    double value;
    double weight;

    static constexpr StructInfo kInfo{"SampleTap"};
    static void fields(auto&& field) {
      field("position", &Tap::position);
      field("source", &Tap::source);
      field("value", &Tap::value);
      field("weight", &Tap::weight);
    }
  };

  /// x, y and, for a volume, z.
  std::vector<Axis> axes;
  std::vector<Tap> taps;
  /// The sum of each tap's value times its weight.
  double value;

  static constexpr StructInfo kInfo{"GridSampleTrace"};
  static void fields(auto&& field) {
    field("axes", &GridSample::axes);
    field("taps", &GridSample::taps);
    field("value", &GridSample::value);
  }
};

/// The pixels and weights behind element `index` of `grid_sample`'s result.
GridSample grid_sample(const Tensor& input, const Tensor& grid, std::int64_t index,
                       const nn::functional::GridSampleFuncOptions& options = {});

struct ConvTranspose2d {
  struct Term {
    std::int64_t source;
    std::int64_t weight_index;
    double value;
    double weight;

    static constexpr StructInfo kInfo{"ConvTerm"};
    static void fields(auto&& field) {
      field("source", &Term::source);
      field("weight_index", &Term::weight_index);
      field("value", &Term::value);
      field("weight", &Term::weight);
    }
  };

  /// In the order of the input. A cell that no stamp reaches has none.
  std::vector<Term> terms;
  double bias;
  /// The bias plus each term's value times its weight.
  double value;

  static constexpr StructInfo kInfo{"ConvTranspose2dTrace"};
  static void fields(auto&& field) {
    field("terms", &ConvTranspose2d::terms);
    field("bias", &ConvTranspose2d::bias);
    field("value", &ConvTranspose2d::value);
  }
};

/// The products that add up to element `index` of `conv_transpose2d`'s result.
ConvTranspose2d conv_transpose2d(const Tensor& input, const Tensor& weight, std::int64_t index,
                                 const nn::functional::ConvTranspose2dFuncOptions& options = {});

struct AdaptiveMaxPool2d {
  /// The input cells [begin, end) of one axis.
  struct Window {
    std::int64_t begin;
    std::int64_t end;

    static constexpr StructInfo kInfo{"PoolWindow"};
    static void fields(auto&& field) {
      field("begin", &Window::begin);
      field("end", &Window::end);
    }
  };

  Window rows;
  Window columns;
  /// The input element that wins.
  std::int64_t source;
  double value;

  static constexpr StructInfo kInfo{"AdaptiveMaxPool2dTrace"};
  static void fields(auto&& field) {
    field("rows", &AdaptiveMaxPool2d::rows);
    field("columns", &AdaptiveMaxPool2d::columns);
    field("source", &AdaptiveMaxPool2d::source);
    field("value", &AdaptiveMaxPool2d::value);
  }
};

/// The window and the winner behind element `index` of `adaptive_max_pool2d`'s result.
AdaptiveMaxPool2d adaptive_max_pool2d(const Tensor& input, std::int64_t index,
                                      const nn::functional::AdaptiveMaxPool2dFuncOptions& options);

struct PoissonNllLoss {
  std::int64_t source;
  std::int64_t target_source;
  double input;
  double target;
  /// exp(input), or the input if that is already a rate.
  double rate;
  /// The input, or log(input + eps) if that is a rate.
  double log_rate;
  /// 0 unless `full` is set and the target is above 1.
  double stirling;
  /// rate - target * log_rate + stirling.
  double value;

  static constexpr StructInfo kInfo{"PoissonNllLossTrace"};
  static void fields(auto&& field) {
    field("source", &PoissonNllLoss::source);
    field("target_source", &PoissonNllLoss::target_source);
    field("input", &PoissonNllLoss::input);
    field("target", &PoissonNllLoss::target);
    field("rate", &PoissonNllLoss::rate);
    field("log_rate", &PoissonNllLoss::log_rate);
    field("stirling", &PoissonNllLoss::stirling);
    field("value", &PoissonNllLoss::value);
  }
};

/// The terms of one element's loss. `index` counts the elements before they are reduced.
PoissonNllLoss poisson_nll_loss(const Tensor& input, const Tensor& target, std::int64_t index,
                                const nn::functional::PoissonNLLLossFuncOptions& options = {});

struct QuantizedConcat {
  /// Which of `values` holds the source.
  std::int64_t input;
  std::int64_t source;
  /// The quantized value there.
  double code;
  /// code * step + base, rounded to float32, is `real`.
  double step;
  double base;
  double real;
  /// Whether the input has the output's range, so that `code` is kept as it is.
  bool copied;
  /// Otherwise round(real * scale) - offset, in float32 and clamped to the dtype's range, is `value`.
  double scale;
  double offset;
  double value;

  static constexpr StructInfo kInfo{"QuantizedConcatTrace"};
  static void fields(auto&& field) {
    field("input", &QuantizedConcat::input);
    field("source", &QuantizedConcat::source);
    field("code", &QuantizedConcat::code);
    field("step", &QuantizedConcat::step);
    field("base", &QuantizedConcat::base);
    field("real", &QuantizedConcat::real);
    field("copied", &QuantizedConcat::copied);
    field("scale", &QuantizedConcat::scale);
    field("offset", &QuantizedConcat::offset);
    field("value", &QuantizedConcat::value);
  }
};

/// The source of element `index` of `quantized_concat`'s result, and each step of its requantization.
QuantizedConcat quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                                 const std::vector<float>& input_mins, const std::vector<float>& input_maxes,
                                 std::int64_t index);

}  // namespace kernlet::trace
