#pragma once

#include <kernlet/options.h>

// These take any dtype, and a negative `dim` counts from the end. Tensors are always contiguous, so only the first four
// share their input's elements.
namespace kernlet {

/// The same elements under another shape, in which one size may be -1 for "whatever fits".
Tensor reshape(const Tensor& input, const Shape& shape);

/// Adds a dimension of size 1 at `dim`.
Tensor unsqueeze(const Tensor& input, std::int64_t dim);

/// Removes the dimensions of size 1: all of them, or those among `dim`.
Tensor squeeze(const Tensor& input);
Tensor squeeze(const Tensor& input, const Integers& dim);

/// Merges the dimensions from `start_dim` to `end_dim`, by default all of them.
Tensor flatten(const Tensor& input, std::int64_t start_dim = 0, std::int64_t end_dim = -1);

/// Reorders the dimensions: the result's dimension `i` is the input's `dims[i]`.
Tensor permute(const Tensor& input, const Shape& dims);

/// Exchanges two dimensions.
Tensor transpose(const Tensor& input, std::int64_t dim0, std::int64_t dim1);

/// Joins tensors that agree in every dimension but `dim`, which is 0 by default. Their types are promoted.
Tensor cat(const std::vector<Tensor>& tensors, std::int64_t dim = 0);

/// Joins tensors of one shape along a new dimension.
Tensor stack(const std::vector<Tensor>& tensors, std::int64_t dim = 0);

/// `length` entries of `dim` from `start` on. A negative `start` counts from the end.
Tensor narrow(const Tensor& input, std::int64_t dim, std::int64_t start, std::int64_t length);

/// Python's `start:end:step` along `dim`. Either end may be left open.
Tensor slice(const Tensor& input, std::int64_t dim = 0, std::optional<std::int64_t> start = {},
             std::optional<std::int64_t> end = {}, std::int64_t step = 1);

/// Entry `index` of `dim`, without that dimension.
Tensor select(const Tensor& input, std::int64_t dim, std::int64_t index);

/// Cuts `dim` into pieces of one size, of which the last may be shorter, or of each of a list of sizes.
std::vector<Tensor> split(const Tensor& input, const Integers& sizes, std::int64_t dim = 0);

/// Cuts `dim` into at most `chunks` pieces of one size, of which the last may be shorter.
std::vector<Tensor> chunk(const Tensor& input, std::int64_t chunks, std::int64_t dim = 0);

/// Reverses the order along each of `dims`.
Tensor flip(const Tensor& input, const Shape& dims);

/// Tiles the input so many times along each dimension. More `repeats` than dimensions add leading ones.
Tensor repeat(const Tensor& input, const Shape& repeats);

/// Broadcasts the input to `shape`, in which -1 keeps a size.
Tensor expand(const Tensor& input, const Shape& shape);

/// For one-dimensional tensors, the coordinate of each point of their grid along each of them.
std::vector<Tensor> meshgrid(const std::vector<Tensor>& tensors, std::string_view indexing = "ij");

/// The entries of `dim` that a one-dimensional `index` lists.
Tensor index_select(const Tensor& input, std::int64_t dim, const Tensor& index);

/// For each place in `index`, the input's element at the same place, but at that index along `dim`.
Tensor gather(const Tensor& input, std::int64_t dim, const Tensor& index);

/// The `[count, rank]` int64 positions of the elements that are not 0.
Tensor nonzero(const Tensor& input);

/// Turns `[..., C * factor * factor, H, W]` into `[..., C, H * factor, W * factor]`.
Tensor pixel_shuffle(const Tensor& input, std::int64_t factor);

/// Undoes `pixel_shuffle`.
Tensor pixel_unshuffle(const Tensor& input, std::int64_t factor);

namespace nn::functional {

using kernlet::pixel_shuffle;
using kernlet::pixel_unshuffle;

struct PadFuncOptions {
  using mode_t = OneOf<kConstant, kReflect, kReplicate, kCircular>;

  PadFuncOptions() = default;
  PadFuncOptions(Shape pad) : pad_(std::move(pad)) {}

  /// Not among the fields, since JavaScript gives it as an argument.
  KERNLET_OPTION(Shape, pad);
  KERNLET_OPTION(mode_t, mode, kConstant);
  KERNLET_OPTION(Scalar, value, 0);

  static constexpr StructInfo kInfo{.name = "PadFuncOptions", .positional = 1};
  static void fields(auto&& field) {
    field("mode", &PadFuncOptions::mode_, "What the new cells hold.");
    field("value", &PadFuncOptions::value_, "Fills the new cells in the constant mode.");
  }
};

/// Adds cells before and after each dimension, from the last one back: `[left, right, top, bottom]`. Negative ones
/// crop.
Tensor pad(const Tensor& input, const PadFuncOptions& options);

struct UnfoldFuncOptions {
  UnfoldFuncOptions() = default;
  UnfoldFuncOptions(Pair kernel_size) : kernel_size_(kernel_size) {}

  KERNLET_OPTION(Pair, kernel_size, 0);
  KERNLET_OPTION(Pair, dilation, 1);
  KERNLET_OPTION(Pair, padding, 0);
  KERNLET_OPTION(Pair, stride, 1);

  static constexpr StructInfo kInfo{.name = "UnfoldFuncOptions", .positional = 1, .required = 1};
  static void fields(auto&& field) {
    using Self = UnfoldFuncOptions;
    field("kernel_size", &Self::kernel_size_, "Height and width of a window.");
    field("dilation", &Self::dilation_, "Distance from one of a window's taps to the next.");
    field("padding", &Self::padding_, "Zeros added to each side of the input.");
    field("stride", &Self::stride_, "Distance from one window to the next.");
  }
};

/// Lays each window of `[N, C, H, W]` or `[C, H, W]` out as a column of `[N, C * kH * kW, windows]`.
Tensor unfold(const Tensor& input, const UnfoldFuncOptions& options);

}  // namespace nn::functional
}  // namespace kernlet
