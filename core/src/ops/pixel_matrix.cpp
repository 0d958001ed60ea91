#include <kernlet/pixel_matrix.h>

#include <cmath>

#include "runtime/call.h"

namespace kernlet {
namespace {

constexpr runtime::Call kCall("theta_from_pixel_matrix");

/// `m` is a 2 x 3 matrix, row by row.
void invert(double* m) {
  const double determinant = m[0] * m[4] - m[1] * m[3];
  kCall.require(determinant != 0 && std::isfinite(determinant),
                "expected a matrix that can be inverted, got a determinant of ", determinant);
  const double adjugate[] = {m[4], -m[1], m[1] * m[5] - m[2] * m[4], -m[3], m[0], m[2] * m[3] - m[0] * m[5]};
  for (int i = 0; i < 6; ++i) m[i] = adjugate[i] / determinant;
}

}  // namespace

Tensor theta_from_pixel_matrix(const Tensor& matrix, const Pair& input_size, const Pair& output_size,
                               const ThetaFromPixelMatrixOptions& options) {
  kCall.require_floating(matrix, "matrix");
  kCall.require((matrix.dim() == 2 || matrix.dim() == 3) && matrix.size(-2) == 2 && matrix.size(-1) == 3,
                "expected matrix to be [2, 3] or [N, 2, 3], got ", matrix.sizes());
  kCall.require_at_least(input_size, "input_size", 1);
  kCall.require_at_least(output_size, "output_size", 1);
  // A grid's coordinate g is at pixel g * reach + centre.
  const auto centre = [](std::int64_t side) { return static_cast<double>(side - 1) / 2; };
  const auto reach = [&](std::int64_t side) { return centre(side) + (options.align_corners() ? 0 : 0.5); };

  const Tensor theta = matrix.to(kFloat64).clone().view({matrix.numel() / 6, 2, 3});
  for (std::int64_t n = 0; n < theta.size(0); ++n) {
    double* row = theta.data_ptr<double>() + 6 * n;
    if (!options.inverse_map()) invert(row);
    for (const std::int64_t side : {input_size[1], input_size[0]}) {
      // With aligned corners, every coordinate of a side of 1 is its only pixel.
      const double per_pixel = reach(side) > 0 ? 1 / reach(side) : 0;
      row[2] = (row[0] * centre(output_size[1]) + row[1] * centre(output_size[0]) + row[2] - centre(side)) * per_pixel;
      row[0] *= reach(output_size[1]) * per_pixel;
      row[1] *= reach(output_size[0]) * per_pixel;
      row += 3;
    }
  }
  return theta.to(matrix.dtype());
}

}  // namespace kernlet
