#pragma once

#include <kernlet/gradient.h>

// The input of a pooling is [N, C, H, W] or [C, H, W].
namespace kernlet::detail {

template <class Self>
struct AdaptivePoolOptions {
  KERNLET_SHARED_OPTION(OptionalPair, output_size, std::nullopt, std::nullopt);
  KERNLET_SHARED_OPTION(Tensor, out);

  static void fields(auto&& field) {
    field("output_size", &Self::output_size_,
          "Height and width of the result. A side left empty keeps the input's size.");
    field("out", &Self::out_, kOutHelp);
  }

 private:
  AdaptivePoolOptions() = default;
  friend Self;
};

/// The options of a pooling whose windows have one size.
template <class Self>
struct PoolOptions {
  KERNLET_SHARED_OPTION(Pair, kernel_size, 0);
  KERNLET_SHARED_OPTION(std::optional<Pair>, stride);
  KERNLET_SHARED_OPTION(Pair, padding, 0);
  KERNLET_SHARED_OPTION(bool, ceil_mode, false);
  KERNLET_SHARED_OPTION(Tensor, out);

  // Braces alone would not reach through the optional.
  auto& stride(const std::int64_t (&sides)[2]) { return stride(Pair(sides[0], sides[1])); }

 protected:
  static void pool_fields(auto&& field, auto&& own_fields) {
    field("kernel_size", &Self::kernel_size_, "Height and width of a window.");
    field("stride", &Self::stride_, "Distance from one window to the next. The kernel size if left out.");
    field("padding", &Self::padding_, "Cells added to each side. At most half the kernel size.");
    own_fields();
    field("ceil_mode", &Self::ceil_mode_, "Whether a last window that overhangs the input is kept.");
    field("out", &Self::out_, kOutHelp);
  }

 private:
  PoolOptions() = default;
  friend Self;
};

}  // namespace kernlet::detail

namespace kernlet::nn::functional {

struct AdaptiveMaxPool2dFuncOptions : detail::AdaptivePoolOptions<AdaptiveMaxPool2dFuncOptions> {
  AdaptiveMaxPool2dFuncOptions() = default;
  AdaptiveMaxPool2dFuncOptions(OptionalPair size) { output_size(size); }

  static constexpr StructInfo kInfo{"AdaptiveMaxPool2dFuncOptions", "AdaptiveMaxPool2dOptions", 1, 1};
};

/// The maximum of each window of `[N, C, H, W]` or `[C, H, W]`, with the windows chosen to give `output_size`. NaN
/// beats every number.
Tensor adaptive_max_pool2d(const Tensor& input, const AdaptiveMaxPool2dFuncOptions& options);

/// As `adaptive_max_pool2d`, and where each maximum was found: `row * W + column` within its own plane, as int64. Of
/// equal maxima, the first wins.
std::tuple<Tensor, Tensor> adaptive_max_pool2d_with_indices(const Tensor& input,
                                                            const AdaptiveMaxPool2dFuncOptions& options);

struct AdaptiveAvgPool2dFuncOptions : detail::AdaptivePoolOptions<AdaptiveAvgPool2dFuncOptions> {
  AdaptiveAvgPool2dFuncOptions() = default;
  AdaptiveAvgPool2dFuncOptions(OptionalPair size) { output_size(size); }

  static constexpr StructInfo kInfo{"AdaptiveAvgPool2dFuncOptions", "AdaptiveAvgPool2dOptions", 1, 1};
};

/// The mean of each of the windows that `adaptive_max_pool2d` would use.
Tensor adaptive_avg_pool2d(const Tensor& input, const AdaptiveAvgPool2dFuncOptions& options);

struct MaxPool2dFuncOptions : detail::PoolOptions<MaxPool2dFuncOptions> {
  MaxPool2dFuncOptions() = default;
  MaxPool2dFuncOptions(Pair size) { kernel_size(size); }

  KERNLET_OPTION(Pair, dilation, 1);

  static constexpr StructInfo kInfo{"MaxPool2dFuncOptions", "MaxPool2dOptions", 1, 1};
  static void fields(auto&& field) {
    pool_fields(field, [&] {
      field("dilation", &MaxPool2dFuncOptions::dilation_, "Distance from one of a window's taps to the next.");
    });
  }
};

/// The maximum of each window of `[N, C, H, W]` or `[C, H, W]`. NaN beats every number, and padding never wins.
Tensor max_pool2d(const Tensor& input, const MaxPool2dFuncOptions& options);

/// As `max_pool2d`, with the int64 indices that `max_unpool2d` takes. Of equal maxima, the first wins.
std::tuple<Tensor, Tensor> max_pool2d_with_indices(const Tensor& input, const MaxPool2dFuncOptions& options);

struct AvgPool2dFuncOptions : detail::PoolOptions<AvgPool2dFuncOptions> {
  AvgPool2dFuncOptions() = default;
  AvgPool2dFuncOptions(Pair size) { kernel_size(size); }

  KERNLET_OPTION(bool, count_include_pad, true);
  KERNLET_OPTION(std::optional<std::int64_t>, divisor_override);

  static constexpr StructInfo kInfo{"AvgPool2dFuncOptions", "AvgPool2dOptions", 1, 1};
  static void fields(auto&& field) {
    using Self = AvgPool2dFuncOptions;
    pool_fields(field, [&] {
      field("count_include_pad", &Self::count_include_pad_, "Whether the padding's zeros count in a mean.");
      field("divisor_override", &Self::divisor_override_, "Divides each window's sum, in place of its count.");
    });
  }
};

/// The mean of each window of `[N, C, H, W]` or `[C, H, W]`.
Tensor avg_pool2d(const Tensor& input, const AvgPool2dFuncOptions& options);

struct MaxUnpool2dFuncOptions {
  MaxUnpool2dFuncOptions() = default;
  MaxUnpool2dFuncOptions(Pair kernel_size) : kernel_size_(kernel_size) {}

  KERNLET_OPTION(std::optional<Pair>, kernel_size);
  KERNLET_OPTION(std::optional<Pair>, stride);
  KERNLET_OPTION(Pair, padding, 0);
  KERNLET_OPTION(std::optional<Shape>, output_size);
  KERNLET_OPTION(Tensor, out);

  // Braces alone would not reach through the optionals.
  auto& kernel_size(const std::int64_t (&sides)[2]) { return kernel_size(Pair(sides[0], sides[1])); }
  auto& stride(const std::int64_t (&sides)[2]) { return stride(Pair(sides[0], sides[1])); }
  auto& output_size(std::initializer_list<std::int64_t> sizes) { return output_size(Shape(sizes)); }

  static constexpr StructInfo kInfo{"MaxUnpool2dFuncOptions", "MaxUnpool2dOptions", 1};
  static void fields(auto&& field) {
    using Self = MaxUnpool2dFuncOptions;
    field("kernel_size", &Self::kernel_size_, "Window of the pooling being undone. Not needed with an output size.");
    field("stride", &Self::stride_, "Stride of the pooling being undone. The kernel size if left out.");
    field("padding", &Self::padding_, "Padding of the pooling being undone.");
    field("output_size", &Self::output_size_, "Height and width of the result, or the pooling input's whole shape.");
    field("out", &Self::out_, detail::kOutHelp);
  }
};

/// Puts each value at its index in a plane of zeros. `indices` are int64 or int32. Of equal ones, the last wins.
Tensor max_unpool2d(const Tensor& input, const Tensor& indices, const MaxUnpool2dFuncOptions& options);

using PoolingGradients = InputGradients;

/// The gradient of `adaptive_max_pool2d`: each window's goes to its maximum. Where windows overlap, they add up.
PoolingGradients adaptive_max_pool2d_backward(const Tensor& grad_output, const Tensor& input,
                                              const AdaptiveMaxPool2dFuncOptions& options, Only only = {});

/// The gradient of `max_unpool2d`: each value gets the gradient at its index, even if a later value overwrote it.
PoolingGradients max_unpool2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& indices,
                                       const MaxUnpool2dFuncOptions& options, Only only = {});

}  // namespace kernlet::nn::functional

namespace kernlet {

// libtorch's forms outside nn::functional.
inline Tensor max_pool2d(const Tensor& input, Pair kernel_size) {
  return nn::functional::max_pool2d(input, kernel_size);
}
inline Tensor max_pool2d(const Tensor& input, Pair kernel_size, Pair stride, Pair padding = 0) {
  return nn::functional::max_pool2d(input,
                                    nn::functional::MaxPool2dFuncOptions(kernel_size).stride(stride).padding(padding));
}
inline Tensor avg_pool2d(const Tensor& input, Pair kernel_size) {
  return nn::functional::avg_pool2d(input, kernel_size);
}
inline Tensor avg_pool2d(const Tensor& input, Pair kernel_size, Pair stride, Pair padding = 0) {
  return nn::functional::avg_pool2d(input,
                                    nn::functional::AvgPool2dFuncOptions(kernel_size).stride(stride).padding(padding));
}
inline Tensor adaptive_avg_pool2d(const Tensor& input, OptionalPair output_size) {
  return nn::functional::adaptive_avg_pool2d(input, output_size);
}

}  // namespace kernlet
