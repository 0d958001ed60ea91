#include "geometry/arithmetic.h"
#include "geometry/broadcast.h"
#include "geometry/poisson_terms.h"
#include "ops/gradients/common.h"
#include "ops/poisson_nll_loss.h"
#include "runtime/buffer.h"
#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet::nn::functional {
namespace {

using runtime::Call;

constexpr std::int64_t kBlock = 2048;

/// The input or the target. If it is broadcast, its gradient is first summed in float64.
struct Operand {
  Tensor values;
  geometry::Broadcast order;
  bool is_summed;
  /// Undefined if it is not wanted.
  Tensor gradient;
};

Operand operand_of(const Call& call, const Tensor& values, DType dtype, const Shape& shape, std::int64_t count,
                   bool wanted) {
  Operand operand{values, {values.sizes(), shape}, wanted && values.numel() != count, {}};
  if (wanted) {
    operand.gradient = operand.is_summed ? call.zeros(values.sizes(), kFloat64) : call.empty(values.sizes(), dtype);
  }
  return operand;
}

template <class T>
void sum_back(const Operand& operand, std::int64_t first, std::int64_t count, const T* slopes) {
  auto* const sums = operand.gradient.data_ptr<double>();
  operand.order.for_each_run(first, count,
                             [&](std::int64_t done, std::int64_t source, std::int64_t length, bool repeats) {
                               if (repeats) {
                                 sums[source] += ops::sum_of(slopes + done, length);
                               } else {
                                 for (std::int64_t i = 0; i < length; ++i) sums[source + i] += slopes[done + i];
                               }
                             });
}

/// `grads` is null after a reduction, where every element's is `uniform_grad`.
template <class T>
void backward_block(const std::array<Operand, 2>& operands, const T* grads, T uniform_grad, std::int64_t first,
                    std::int64_t count, const PoissonNLLLossOptions& options) {
  alignas(runtime::kCacheLine) T spare[2][2][kBlock];
  std::array<const T*, 2> values{};
  std::array<T*, 2> slopes{};
  for (int i = 0; i < 2; ++i) {
    const Operand& operand = operands[i];
    values[i] = ops::read_converted(operand.values, operand.order, first, count, spare[i][0]);
    if (operand.gradient.defined())
      slopes[i] = operand.is_summed ? spare[i][1] : operand.gradient.data_ptr<T>() + first;
  }
  if (grads != nullptr) grads += first;
  if constexpr (std::is_same_v<T, float>) {
    runtime::kernel_table().gradients->poisson(
        {values[0], values[1], grads, slopes[0], slopes[1], geometry::offset(count), uniform_grad,
         static_cast<float>(options.eps()), options.log_input(), options.full()});
  } else {
    for (std::int64_t i = 0; i < count; ++i) {
      const geometry::PoissonSlopes both(values[0][i], values[1][i], grads != nullptr ? grads[i] : uniform_grad,
                                         options.log_input(), options.full(), options.eps());
      if (slopes[0] != nullptr) slopes[0][i] = both.of_input;
      if (slopes[1] != nullptr) slopes[1][i] = both.of_target;
    }
  }
  for (int i = 0; i < 2; ++i) {
    if (operands[i].is_summed) sum_back(operands[i], first, count, slopes[i]);
  }
}

}  // namespace

PoissonNLLLossGradients poisson_nll_loss_backward(const Tensor& grad_output, const Tensor& input, const Tensor& target,
                                                  const PoissonNLLLossFuncOptions& options, Only only) {
  constexpr Call kCall("poisson_nll_loss_backward");
  const Shape shape = ops::check_poisson_nll_loss(kCall, input, target);
  const DType dtype = input.dtype();
  const std::int64_t count = kCall.checked_numel(shape, dtype);
  const bool reduces = options.reduction() != kNone;
  ops::check_backward(kCall, grad_output, reduces ? Shape() : shape, dtype, only, {kInput, kTarget});

  const std::array operands{operand_of(kCall, input, dtype, shape, count, only.wants(kInput)),
                            operand_of(kCall, target, dtype, shape, count, only.wants(kTarget))};
  // Sums must be taken in one order, so they are given no cost that would be worth a second thread.
  const double cost = operands[0].is_summed || operands[1].is_summed ? 0 : 0.7;
  runtime::with_floating_type(dtype, [&]<class T>(T) {
    const T* const grads = grad_output.data_ptr<T>();
    const T uniform_grad = reduces ? *grads / static_cast<T>(options.reduction() == kMean ? count : 1) : 0;
    runtime::parallel_blocks(count, kBlock, cost, [&](std::int64_t first, std::int64_t length) {
      backward_block(operands, reduces ? nullptr : grads, uniform_grad, first, length, options);
    });
  });
  const auto result = [&](const Tensor& gradient) { return gradient.defined() ? gradient.to(dtype) : Tensor(); };
  return {result(operands[0].gradient), result(operands[1].gradient)};
}

}  // namespace kernlet::nn::functional
