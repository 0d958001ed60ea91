#include "ops/poisson_nll_loss.h"

#include <kernlet/poisson_nll_loss.h>

#include <numeric>

#include "geometry/arithmetic.h"
#include "geometry/broadcast.h"
#include "geometry/poisson_terms.h"
#include "runtime/buffer.h"
#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet {

using nn::PoissonNLLLossOptions;
using runtime::Call;

namespace {

/// Sums are taken in the element type within blocks of this size, and in double across them. It is a multiple
/// of what every kernel takes in a step; wasm/src/parts.ts relies on it too.
constexpr std::int64_t kBlock = 3072;
/// Partial sums are kept for this many blocks at a time, however far the operands broadcast.
constexpr std::int64_t kBlocksAtOnce = 1 << 14;

double block_loss(const float* input, const float* target, float* losses, std::int64_t count,
                  const PoissonNLLLossOptions& options) {
  return runtime::kernel_table().poisson->loss({input, target, losses, geometry::offset(count),
                                                static_cast<float>(options.eps()), options.log_input(),
                                                options.full()});
}

double block_loss(const double* input, const double* target, double* losses, std::int64_t count,
                  const PoissonNLLLossOptions& options) {
  double sum = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    const double loss =
        geometry::PoissonTerms(input[i], target[i], options.log_input(), options.full(), options.eps()).loss();
    if (losses != nullptr) losses[i] = loss;
    sum += loss;
  }
  return sum;
}

template <class T>
double total_loss(const Tensor& input, const Tensor& target, const Shape& shape, std::int64_t count, T* losses,
                  const PoissonNLLLossOptions& options) {
  const geometry::Broadcast input_order(input.sizes(), shape);
  const geometry::Broadcast target_order(target.sizes(), shape);
  const T* const inputs = input.data_ptr<T>();
  const runtime::Buffer<double> buffer(std::min(kBlocksAtOnce, geometry::ceil_div(count, kBlock)));
  double* const sums = buffer.data();
  double total = 0;
  for (std::int64_t start = 0; start < count; start += kBlock * kBlocksAtOnce) {
    const std::int64_t part = std::min(kBlock * kBlocksAtOnce, count - start);
    runtime::parallel_blocks(part, kBlock, 0.5, [&](std::int64_t within, std::int64_t length) {
      const std::int64_t first = start + within;
      alignas(runtime::kCacheLine) T spare[2][kBlock];
      sums[within / kBlock] = block_loss(input_order.read(inputs, first, length, spare[0]),
                                         ops::read_converted(target, target_order, first, length, spare[1]),
                                         losses != nullptr ? losses + first : nullptr, length, options);
    });
    total = std::accumulate(sums, sums + geometry::ceil_div(part, kBlock), total);
  }
  return total;
}

Tensor loss_of(const Call& call, const Tensor& input, const Tensor& target, const PoissonNLLLossOptions& options) {
  const Shape shape = ops::check_poisson_nll_loss(call, input, target);
  const std::int64_t count = call.checked_numel(shape, input.dtype());
  const bool reduces = options.reduction() != kNone;
  Tensor result = call.empty(reduces ? Shape() : shape, input.dtype());
  runtime::with_floating_type(input.dtype(), [&]<class T>(T) {
    T* const output = result.data_ptr<T>();
    const auto sum = static_cast<T>(total_loss<T>(input, target, shape, count, reduces ? nullptr : output, options));
    if (reduces) *output = options.reduction() == kMean ? sum / static_cast<T>(count) : sum;
  });
  return result;
}

}  // namespace

Shape ops::check_poisson_nll_loss(const Call& call, const Tensor& input, const Tensor& target) {
  call.require_floating(input, "input");
  call.require_defined(target, "target");
  if (target.dtype() == kFloat32 || target.dtype() == kFloat64)
    call.require_same_dtype(target, "target", input, "input");
  std::optional<Shape> shape = geometry::broadcast_shape(input.sizes(), target.sizes());
  if (!shape) call.refuse("expected shapes that broadcast, got input ", input.sizes(), " and target ", target.sizes());
  return std::move(*shape);
}

namespace nn {

Tensor functional::poisson_nll_loss(const Tensor& input, const Tensor& target,
                                    const PoissonNLLLossFuncOptions& options) {
  return loss_of(Call("poisson_nll_loss"), input, target, options);
}

Tensor PoissonNLLLoss::forward(const Tensor& input, const Tensor& target) const {
  return loss_of(Call("PoissonNLLLoss"), input, target, options);
}

// libtorch prints none of this module's options either.
// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
std::string PoissonNLLLoss::to_string() const { return "kernlet::nn::PoissonNLLLoss()"; }

}  // namespace nn
}  // namespace kernlet
