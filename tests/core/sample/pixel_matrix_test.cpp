#include "support/calls.h"

namespace kernlet::test {
namespace {

TEST(PixelMatrix, ThetaSendsEachOutputPixelToItsSource) {
  const Tensor matrix = tensor({0.8, -0.3, 4.0, 0.5, 1.1, -2.0}, {2, 3});
  for (const bool aligned : {false, true}) {
    const auto pixel = [&](double g, double side) {
      return aligned ? (g + 1) * (side - 1) / 2 : ((g + 1) * side - 1) / 2;
    };
    for (const bool inverse : {false, true}) {
      const auto options = ThetaFromPixelMatrixOptions().align_corners(aligned).inverse_map(inverse);
      const Tensor grid =
          F::affine_grid(theta_from_pixel_matrix(matrix, {7, 12}, {4, 5}, options), {1, 1, 4, 5}, aligned);
      for (int cell = 0; cell < 20; ++cell) {
        const int row = cell / 5, column = cell % 5;
        std::array<double, 2> from{pixel(grid.data<double>()[2 * cell], 12),
                                   pixel(grid.data<double>()[2 * cell + 1], 7)};
        std::array<double, 2> to{static_cast<double>(column), static_cast<double>(row)};
        if (inverse) std::swap(from, to);
        EXPECT_NEAR(0.8 * from[0] - 0.3 * from[1] + 4, to[0], 1e-12);
        EXPECT_NEAR(0.5 * from[0] + 1.1 * from[1] - 2, to[1], 1e-12);
      }
    }
  }
  EXPECT_REFUSED(theta_from_pixel_matrix(ones({2, 3}), 4, 4), "theta_from_pixel_matrix", "inverted");
  EXPECT_REFUSED(theta_from_pixel_matrix(ones({3, 3}), 4, 4), "theta_from_pixel_matrix", "[2, 3]");
}

}  // namespace
}  // namespace kernlet::test
