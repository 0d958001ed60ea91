#include <gtest/gtest.h>
#include <kernlet/small_vector.h>

#include <numeric>
#include <vector>

#include "support/heap.h"

namespace kernlet::test {
namespace {

using Four = SmallVector<int, 4>;

std::vector<int> items_of(const Four& list) { return {list.begin(), list.end()}; }

TEST(SmallVector, AllocatesOnlyBeyondItsInlineElements) {
  Four list;
  {
    const AllocationCap nothing(0);
    std::iota(list.extend(4), list.data() + 4, 1);
    EXPECT_THROW(list.push_back(5), std::bad_alloc);
  }
  EXPECT_EQ(items_of(list), (std::vector{1, 2, 3, 4}));
}

TEST(SmallVector, KeepsItsElementsAsItGrowsAndIsCopied) {
  Four list;
  std::vector<int> want;
  for (int count = 1; count < 40; ++count) {
    // The argument is an element of the list, which growing moves.
    list.push_back(list.empty() ? 7 : list[0]);
    want.push_back(7);
    list.back() += count - 1;
    want.back() += count - 1;
    Four copy = list;
    EXPECT_EQ(items_of(copy), want);
    EXPECT_TRUE(copy == list);
    ++copy[0];
    EXPECT_FALSE(copy == list);
    EXPECT_EQ(items_of(list), want);
  }
}

}  // namespace
}  // namespace kernlet::test
