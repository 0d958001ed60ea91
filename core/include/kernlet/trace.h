#pragma once

#include <kernlet/adaptive_max_pool2d.h>
#include <kernlet/conv_transpose2d.h>
#include <kernlet/grid_sample.h>
#include <kernlet/poisson_nll_loss.h>
#include <kernlet/quantization.h>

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
  };
  struct Tap {
    /// The tap's pixel on each axis, which may be outside the input.
    std::vector<double> position;
    /// The input element that is read, or -1 for a zero of the padding.
    std::int64_t source;
    double value;
    double weight;
  };

  /// x, y and, for a volume, z.
  std::vector<Axis> axes;
  std::vector<Tap> taps;
  /// The sum of each tap's value times its weight.
  double value;
};

GridSample grid_sample(const Tensor& input, const Tensor& grid, std::int64_t index,
                       const nn::functional::GridSampleFuncOptions& options = {});

struct ConvTranspose2d {
  struct Term {
    std::int64_t source;
    std::int64_t weight_index;
    double value;
    double weight;
  };

  /// In the order of the input. A cell that no stamp reaches has none.
  std::vector<Term> terms;
  double bias;
  /// The bias plus each term's value times its weight.
  double value;
};

ConvTranspose2d conv_transpose2d(const Tensor& input, const Tensor& weight, std::int64_t index,
                                 const nn::functional::ConvTranspose2dFuncOptions& options = {});

struct AdaptiveMaxPool2d {
  /// The input cells [begin, end) of one axis.
  struct Window {
    std::int64_t begin;
    std::int64_t end;
  };

  Window rows;
  Window columns;
  /// The input element that wins.
  std::int64_t source;
  double value;
};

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
};

/// `index` counts the elements before they are reduced.
PoissonNllLoss poisson_nll_loss(const Tensor& input, const Tensor& target, std::int64_t index,
                                const nn::functional::PoissonNLLLossFuncOptions& options = {});

struct QuantizedConcat {
  /// Which of `values` holds the source.
  std::int64_t input;
  std::int64_t source;
  double code;
  /// code * step + base, rounded to float32, is `real`.
  double step;
  double base;
  double real;
  /// Whether the input has the output's range, so that its code is kept as it is.
  bool copied;
  /// Otherwise round(real * scale) - offset, in float32 and clamped to the codes, is `value`.
  double scale;
  double offset;
  double value;
};

QuantizedConcat quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                                 const std::vector<float>& input_mins, const std::vector<float>& input_maxes,
                                 std::int64_t index);

}  // namespace kernlet::trace
