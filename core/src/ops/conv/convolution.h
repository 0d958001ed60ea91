#pragma once

#include <kernlet/tensor.h>

#include "geometry/conv_axis.h"

namespace kernlet::detail {
class PackedWeightCache;
}

// The one convolution engine. Operators check their arguments, describe the work and call `convolve`.
namespace kernlet::conv {

struct Convolution {
  /// The weight is [coarse channels, fine channels of a group, kH, kW] either way, as in PyTorch.
  bool transposed;
  std::int64_t batch;
  std::int64_t groups;
  /// Of each group.
  std::int64_t in_channels;
  std::int64_t out_channels;
  geometry::ConvAxis rows;
  geometry::ConvAxis columns;

  std::int64_t input_plane() const { return transposed ? rows.coarse * columns.coarse : rows.fine * columns.fine; }
  std::int64_t output_plane() const { return transposed ? rows.fine * columns.fine : rows.coarse * columns.coarse; }
  std::int64_t kernel_plane() const { return rows.kernel * columns.kernel; }

  std::int64_t weight_group_step() const { return in_channels * out_channels * kernel_plane(); }
  std::int64_t weight_in_step() const { return (transposed ? out_channels : 1) * kernel_plane(); }
  std::int64_t weight_out_step() const { return (transposed ? 1 : in_channels) * kernel_plane(); }
};

struct Operands {
  const Tensor& input;
  const Tensor& weight;
  /// May be undefined.
  const Tensor& bias;
  const Tensor& output;
};

/// Fills the output. `cache`, if given, keeps this weight packed for later calls.
void convolve(const Convolution& convolution, const Operands& operands, detail::PackedWeightCache* cache = nullptr);

/// Touches only real cells, in any dtype: for float64, non-finite weights and shapes that no tile fits.
void convolve_plainly(const Convolution& convolution, const Operands& operands);

}  // namespace kernlet::conv
