#include "base/accumulator.h"
#include "base/buffer.h"
#include "base/parallel.h"
#include "ops/backward.h"
#include "ops/sample/affine_grid.h"
#include "ops/sample/axis.h"

namespace kernlet::nn::functional {
namespace {

using namespace sample;

/// Sums run side by side in this many lanes, which hold whole points of either rank, and soon go into accumulators.
constexpr int kLanes = 12;
constexpr std::int64_t kRun = 64 * kLanes;

/// Adds a run of one row's gradient, times (x, y[, z], 1), to `theta`. `place` holds all of those but x.
template <class T>
void add_run(const T* grads, const T* xs, int count, int axes, const std::array<double, 3>& place,
             Accumulator<T>* theta) {
  std::array<T, kLanes> sums{};
  std::array<T, kLanes> moments{};
  int i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    for (int lane = 0; lane < kLanes; ++lane) {
      sums[lane] += grads[i + lane];
      moments[lane] += grads[i + lane] * xs[i + lane];
    }
  }
  for (int axis = 0; axis < axes; ++axis, theta += axes + 1) {
    double sum = 0;
    for (int lane = axis; lane < kLanes; lane += axes) {
      sum += sums[lane];
      theta[0] += moments[lane];
    }
    for (int rest = i + axis; rest < count; rest += axes) {
      sum += grads[rest];
      theta[0] += grads[rest] * xs[rest];
    }
    for (int column = 1; column <= axes; ++column) theta[column] += sum * place[column - 1];
  }
}

template <class T>
void sum_grid(const Tensor& grad_output, bool align_corners, T* thetas) {
  const int axes = static_cast<int>(grad_output.size(-1));
  const std::int64_t width = grad_output.size(-2);
  const std::int64_t height = grad_output.size(-3);
  const std::int64_t depth = axes == 3 ? grad_output.size(1) : 1;
  const std::int64_t length = width * axes;
  const auto coordinate = [align_corners](std::int64_t cell, std::int64_t size) {
    return base_grid_coordinate<T>(cell, size, align_corners);
  };
  const Buffer<T> xs(length);
  for (std::int64_t i = 0; i < length; ++i) xs.data()[i] = coordinate(i / axes, width);

  const T* const grads = elements<T>(grad_output);
  const std::int64_t rows = depth * height;
  const double cost = static_cast<double>(rows * length) / 4;
  parallel_for(grad_output.size(0), cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t image = begin; image < end; ++image) {
      std::array<Accumulator<T>, 12> theta{};
      for (std::int64_t row = 0; row < rows; ++row) {
        const std::array<double, 3> place{coordinate(row % height, height),
                                          axes == 3 ? coordinate(row / height, depth) : 1, 1};
        for (std::int64_t first = 0; first < length; first += kRun) {
          add_run(grads + (image * rows + row) * length + first, xs.data() + first,
                  static_cast<int>(std::min(kRun, length - first)), axes, place, theta.data());
        }
      }
      const int entries = axes * (axes + 1);
      for (int i = 0; i < entries; ++i) thetas[image * entries + i] = rounded<T>(theta[i]);
    }
  });
}

AffineGridGradients check(const Tensor& grad_output, const Tensor& theta, const AffineGridFuncOptions& options,
                          Only only) {
  check_backward(grad_output, check_affine_grid(theta, options), only, {kTheta});
  return {gradient_for(theta, only.wants(kTheta))};
}

void run(const AffineGridGradients& gradients, const Tensor& grad_output, const Tensor& theta,
         const AffineGridFuncOptions& options, Only /*only*/) {
  with_floating_type(theta.dtype(),
                     [&]<class T>(T) { sum_grid(grad_output, options.align_corners(), elements<T>(gradients.theta)); });
}

constexpr Operator kBackward{{"affine_grid_backward", "grad_output theta options only?", Gives::kFloating}, check, run};
const Registration kRegistration("sample", {&kBackward});

}  // namespace

AffineGridGradients affine_grid_backward(const Tensor& grad_output, const Tensor& theta,
                                         const AffineGridFuncOptions& options, Only only) {
  return kBackward(grad_output, theta, options, only);
}

}  // namespace kernlet::nn::functional
