#include "ops/sample/pixel_matrix.h"

#include <cmath>

#include "base/arithmetic.h"
#include "base/operator.h"
#include "base/parallel.h"
#include "ops/sample/kernels/kernels.h"
#include "simd/dispatch.h"

namespace kernlet::sample {
namespace {

std::array<double, 9> inverse_of(const std::array<double, 9>& m) {
  const auto at = [&](int row, int column) { return m[row % 3 * 3 + column % 3]; };
  std::array<double, 9> inverse{};
  for (int i = 0; i < 9; ++i) {
    const int row = i % 3;
    const int column = i / 3;
    inverse[i] = at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
  }
  const double determinant = m[0] * inverse[0] + m[1] * inverse[3] + m[2] * inverse[6];
  require(determinant != 0 && std::isfinite(determinant),
          "expected a matrix that can be inverted, got a determinant of ", determinant);
  for (double& entry : inverse) entry /= determinant;
  return inverse;
}

// A grid's coordinate g is at pixel g * radius + centre.
double centre(std::int64_t side) { return static_cast<double>(side - 1) / 2; }
double radius(std::int64_t side, bool align_corners) { return centre(side) + (align_corners ? 0 : 0.5); }

/// Gives how many matrices there are.
std::int64_t check_matrices(const Tensor& matrix, std::int64_t most_rows, const Pair& input_size,
                            const Pair& output_size) {
  require_floating(matrix, "matrix");
  require((matrix.dim() == 2 || matrix.dim() == 3) && matrix.size(-2) >= 2 && matrix.size(-2) <= most_rows &&
              matrix.size(-1) == 3,
          "expected matrix to be ", most_rows == 2 ? "[2, 3] or [N, 2, 3]" : "[3, 3] or [2, 3], or a batch of them",
          ", got ", matrix.sizes());
  require_at_least(input_size, "input_size", 1);
  require_at_least(output_size, "output_size", 1);
  return matrix.dim() == 3 ? matrix.size(0) : 1;
}

Tensor check_theta(const Tensor& matrix, const Pair& input_size, const Pair& output_size,
                   const PerspectiveGridOptions& /*options*/) {
  return placeholder({check_matrices(matrix, 2, input_size, output_size), 2, 3}, matrix.dtype());
}

void run_theta(const Tensor& theta, const Tensor& matrix, const Pair& input_size, const Pair& output_size,
               const PerspectiveGridOptions& options) {
  for (std::int64_t index = 0; index < theta.size(0); ++index) {
    PixelMap map(matrix, index, input_size, options);
    for (double* row : {map.m.data(), map.m.data() + 3}) {
      row[2] += row[0] * centre(output_size[1]) + row[1] * centre(output_size[0]);
      row[0] *= radius(output_size[1], options.align_corners());
      row[1] *= radius(output_size[0], options.align_corners());
    }
    with_floating_type(theta.dtype(),
                       [&]<class T>(T) { std::copy_n(map.m.data(), 6, elements<T>(theta) + 6 * index); });
  }
}

Tensor check_grid(const Tensor& matrix, const Pair& input_size, const Pair& output_size,
                  const PerspectiveGridOptions& /*options*/) {
  return placeholder({check_matrices(matrix, 3, input_size, output_size), output_size[0], output_size[1], 2},
                     matrix.dtype());
}

void run_grid(const Tensor& grid, const Tensor& matrix, const Pair& input_size, const Pair& output_size,
              const PerspectiveGridOptions& options) {
  const std::int64_t height = output_size[0];
  const std::int64_t width = output_size[1];
  for (std::int64_t index = 0; index < grid.size(0); ++index) {
    const PixelMap map(matrix, index, input_size, options);
    parallel_for(height, static_cast<double>(width), [&](std::int64_t y, std::int64_t end) {
      for (; y < end; ++y)
        with_floating_type(grid.dtype(), [&]<class T>(T) {
          map.points(y, 0, width, elements<T>(grid) + 2 * (index * height + y) * width);
        });
    });
  }
}

constexpr const char* kParameters = "matrix input_size output_size options?";
constexpr Operator kThetaOfMatrix{{"theta_from_pixel_matrix", kParameters, Gives::kFloating}, check_theta, run_theta};
constexpr Operator kPerspectiveGrid{{"perspective_grid", kParameters, Gives::kFloating}, check_grid, run_grid};
const Registration kRegistration("sample", {&kThetaOfMatrix, &kPerspectiveGrid});

}  // namespace

PixelMap::PixelMap(const Tensor& matrices, std::int64_t index, const Pair& input_size,
                   const PerspectiveGridOptions& options) {
  const std::int64_t count = 3 * matrices.size(-2);
  for (std::int64_t i = 0; i < count; ++i) m[i] = element_of(matrices, index * count + i).real();
  if (!options.inverse_map()) m = inverse_of(m);
  for (int i = 0; i < 6; ++i) {
    const std::int64_t side = input_size[i < 3 ? 1 : 0];
    // With aligned corners, every coordinate of a side of 1 is its only pixel.
    const double pixels = radius(side, options.align_corners());
    m[i] = pixels > 0 ? (m[i] - centre(side) * m[6 + i % 3]) / pixels : 0;
  }
}

void PixelMap::points(std::int64_t y, std::int64_t x, std::int64_t count, float* target) const {
  constexpr std::int64_t kFewest = kernels::kFewestSamplePoints;
  float few[2 * kFewest];
  kernels::PerspectiveRow row{
      {}, {}, static_cast<std::int32_t>(x), offset(std::max(count, kFewest)), count < kFewest ? few : target};
  for (std::size_t i = 0; i < 3; ++i) {
    row.slopes[i] = static_cast<float>(m[3 * i]);
    row.starts[i] = static_cast<float>(m[3 * i + 1] * static_cast<double>(y) + m[3 * i + 2]);
  }
  dispatch<kernels::SampleKernels>().perspective_row(row);
  if (count < kFewest) std::copy_n(few, 2 * count, target);
}

void PixelMap::points(std::int64_t y, std::int64_t x, std::int64_t count, double* target) const {
  for (; count > 0; --count, ++x) {
    const auto of_row = [&](std::size_t i) {
      return m[3 * i] * static_cast<double>(x) + m[3 * i + 1] * static_cast<double>(y) + m[3 * i + 2];
    };
    *target++ = of_row(0) / of_row(2);
    *target++ = of_row(1) / of_row(2);
  }
}

}  // namespace kernlet::sample

namespace kernlet {

Tensor theta_from_pixel_matrix(const Tensor& matrix, const Pair& input_size, const Pair& output_size,
                               const ThetaFromPixelMatrixOptions& options) {
  return sample::kThetaOfMatrix(matrix, input_size, output_size, options);
}

Tensor perspective_grid(const Tensor& matrix, const Pair& input_size, const Pair& output_size,
                        const PerspectiveGridOptions& options) {
  return sample::kPerspectiveGrid(matrix, input_size, output_size, options);
}

}  // namespace kernlet
