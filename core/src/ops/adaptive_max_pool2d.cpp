#include "ops/adaptive_max_pool2d.h"

#include <kernlet/adaptive_max_pool2d.h>

#include "ops/images.h"

namespace kernlet {

using runtime::Call;

pool::Pooling ops::check_adaptive_pool2d(const Call& call, const Tensor& input, const OptionalPair& output_size) {
  call.require_images(input, "input");
  const Pair sides(input.size(-2), input.size(-1));
  const Pair wanted(output_size[0].value_or(sides[0]), output_size[1].value_or(sides[1]));
  call.require_at_least(sides, "the input's sides", 1);
  call.require_at_least(wanted, "output_size", 0);
  return {.rows = {sides[0], wanted[0]}, .columns = {sides[1], wanted[1]}};
}

std::tuple<Tensor, Tensor> ops::max_pool(const Call& call, const pool::Pooling& pooling, const Tensor& input,
                                         bool with_indices) {
  Shape shape = ops::with_sides(input, pooling.rows.output, pooling.columns.output);
  Tensor indices = with_indices ? call.empty(shape, kInt64) : Tensor();
  Tensor values = call.empty(std::move(shape), input.dtype());
  pool::max_pool(pooling, input, values, indices);
  return {std::move(values), std::move(indices)};
}

namespace nn {
namespace {

std::tuple<Tensor, Tensor> pool_adaptively(const Call& call, const Tensor& input,
                                           const AdaptiveMaxPool2dOptions& options, bool with_indices) {
  const pool::Pooling pooling = ops::check_adaptive_pool2d(call, input, options.output_size());
  return ops::max_pool(call, pooling, input, with_indices);
}

constexpr Call kModuleCall("AdaptiveMaxPool2d");

}  // namespace

Tensor functional::adaptive_max_pool2d(const Tensor& input, const AdaptiveMaxPool2dFuncOptions& options) {
  return std::get<0>(pool_adaptively(Call("adaptive_max_pool2d"), input, options, false));
}

std::tuple<Tensor, Tensor> functional::adaptive_max_pool2d_with_indices(const Tensor& input,
                                                                        const AdaptiveMaxPool2dFuncOptions& options) {
  return pool_adaptively(Call("adaptive_max_pool2d_with_indices"), input, options, true);
}

Tensor AdaptiveMaxPool2d::forward(const Tensor& input) const {
  return std::get<0>(pool_adaptively(kModuleCall, input, options, false));
}

std::tuple<Tensor, Tensor> AdaptiveMaxPool2d::forward_with_indices(const Tensor& input) const {
  return pool_adaptively(kModuleCall, input, options, true);
}

std::string AdaptiveMaxPool2d::to_string() const {
  const auto side = [&](int axis) {
    const auto& size = options.output_size()[axis];
    return size ? runtime::text(*size) : "None";
  };
  return runtime::text("kernlet::nn::AdaptiveMaxPool2d(output_size=[", side(0), ", ", side(1), "])");
}

}  // namespace nn
}  // namespace kernlet
