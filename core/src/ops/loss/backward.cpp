#include "ops/backward.h"

#include "base/accumulator.h"
#include "base/arithmetic.h"
#include "base/broadcast.h"
#include "base/buffer.h"
#include "base/parallel.h"
#include "ops/loss/kernels/kernels.h"
#include "ops/loss/poisson_nll_loss.h"
#include "ops/loss/poisson_terms.h"
#include "ops/tensor/convert.h"
#include "simd/dispatch.h"

namespace kernlet::nn::functional {
namespace {

using namespace loss;

constexpr std::int64_t kBlock = 2048;

/// The input or the target.
template <class T>
struct Operand {
  Operand(const Tensor& given, const Tensor& own_gradient, const Shape& shape)
      : values(given),
        order(given.sizes(), shape),
        gradient(own_gradient),
        sums(given.numel() != product(shape, 0) ? static_cast<std::size_t>(gradient.numel()) : 0) {}

  bool is_summed() const { return !sums.empty(); }

  void sum_back(std::int64_t first, std::int64_t count, const T* slopes) {
    order.for_each_run(first, count, [&](std::int64_t done, std::int64_t source, std::int64_t length, bool repeats) {
      Accumulator<T>* const target = sums.data() + source;
      if (repeats) {
        *target += sum_of(slopes + done, length);
      } else {
        for (std::int64_t i = 0; i < length; ++i) target[i] += slopes[done + i];
      }
    });
  }

  void finish() const {
    if (is_summed()) std::ranges::transform(sums, elements<T>(gradient), rounded<T>);
  }

  const Tensor& values;
  Broadcast order;
  /// Undefined if it is not wanted.
  const Tensor& gradient;
  /// Where the gradient of a broadcast operand is summed first.
  std::vector<Accumulator<T>> sums;
};

/// `grads` is null after a reduction, where every element's is `uniform_grad`.
template <class T>
void backward_block(std::array<Operand<T>, 2>& operands, const T* grads, T uniform_grad, std::int64_t first,
                    std::int64_t count, const PoissonNLLLossFuncOptions& options) {
  alignas(kCacheLine) T spare[2][2][kBlock];
  std::array<const T*, 2> values{};
  std::array<T*, 2> slopes{};
  for (int i = 0; i < 2; ++i) {
    const Operand<T>& operand = operands[i];
    values[i] = read_converted(operand.values, operand.order, first, count, spare[i][0]);
    if (operand.gradient.defined())
      slopes[i] = operand.is_summed() ? spare[i][1] : elements<T>(operand.gradient) + first;
  }
  if (grads != nullptr) grads += first;
  if constexpr (std::is_same_v<T, float>) {
    dispatch<kernels::LossKernels>().poisson_backward({values[0], values[1], grads, slopes[0], slopes[1], offset(count),
                                                       uniform_grad, static_cast<float>(options.eps()),
                                                       options.log_input(), options.full()});
  } else {
    for (std::int64_t i = 0; i < count; ++i) {
      const PoissonSlopes both(values[0][i], values[1][i], grads != nullptr ? grads[i] : uniform_grad,
                               options.log_input(), options.full(), options.eps());
      if (slopes[0] != nullptr) slopes[0][i] = both.of_input;
      if (slopes[1] != nullptr) slopes[1][i] = both.of_target;
    }
  }
  for (int i = 0; i < 2; ++i) {
    if (operands[i].is_summed()) operands[i].sum_back(first, count, slopes[i]);
  }
}

PoissonNLLLossGradients check(const TensorOrScalar& grad_output, const Tensor& input, const Tensor& target,
                              const PoissonNLLLossFuncOptions& options, Only only) {
  const Tensor forward = check_poisson_nll_loss(input, target, options);
  check_backward(grad_output.is_scalar ? placeholder({}, input.dtype()) : grad_output.tensor, forward, only,
                 {kInput, kTarget});
  return {gradient_for(input, only.wants(kInput)),
          only.wants(kTarget) ? placeholder(target.sizes(), input.dtype()) : Tensor()};
}

void run(const PoissonNLLLossGradients& gradients, const TensorOrScalar& grad_output, const Tensor& input,
         const Tensor& target, const PoissonNLLLossFuncOptions& options, Only /*only*/) {
  const Shape shape = checked_broadcast(input.sizes(), target.sizes());
  const std::int64_t count = product(shape, 0);
  const bool is_uniform = grad_output.tensor.dim() == 0;
  with_floating_type(input.dtype(), [&]<class T>(T) {
    std::array operands{Operand<T>(input, gradients.input, shape), Operand<T>(target, gradients.target, shape)};
    // Sums must be taken in one order, so they are given no cost that would be worth a second thread.
    const double cost = operands[0].is_summed() || operands[1].is_summed() ? 0 : 0.7;
    const T* const grads = elements<T>(grad_output.tensor);
    const T given = grad_output.is_scalar ? static_cast<T>(grad_output.scalar.real()) : is_uniform ? *grads : 0;
    const T uniform_grad = given / static_cast<T>(options.reduction() == kMean ? count : 1);
    parallel_blocks(count, kBlock, cost, [&](std::int64_t first, std::int64_t length) {
      backward_block(operands, is_uniform ? nullptr : grads, uniform_grad, first, length, options);
    });
    for (const Operand<T>& operand : operands) operand.finish();
  });
}

constexpr Operator kBackward{
    {"poisson_nll_loss_backward", "grad_output input target options? only?", Gives::kFloating}, check, run};
const Registration kRegistration("loss", {&kBackward});

}  // namespace

PoissonNLLLossGradients poisson_nll_loss_backward(const TensorOrScalar& grad_output, const Tensor& input,
                                                  const Tensor& target, const PoissonNLLLossFuncOptions& options,
                                                  Only only) {
  return kBackward(grad_output, input, target, options, only);
}

}  // namespace kernlet::nn::functional
