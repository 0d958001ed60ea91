#include "support/calls.h"

namespace kernlet::test {
namespace {

TEST(Shapes, PermuteMovesEveryElement) {
  Random random(7);
  for (int round = 0; round < 100; ++round) {
    Shape shape, dims{0, 1, 2, 3};
    for (int axis = 0; axis < 4; ++axis) {
      shape.push_back(random.one_in(3) && axis > 0 ? random.integer(30, 40) : random.integer(1, 3));
      std::swap(dims[axis], dims[random.integer(0, axis)]);
    }
    const Tensor x = random.multiples(shape, 0, 255, 1);
    const Shape steps{shape[1] * shape[2] * shape[3], shape[2] * shape[3], shape[3], 1};
    const Tensor want = empty({shape[dims[0]], shape[dims[1]], shape[dims[2]], shape[dims[3]]});
    for (int64_t i = 0; i < want.numel(); ++i) {
      int64_t at = 0;
      for (int64_t axis = 3, rest = i; axis >= 0; rest /= want.size(axis--))
        at += rest % want.size(axis) * steps[dims[axis]];
      want.data<float>()[i] = x.data<float>()[at];
    }
    const DType dtype = random.pick({kFloat32, kInt64, kUInt8});
    ASSERT_TRUE(identical(permute(x.to(dtype), dims), want.to(dtype))) << describe(x) << describe(dims);
  }
}

}  // namespace
}  // namespace kernlet::test
