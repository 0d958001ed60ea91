#include <algorithm>
#include <cmath>

#include "support/calls.h"

namespace kernlet::test {
namespace {

TEST(RandomTensors, RandnIsStandardNormal) {
  const Tensor x = randn({100001}, RandnOptions().seed(1).dtype(kFloat64));
  for (const double z : {-2.5, -1.0, 0.0, 0.5, 2.0}) {
    const auto below = std::ranges::count_if(x.data<double>(), [&](double value) { return value < z; });
    EXPECT_NEAR(static_cast<double>(below) / 100001, std::erfc(-z / std::sqrt(2)) / 2, 0.005);
  }
  EXPECT_TRUE(identical(randn({100001}, RandnOptions().seed(1)), x.to(kFloat32)));
  EXPECT_FALSE(identical(randn({9}, RandnOptions().seed(2)), randn({9}, RandnOptions().seed(1))));
}

TEST(RandomTensors, RandIsUniformBelowOne) {
  for (const DType dtype : {kFloat32, kFloat64}) {
    const Tensor x = rand({100001}, RandnOptions().seed(1).dtype(dtype)).to(kFloat64);
    const auto [lowest, highest] = std::ranges::minmax(x.data<double>());
    EXPECT_GE(lowest, 0);
    EXPECT_LT(highest, 1);
    for (const double share : {0.01, 0.3, 0.5, 0.9}) {
      const auto below = std::ranges::count_if(x.data<double>(), [&](double value) { return value < share; });
      EXPECT_NEAR(static_cast<double>(below) / 100001, share, 0.005);
    }
  }
}

}  // namespace
}  // namespace kernlet::test
