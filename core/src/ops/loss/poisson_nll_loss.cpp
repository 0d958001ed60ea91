#include "ops/loss/poisson_nll_loss.h"

#include "base/accumulator.h"
#include "base/arithmetic.h"
#include "base/broadcast.h"
#include "base/buffer.h"
#include "base/parallel.h"
#include "ops/loss/kernels/kernels.h"
#include "ops/loss/poisson_terms.h"
#include "ops/tensor/convert.h"
#include "simd/dispatch.h"

namespace kernlet::loss {
namespace {

/// Sums are taken in the element type within blocks of this size, and in an accumulator across them.
constexpr std::int64_t kBlock = kElementBlock;
/// Partial sums are kept for this many blocks at a time, however far the operands broadcast.
constexpr std::int64_t kBlocksAtOnce = 1 << 14;

double block_loss(const float* input, const float* target, float* losses, std::int64_t count,
                  const PoissonNLLLossFuncOptions& options) {
  return dispatch<kernels::LossKernels>().poisson(
      {input, target, losses, offset(count), static_cast<float>(options.eps()), options.log_input(), options.full()});
}

double block_loss(const double* input, const double* target, double* losses, std::int64_t count,
                  const PoissonNLLLossFuncOptions& options) {
  CompensatedSum sum;
  for (std::int64_t i = 0; i < count; ++i) {
    const double loss = PoissonTerms(input[i], target[i], options.log_input(), options.full(), options.eps()).loss();
    if (losses != nullptr) losses[i] = loss;
    sum += loss;
  }
  return static_cast<double>(sum);
}

template <class T>
double total_loss(const Tensor& input, const Tensor& target, const Shape& shape, std::int64_t count, T* losses,
                  const PoissonNLLLossFuncOptions& options) {
  const Broadcast input_order(input.sizes(), shape);
  const Broadcast target_order(target.sizes(), shape);
  const T* const inputs = elements<T>(input);
  const Buffer<double> buffer(std::min(kBlocksAtOnce, ceil_div(count, kBlock)));
  double* const sums = buffer.data();
  Accumulator<T> total = 0;
  for (std::int64_t start = 0; start < count; start += kBlock * kBlocksAtOnce) {
    const std::int64_t part = std::min(kBlock * kBlocksAtOnce, count - start);
    parallel_blocks(part, kBlock, 0.5, [&](std::int64_t within, std::int64_t length) {
      const std::int64_t first = start + within;
      alignas(kCacheLine) T spare[2][kBlock];
      sums[within / kBlock] = block_loss(input_order.read(inputs, first, length, spare[0]),
                                         read_converted(target, target_order, first, length, spare[1]),
                                         losses != nullptr ? losses + first : nullptr, length, options);
    });
    for (std::int64_t block = 0; block * kBlock < part; ++block) total += sums[block];
  }
  return static_cast<double>(total);
}

void run(const Tensor& result, const Tensor& input, const Tensor& target, const PoissonNLLLossFuncOptions& options) {
  const Shape shape = checked_broadcast(input.sizes(), target.sizes());
  const std::int64_t count = product(shape, 0);
  const bool reduces = options.reduction() != kNone;
  with_floating_type(input.dtype(), [&]<class T>(T) {
    T* const output = elements<T>(result);
    const auto sum = static_cast<T>(total_loss<T>(input, target, shape, count, reduces ? nullptr : output, options));
    if (reduces) *output = options.reduction() == kMean ? sum / static_cast<T>(count) : sum;
  });
}

constexpr Operator kPoissonNllLoss{
    {"poisson_nll_loss", "input target options?", Gives::kFloating, each_element}, check_poisson_nll_loss, run};
const Registration kRegistration("loss", {&kPoissonNllLoss});

}  // namespace

Tensor check_poisson_nll_loss(const Tensor& input, const Tensor& target, const PoissonNLLLossFuncOptions& options) {
  require_floating(input, "input");
  require_defined(target, "target");
  if (is_floating_point(target.dtype())) require_same_dtype(target, "target", input, "input");
  const Shape shape = checked_broadcast(input.sizes(), target.sizes());
  checked_numel(shape, input.dtype());
  return placeholder(options.reduction() == kNone ? shape : Shape(), input.dtype());
}

}  // namespace kernlet::loss

namespace kernlet {

Tensor nn::functional::poisson_nll_loss(const Tensor& input, const Tensor& target,
                                        const PoissonNLLLossFuncOptions& options) {
  return loss::kPoissonNllLoss(input, target, options);
}

}  // namespace kernlet
