#include "ops/backward.h"

#include "base/parallel.h"
#include "ops/pool/checks.h"
#include "ops/pool/kernels/kernels.h"
#include "simd/dispatch.h"

namespace kernlet::nn::functional {
namespace {

using namespace pool;

/// Maxima are found for about this many windows at a time, or for one plane if it has more.
constexpr std::int64_t kWindowsAtOnce = 64 << 10;

/// Sends the gradient of `planes` planes from `first` on to their maxima, which are found here if `indices` is null.
template <class T>
void send_to_maxima(const Pooling& pooling, const Tensor& grad_output, const Tensor& input, std::int64_t first,
                    std::int64_t planes, const std::int64_t* indices, const Tensor& gradient) {
  const std::int64_t cells = pooling.input_plane();
  const std::int64_t windows = pooling.output_plane();
  const T* const grads = elements<T>(grad_output) + first * windows;
  const T* const values = elements<T>(input) + first * cells;
  T* const results = elements<T>(gradient) + first * cells;
  const double cost = static_cast<double>(windows) + static_cast<double>(cells) / 8;
  parallel_for(planes, cost, [=](std::int64_t begin, std::int64_t end) {
    for (std::int64_t p = begin; p < end; ++p) {
      T* const plane = results + p * cells;
      std::fill_n(plane, cells, T(0));
      if (indices != nullptr) {
        for (std::int64_t i = p * windows; i < (p + 1) * windows; ++i) plane[indices[i]] += grads[i];
        continue;
      }
      for (std::int64_t i = 0; i < windows; ++i) {
        const std::int64_t index =
            index_of_maximum(values + p * cells, pooling.columns.input, pooling.rows.window(i / pooling.columns.output),
                             pooling.columns.window(i % pooling.columns.output));
        plane[index] += grads[p * windows + i];
      }
    }
  });
}

void backward_2x2(std::int64_t columns, const Tensor& grad_output, const Tensor& input, const Tensor& gradient) {
  constexpr std::int64_t kWindowsPerCall = 8 << 10;
  parallel_blocks(grad_output.numel(), round_up(kWindowsPerCall, columns), 1,
                  [&](std::int64_t first, std::int64_t count) {
                    dispatch<kernels::PoolKernels>().window_2x2_backward({
                        .input = elements<float>(input) + 4 * first,
                        .grad_output = elements<float>(grad_output) + first,
                        .grad_input = elements<float>(gradient) + 4 * first,
                        .rows = offset(count / columns),
                        .columns = offset(columns),
                    });
                  });
}

void pool_backward(const Pooling& pooling, const Tensor& grad_output, const Tensor& input, const Tensor& gradient) {
  const std::int64_t planes = input.numel() / pooling.input_plane();
  if (input.dtype() == kFloat64) {
    send_to_maxima<double>(pooling, grad_output, input, 0, planes, nullptr, gradient);
    return;
  }
  const auto& [rows, columns] = pooling;
  if (rows.halves() && columns.halves() && columns.output >= kernels::HalvedRows::kFewestColumns &&
      prefers(Variant::kPool2x2, true)) {
    backward_2x2(columns.output, grad_output, input, gradient);
    return;
  }
  const std::int64_t windows = pooling.output_plane();
  const std::int64_t at_once = std::min(planes, ceil_div(kWindowsAtOnce, windows));
  // A maximum and its index take three times the room of its gradient.
  if (windows > 2 * kWindowsAtOnce && 4 * windows > grad_output.numel() + 2 * input.numel()) {
    send_to_maxima<float>(pooling, grad_output, input, 0, planes, nullptr, gradient);
    return;
  }
  const Tensor maxima = empty({at_once * windows}, kFloat32);
  const Tensor indices = empty({at_once * windows}, kInt64);
  for (std::int64_t first = 0; first < planes; first += at_once) {
    const std::int64_t count = std::min(at_once, planes - first);
    const std::int64_t cells = pooling.input_plane();
    max_pool(pooling, from_blob(elements<float>(input) + first * cells, {count * cells}), maxima, indices);
    send_to_maxima<float>(pooling, grad_output, input, first, count, elements<std::int64_t>(indices), gradient);
  }
}

InputGradients check_pool(const Tensor& grad_output, const Tensor& input, const AdaptiveMaxPool2dFuncOptions& options,
                          Only only) {
  const Pooling pooling = adaptive_pooling(input, options.output_size());
  require_at_least({pooling.rows.output, pooling.columns.output}, "output_size", 1);
  check_backward(grad_output, pooled(input, pooling, input.dtype()), only, {kInput}, options.out());
  return {gradient_for(input, only.wants(kInput))};
}

void run_pool(const InputGradients& gradients, const Tensor& grad_output, const Tensor& input,
              const AdaptiveMaxPool2dFuncOptions& options, Only /*only*/) {
  pool_backward(adaptive_pooling(input, options.output_size()), grad_output, input, gradients.input);
}

InputGradients check_unpool(const Tensor& grad_output, const Tensor& input, const Tensor& indices,
                            const MaxUnpool2dFuncOptions& options, Only only) {
  check_backward(grad_output, check_max_unpool2d(input, indices, options), only, {kInput}, options.out());
  return {gradient_for(input, only.wants(kInput))};
}

void run_unpool(const InputGradients& gradients, const Tensor& grad_output, const Tensor& input, const Tensor& indices,
                const MaxUnpool2dFuncOptions& /*options*/, Only /*only*/) {
  require_indices_within(indices, grad_output);
  const std::int64_t values = input.size(-2) * input.size(-1);
  const std::int64_t cells = grad_output.size(-2) * grad_output.size(-1);
  with_floating_type(input.dtype(), [&]<class T>(T) {
    const T* const grads = elements<T>(grad_output);
    T* const results = elements<T>(gradients.input);
    with_indices(indices, [&](const auto* places) {
      parallel_blocks(input.numel(), values, 1, [&](std::int64_t first, std::int64_t count) {
        const T* const plane = grads + first / values * cells;
        for (std::int64_t i = first; i < first + count; ++i) results[i] = plane[places[i]];
      });
    });
  });
}

constexpr Operator kPoolBackward{
    {"adaptive_max_pool2d_backward", "grad_output input options only?", Gives::kFloating}, check_pool, run_pool};
constexpr Operator kUnpoolBackward{
    {"max_unpool2d_backward", "grad_output input indices options only?", Gives::kFloating}, check_unpool, run_unpool};
const Registration kRegistration("pool", {&kPoolBackward, &kUnpoolBackward});

}  // namespace

PoolingGradients adaptive_max_pool2d_backward(const Tensor& grad_output, const Tensor& input,
                                              const AdaptiveMaxPool2dFuncOptions& options, Only only) {
  return kPoolBackward(grad_output, input, options, only);
}

PoolingGradients max_unpool2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& indices,
                                       const MaxUnpool2dFuncOptions& options, Only only) {
  return kUnpoolBackward(grad_output, input, indices, options, only);
}

}  // namespace kernlet::nn::functional
