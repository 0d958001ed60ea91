#include "ops/adaptive_max_pool2d.h"
#include "ops/gradients/common.h"
#include "ops/images.h"
#include "ops/max_unpool2d.h"
#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet::nn::functional {
namespace {

using runtime::Call;

/// Maxima are found for about this many windows at a time, or for one plane if it has more.
constexpr std::int64_t kWindowsAtOnce = 64 << 10;

/// Sends the gradient of `planes` planes from `first` on to their maxima, which are found here if `indices` is null.
template <class T>
void send_to_maxima(const pool::Pooling& pooling, const Tensor& grad_output, const Tensor& input, std::int64_t first,
                    std::int64_t planes, const std::int64_t* indices, const Tensor& gradient) {
  const std::int64_t cells = pooling.input_plane();
  const std::int64_t windows = pooling.output_plane();
  const T* const grads = grad_output.data_ptr<T>() + first * windows;
  const T* const values = input.data_ptr<T>() + first * cells;
  T* const results = gradient.data_ptr<T>() + first * cells;
  const double cost = static_cast<double>(windows) + static_cast<double>(cells) / 8;
  runtime::parallel_for(planes, cost, [=](std::int64_t begin, std::int64_t end) {
    for (std::int64_t p = begin; p < end; ++p) {
      T* const plane = results + p * cells;
      std::fill_n(plane, cells, T(0));
      if (indices != nullptr) {
        for (std::int64_t i = p * windows; i < (p + 1) * windows; ++i) plane[indices[i]] += grads[i];
        continue;
      }
      for (std::int64_t i = 0; i < windows; ++i) {
        const std::int64_t index = geometry::index_of_maximum(values + p * cells, pooling.columns.input,
                                                              pooling.rows.window(i / pooling.columns.output),
                                                              pooling.columns.window(i % pooling.columns.output));
        plane[index] += grads[p * windows + i];
      }
    }
  });
}

void halve_backward(std::int64_t columns, const Tensor& grad_output, const Tensor& input, const Tensor& gradient) {
  constexpr std::int64_t kWindowsPerCall = 8 << 10;
  runtime::parallel_blocks(grad_output.numel(), geometry::round_up(kWindowsPerCall, columns), 1,
                           [&](std::int64_t first, std::int64_t count) {
                             runtime::kernel_table().gradients->halve({
                                 .input = input.data_ptr<float>() + 4 * first,
                                 .grad_output = grad_output.data_ptr<float>() + first,
                                 .grad_input = gradient.data_ptr<float>() + 4 * first,
                                 .rows = geometry::offset(count / columns),
                                 .columns = geometry::offset(columns),
                             });
                           });
}

void pool_backward(const Call& call, const pool::Pooling& pooling, const Tensor& grad_output, const Tensor& input,
                   const Tensor& gradient) {
  const std::int64_t planes = input.numel() / pooling.input_plane();
  if (input.dtype() == kFloat64) {
    send_to_maxima<double>(pooling, grad_output, input, 0, planes, nullptr, gradient);
    return;
  }
  const auto& [rows, columns] = pooling;
  if (rows.halves() && columns.halves() && columns.output >= kernels::HalvedRows::kFewestColumns) {
    halve_backward(columns.output, grad_output, input, gradient);
    return;
  }
  const std::int64_t windows = pooling.output_plane();
  const std::int64_t at_once = std::min(planes, geometry::ceil_div(kWindowsAtOnce, windows));
  // A maximum and its index take three times the room of its gradient.
  if (windows > 2 * kWindowsAtOnce && 4 * windows > grad_output.numel() + 2 * input.numel()) {
    send_to_maxima<float>(pooling, grad_output, input, 0, planes, nullptr, gradient);
    return;
  }
  const Tensor maxima = call.empty({at_once * windows}, kFloat32);
  const Tensor indices = call.empty({at_once * windows}, kInt64);
  for (std::int64_t first = 0; first < planes; first += at_once) {
    const std::int64_t count = std::min(at_once, planes - first);
    const std::int64_t cells = pooling.input_plane();
    pool::max_pool(pooling, from_blob(input.data_ptr<float>() + first * cells, {count * cells}), maxima, indices);
    send_to_maxima<float>(pooling, grad_output, input, first, count, indices.data_ptr<std::int64_t>(), gradient);
  }
}

}  // namespace

PoolingGradients adaptive_max_pool2d_backward(const Tensor& grad_output, const Tensor& input,
                                              const AdaptiveMaxPool2dFuncOptions& options, Only only) {
  constexpr Call kCall("adaptive_max_pool2d_backward");
  const pool::Pooling pooling = ops::check_adaptive_pool2d(kCall, input, options.output_size());
  const Pair sides(pooling.rows.output, pooling.columns.output);
  kCall.require_at_least(sides, "output_size", 1);
  ops::check_backward(kCall, grad_output, ops::with_sides(input, sides[0], sides[1]), input.dtype(), only, {kInput});
  if (!only.wants(kInput)) return {};
  Tensor gradient = kCall.empty(input.sizes(), input.dtype());
  if (input.numel() > 0) pool_backward(kCall, pooling, grad_output, input, gradient);
  return {std::move(gradient)};
}

PoolingGradients max_unpool2d_backward(const Tensor& grad_output, const Tensor& input, const Tensor& indices,
                                       const MaxUnpool2dFuncOptions& options, Only only) {
  constexpr Call kCall("max_unpool2d_backward");
  ops::check_backward(kCall, grad_output, ops::check_max_unpool2d(kCall, input, indices, options), input.dtype(), only,
                      {kInput});
  if (!only.wants(kInput)) return {};
  Tensor gradient = kCall.empty(input.sizes(), input.dtype());
  const std::int64_t pooled = input.size(-2) * input.size(-1);
  const std::int64_t unpooled = grad_output.size(-2) * grad_output.size(-1);
  runtime::with_floating_type(input.dtype(), [&]<class T>(T) {
    const T* const grads = grad_output.data_ptr<T>();
    T* const results = gradient.data_ptr<T>();
    ops::with_indices(indices, [&](const auto* places) {
      runtime::parallel_blocks(input.numel(), pooled, 1, [&](std::int64_t first, std::int64_t count) {
        const T* const plane = grads + first / pooled * unpooled;
        for (std::int64_t i = first; i < first + count; ++i) results[i] = plane[places[i]];
      });
    });
  });
  return {std::move(gradient)};
}

}  // namespace kernlet::nn::functional
