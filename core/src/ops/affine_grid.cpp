#include "ops/affine_grid.h"

#include "geometry/sample_axis.h"
#include "runtime/buffer.h"
#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

namespace kernlet {

using nn::functional::AffineGridFuncOptions;
using runtime::Call;

namespace {

template <class T, int Axes>
void fill_grid(const T* thetas, bool align_corners, const Tensor& grid) {
  const std::int64_t width = grid.size(-2);
  const std::int64_t height = grid.size(-3);
  const std::int64_t depth = Axes == 3 ? grid.size(1) : 1;
  const runtime::Buffer<T> across(width);
  T* const xs = across.data();
  for (std::int64_t x = 0; x < width; ++x) xs[x] = geometry::base_grid_coordinate<T>(x, width, align_corners);

  T* const output = grid.data_ptr<T>();
  runtime::parallel_for(
      grid.size(0) * depth * height, static_cast<double>(width), [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t row = begin; row < end; ++row) {
          std::array<std::array<T, Axes + 1>, Axes> theta{};
          for (int i = 0; i < Axes; ++i) {
            std::copy_n(thetas + (row / height / depth * Axes + i) * (Axes + 1), Axes + 1, theta[i].data());
          }
          const T y = geometry::base_grid_coordinate<T>(row % height, height, align_corners);
          const T z = geometry::base_grid_coordinate<T>(row / height % depth, depth, align_corners);
          T* point = output + row * width * Axes;
          if constexpr (std::is_same_v<T, float> && Axes == 2) {
            if (width >= kernels::kFewestSamplePoints) {
              runtime::kernel_table().sample->affine_row(
                  {thetas + row / height * 6, xs, y, point, geometry::offset(width)});
              continue;
            }
          }
          for (const T x : std::span(xs, geometry::offset(width))) {
            for (int i = 0; i < Axes; ++i) {
              // In the order of PyTorch's matrix product, since the last bit decides nearest's ties.
              T sum = geometry::fused_multiply_add(y, theta[i][1], x * theta[i][0]);
              if constexpr (Axes == 3) sum = geometry::fused_multiply_add(z, theta[i][2], sum);
              *point++ = sum + theta[i][Axes];
            }
          }
        }
      });
}

}  // namespace

Shape ops::check_affine_grid(const Call& call, const Tensor& theta, const AffineGridFuncOptions& options) {
  call.require_floating(theta, "theta");
  const Shape& size = options.size();
  call.require(size.size() == 4 || size.size() == 5, "expected size to be [N, C, H, W] or [N, C, D, H, W], got ", size);
  call.require(std::ranges::min(size) > 0, "expected every entry of size to be positive, got ", size);
  const std::int64_t axes = std::ssize(size) - 2;
  const Shape matrices{size[0], axes, axes + 1};
  call.require(theta.sizes() == matrices, "expected theta to be ", matrices, " for size ", size, ", got ",
               theta.sizes());
  Shape shape = size;
  shape.erase(shape.begin() + 1);
  shape.push_back(axes);
  return shape;
}

Tensor nn::functional::affine_grid(const Tensor& theta, const AffineGridFuncOptions& options) {
  constexpr Call kCall("affine_grid");
  Tensor grid = kCall.empty(ops::check_affine_grid(kCall, theta, options), theta.dtype());
  runtime::with_floating_type(theta.dtype(), [&]<class T>(T) {
    (grid.dim() == 4 ? fill_grid<T, 2> : fill_grid<T, 3>)(theta.data_ptr<T>(), options.align_corners(), grid);
  });
  return grid;
}

}  // namespace kernlet
