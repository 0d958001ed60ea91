#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/compare.h"
#include "support/random.h"

namespace kernlet::test {

using Tensors = std::vector<Tensor>;

/// One call, ready to be made on the library and on the naive reference.
struct Call {
  std::string name;
  Tensors inputs;
  std::function<Tensors(const Tensors&)> library;
  std::function<Tensors(const Tensors&)> reference;
  /// As in `close`; 0 compares bits.
  double tolerance = 0;
};

/// The library gives the reference's result with every instruction set, wherever in memory the inputs lie.
AssertionResult agrees(const Call& call);
AssertionResult all_identical(const Tensors& got, const Tensors& want);

Call conv_call(const Tensor& input, const Tensor& weight, const F::ConvTranspose2dFuncOptions& options);
Call grid_call(const Tensor& input, const Tensor& grid, const F::GridSampleFuncOptions& options);
Call affine_call(const Tensor& theta, const F::AffineGridFuncOptions& options);
/// Gives the maxima alone, then the maxima and indices of the other entry point.
Call pool_call(const Tensor& input, OptionalPair output_size);
Call unpool_call(const Tensor& input, const Tensor& indices, const F::MaxUnpool2dFuncOptions& options);
Call loss_call(const Tensor& input, const Tensor& target, const F::PoissonNLLLossFuncOptions& options);
Call concat_call(int64_t axis, const Tensors& values, const std::vector<float>& mins, const std::vector<float>& maxes);
Call quantize_call(const Tensor& input, float min, float max, DType dtype);
Call dequantize_call(const Tensor& input, float min, float max);

/// Every mode, padding and alignment that an input of this rank takes.
std::vector<F::GridSampleFuncOptions> every_grid_option(int64_t rank = 4);
std::vector<F::PoissonNLLLossFuncOptions> every_loss_option();
/// Codes from the whole range of uint8 or int32.
Tensor random_codes(Random& random, const Shape& shape, DType dtype);

}  // namespace kernlet::test
