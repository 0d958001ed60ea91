#pragma once

#include <kernlet/gradient.h>

namespace kernlet {
namespace nn::functional {

struct GridSampleFuncOptions {
  using mode_t = OneOf<kBilinear, kNearest, kBicubic>;
  using padding_mode_t = OneOf<kZeros, kBorder, kReflection>;

  KERNLET_OPTION(mode_t, mode, kBilinear);
  KERNLET_OPTION(padding_mode_t, padding_mode, kZeros);
  KERNLET_OPTION(bool, align_corners, false);
  KERNLET_OPTION(Tensor, out);

  /// As in libtorch, where no value means false.
  auto& align_corners(std::optional<bool> value) { return align_corners(value.value_or(false)); }

  static constexpr StructInfo kInfo{"GridSampleFuncOptions"};
  static void fields(auto&& field) {
    using Self = GridSampleFuncOptions;
    field("mode", &Self::mode_, "How values between pixel centres are found.");
    field("padding_mode", &Self::padding_mode_, "What lies outside the input.");
    field("align_corners", &Self::align_corners_,
          "Whether -1 and 1 are the centres of the corner pixels, rather than their outer edges.");
    field("out", &Self::out_, detail::kOutHelp);
  }
};

/// Samples a `[N, C, H, W]` input at the (x, y) points of a `[N, Hout, Wout, 2]` grid, or a `[N, C, D, H, W]` input at
/// the (x, y, z) points of a `[N, Dout, Hout, Wout, 3]` grid. Coordinates run from -1 to 1 across the input.
Tensor grid_sample(const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& options = {});

struct AffineGridFuncOptions {
  AffineGridFuncOptions() = default;
  explicit AffineGridFuncOptions(Shape size) : size_(std::move(size)) {}

  KERNLET_OPTION(Shape, size);
  KERNLET_OPTION(bool, align_corners, false);

  static constexpr StructInfo kInfo{.name = "AffineGridFuncOptions", .positional = 1, .required = 1};
  static void fields(auto&& field) {
    using Self = AffineGridFuncOptions;
    field("size", &Self::size_, "Shape of the sampled result: [N, C, H, W] or [N, C, D, H, W].");
    field("align_corners", &Self::align_corners_,
          "Whether -1 and 1 are the centres of the corner pixels. Give the sampler the same value.");
  }
};

/// The grid that makes `grid_sample` apply `theta`, `[N, 2, 3]` or `[N, 3, 4]`, which maps the output's coordinates to
/// the input's.
Tensor affine_grid(const Tensor& theta, const AffineGridFuncOptions& options);

inline Tensor affine_grid(const Tensor& theta, const Shape& size, std::optional<bool> align_corners = {}) {
  return affine_grid(theta, AffineGridFuncOptions(size).align_corners(align_corners.value_or(false)));
}

struct GridSampleGradients {
  Tensor input;
  Tensor grid;

  static constexpr StructInfo kInfo{"Gradients"};
  static void fields(auto&& field) {
    field("input", &GridSampleGradients::input);
    field("grid", &GridSampleGradients::grid);
  }
};

/// The gradients of `grid_sample`. The grid's is 0 for nearest.
GridSampleGradients grid_sample_backward(const Tensor& grad_output, const Tensor& input, const Tensor& grid,
                                         const GridSampleFuncOptions& options = {}, Only only = {});

struct AffineGridGradients {
  Tensor theta;

  static constexpr StructInfo kInfo{"Gradients"};
  static void fields(auto&& field) { field("theta", &AffineGridGradients::theta); }
};

/// The gradient of `affine_grid`. `grad_output` is the grid's, as `grid_sample_backward` gives it.
AffineGridGradients affine_grid_backward(const Tensor& grad_output, const Tensor& theta,
                                         const AffineGridFuncOptions& options, Only only = {});

}  // namespace nn::functional

struct ThetaFromPixelMatrixOptions {
  KERNLET_OPTION(bool, align_corners, false);
  KERNLET_OPTION(bool, inverse_map, false);

  static constexpr StructInfo kInfo{"ThetaFromPixelMatrixOptions", "PerspectiveGridOptions"};
  static void fields(auto&& field) {
    using Self = ThetaFromPixelMatrixOptions;
    field("align_corners", &Self::align_corners_, "The value that the grid and the sampler will be given.");
    field("inverse_map", &Self::inverse_map_, "Whether the matrix takes output pixels to input pixels instead.");
  }
};

/// The `[N, 2, 3]` theta with which `affine_grid` and `grid_sample` warp as OpenCV's `warpAffine` does with `matrix`.
/// That is `[2, 3]` or `[N, 2, 3]`, and takes an input pixel's `(x, y, 1)` to its place in the output; pixel centres
/// are at whole numbers. Both sizes are `[height, width]`.
Tensor theta_from_pixel_matrix(const Tensor& matrix, const Pair& input_size, const Pair& output_size,
                               const ThetaFromPixelMatrixOptions& options = {});

using PerspectiveGridOptions = ThetaFromPixelMatrixOptions;

/// The `[N, H, W, 2]` grid with which `grid_sample` warps as OpenCV's `warpPerspective` does with `matrix`. That is
/// `[3, 3]` or `[2, 3]`, or a batch of them. Both sizes are `[height, width]`.
Tensor perspective_grid(const Tensor& matrix, const Pair& input_size, const Pair& output_size,
                        const PerspectiveGridOptions& options = {});

}  // namespace kernlet
