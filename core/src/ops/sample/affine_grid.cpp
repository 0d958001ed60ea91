#include "ops/sample/affine_grid.h"

#include "base/buffer.h"
#include "base/parallel.h"
#include "ops/sample/grid_sample.h"
#include "simd/dispatch.h"

namespace kernlet::sample {
namespace {

template <class T, int Axes>
void fill_grid(const T* thetas, bool align_corners, const Tensor& grid) {
  const std::int64_t width = grid.size(-2);
  const std::int64_t height = grid.size(-3);
  const std::int64_t depth = Axes == 3 ? grid.size(1) : 1;
  const Buffer<T> across(width);
  T* const xs = across.data();
  for (std::int64_t x = 0; x < width; ++x) xs[x] = base_grid_coordinate<T>(x, width, align_corners);

  T* const output = elements<T>(grid);
  parallel_for(grid.size(0) * depth * height, static_cast<double>(width), [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      std::array<std::array<T, Axes + 1>, Axes> theta{};
      for (int i = 0; i < Axes; ++i) {
        std::copy_n(thetas + (row / height / depth * Axes + i) * (Axes + 1), Axes + 1, theta[i].data());
      }
      const T y = base_grid_coordinate<T>(row % height, height, align_corners);
      const T z = base_grid_coordinate<T>(row / height % depth, depth, align_corners);
      T* point = output + row * width * Axes;
      if constexpr (std::is_same_v<T, float> && Axes == 2) {
        if (uses_kernels() && width >= kernels::kFewestSamplePoints) {
          dispatch<kernels::SampleKernels>().affine_row({thetas + row / height * 6, xs, y, point, offset(width)});
          continue;
        }
      }
      for (const T x : std::span(xs, offset(width))) {
        for (int i = 0; i < Axes; ++i) {
          // In the order of PyTorch's matrix product, since the last bit decides nearest's ties.
          T sum = fused_multiply_add(y, theta[i][1], x * theta[i][0]);
          if constexpr (Axes == 3) sum = fused_multiply_add(z, theta[i][2], sum);
          *point++ = sum + theta[i][Axes];
        }
      }
    }
  });
}

}  // namespace

void sample_affinely(const Tensor& output, const Tensor& input, const Tensor& theta, bool align_corners,
                     const Tensor& grid, const GridSampleFuncOptions& options) {
  constexpr std::int64_t kFewest = kernels::kFewestSamplePoints;
  const std::int64_t width = grid.size(2);
  const Buffer<float> xs(width);
  for (std::int64_t x = 0; x < width; ++x) xs.data()[x] = base_grid_coordinate<float>(x, width, align_corners);
  const auto affine_row = dispatch<kernels::SampleKernels>().affine_row;
  sample_from(output, input, grid, options,
              [&](std::int64_t image, std::int64_t first, std::int64_t count, float* points) {
                const float* const matrix = elements<float>(theta) + image * 6;
                for (std::int64_t length = 0; count > 0; first += length, count -= length, points += 2 * length) {
                  const std::int64_t x = first % width;
                  const float y = base_grid_coordinate<float>(first / width, grid.size(1), align_corners);
                  length = std::min(count, width - x);
                  if (length >= kFewest) {
                    affine_row({matrix, xs.data() + x, y, points, offset(length)});
                    continue;
                  }
                  float few[2 * kFewest];
                  const std::int64_t start = std::min(x, width - kFewest);
                  affine_row({matrix, xs.data() + start, y, few, kFewest});
                  std::copy_n(few + 2 * (x - start), 2 * length, points);
                }
              });
}

Tensor check_affine_grid(const Tensor& theta, const AffineGridFuncOptions& options) {
  require_floating(theta, "theta");
  const Shape& size = options.size();
  require(size.size() == 4 || size.size() == 5, "expected size to be [N, C, H, W] or [N, C, D, H, W], got ", size);
  require(std::ranges::min(size) > 0, "expected every entry of size to be positive, got ", size);
  const std::int64_t axes = std::ssize(size) - 2;
  const Shape matrices{size[0], axes, axes + 1};
  require(theta.sizes() == matrices, "expected theta to be ", matrices, " for size ", size, ", got ", theta.sizes());
  Shape shape = size;
  shape.erase(shape.begin() + 1);
  shape.push_back(axes);
  return placeholder(std::move(shape), theta.dtype());
}

namespace {

void run(const Tensor& grid, const Tensor& theta, const AffineGridFuncOptions& options) {
  with_floating_type(theta.dtype(), [&]<class T>(T) {
    (grid.dim() == 4 ? fill_grid<T, 2> : fill_grid<T, 3>)(elements<T>(theta), options.align_corners(), grid);
  });
}

constexpr Operator kAffineGrid{{"affine_grid", "theta options", Gives::kFloating}, check_affine_grid, run};
const Registration kRegistration("sample", {&kAffineGrid});

}  // namespace
}  // namespace kernlet::sample

namespace kernlet {

Tensor nn::functional::affine_grid(const Tensor& theta, const AffineGridFuncOptions& options) {
  return sample::kAffineGrid(theta, options);
}

}  // namespace kernlet
