#pragma once

#include <kernlet/options.h>

#include "base/callback.h"
#include "base/storage.h"
#include "ops/conv/axis.h"
#include "ops/conv/kernels/kernels.h"

// The one convolution engine. Operators check their arguments, describe the work and call `convolve`.
namespace kernlet::conv {

// Long sums are taken in three levels, which keeps their drift (see base/accumulator.h) below the tolerance of 1e-5.
/// The most products that are summed one after another.
inline constexpr std::int64_t kMostKC = 384;
/// The most such partial sums that are added up before they are carried into an accumulator.
inline constexpr std::int64_t kMostPartialSums = 64;

struct Convolution {
  /// The weight is [strided channels, dense channels of a group, kH, kW] either way, as in PyTorch.
  bool transposed;
  std::int64_t batch;
  std::int64_t groups;
  /// Of each group.
  std::int64_t in_channels;
  std::int64_t out_channels;
  ConvAxis rows;
  ConvAxis columns;

  std::int64_t input_rows() const { return transposed ? rows.strided : rows.dense; }
  std::int64_t input_columns() const { return transposed ? columns.strided : columns.dense; }
  std::int64_t input_plane() const { return input_rows() * input_columns(); }
  std::int64_t output_plane() const { return transposed ? rows.dense * columns.dense : rows.strided * columns.strided; }
  std::int64_t kernel_plane() const { return rows.kernel * columns.kernel; }
  bool is_depthwise() const { return !transposed && in_channels == 1 && out_channels == 1; }

  std::int64_t weight_group_step() const { return in_channels * out_channels * kernel_plane(); }
  std::int64_t weight_in_step() const { return (transposed ? out_channels : 1) * kernel_plane(); }
  std::int64_t weight_out_step() const { return (transposed ? 1 : in_channels) * kernel_plane(); }
};

/// A pad of the input that has not been made. The convolution's sizes are those of the padded input.
struct Padding {
  /// Above and to the left.
  Pair before{0};
  /// With kConstant, the cells hold 0.
  PaddingMode mode = kConstant;
};

struct Operands {
  const Tensor& input;
  const Tensor& weight;
  /// May be undefined.
  const Tensor& bias;
  const Tensor& output;
  Padding padding{};
  /// Is given each stretch (first, count) of the output's elements once, when it is done and still in the cache.
  const Callback<std::int64_t, std::int64_t>* epilogue = nullptr;
  /// If the epilogue only clamps, a kernel may do that in its place.
  std::optional<kernels::Bounds> bounds{};
};

/// Whether so many floats keep within the bound that docs/limits.md states: the operands' size, or 4 MB less a margin.
inline bool is_allowed_scratch(std::int64_t floats, const Operands& operands) {
  return floats <=
         std::max<std::int64_t>(800'000, operands.input.numel() + operands.weight.numel() + operands.output.numel());
}

/// Runs any epilogue on a box of the output that starts at its element `first`.
void finish_box(const Convolution& conv, const Operands& operands, std::int64_t first, std::int64_t channels,
                std::int64_t rows, std::int64_t columns);

/// Fills the output.
void convolve(const Convolution& convolution, const Operands& operands);

/// Touches only real cells, in any dtype: for float64, non-finite weights and shapes that no tile fits.
void convolve_fallback(const Convolution& convolution, const Operands& operands);

}  // namespace kernlet::conv
