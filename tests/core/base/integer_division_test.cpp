#include <gtest/gtest.h>

#include "base/arithmetic.h"

namespace kernlet {
namespace {

TEST(IntegerDivision, RoundsEachWayOnBothSidesOfZeroAndOf32Bits) {
  constexpr std::int64_t kWord = std::int64_t{1} << 32;
  for (const std::int64_t divisor : {std::int64_t{1}, std::int64_t{3}, std::int64_t{8}, kWord - 1, kWord, kWord + 5}) {
    for (const std::int64_t centre : {std::int64_t{0}, kWord / 2, -kWord / 2, kWord, -kWord, kWord << 20}) {
      for (std::int64_t value = centre - 9; value <= centre + 9; ++value) {
        SCOPED_TRACE(testing::Message() << value << " / " << divisor);
        const std::int64_t truncated = value / divisor;
        const std::int64_t rest = value % divisor;
        EXPECT_EQ(floor_div(value, divisor), rest < 0 ? truncated - 1 : truncated);
        EXPECT_EQ(ceil_div(value, divisor), rest > 0 ? truncated + 1 : truncated);
        EXPECT_EQ(floor_mod(value, divisor), rest < 0 ? rest + divisor : rest);
      }
    }
  }
}

}  // namespace
}  // namespace kernlet
