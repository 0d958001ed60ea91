#include "support/float64.h"

namespace kernlet::test {
namespace {

TEST(Reductions, RandomShapes) {
  Random random(1);
  for (int round = 0; round < 150; ++round) {
    Shape shape{random.integer(1, 3), random.integer(1, 9), width_near_a_boundary(random)};
    std::swap(shape[2], shape[random.integer(0, 2)]);
    const Tensor plain = random.multiples(shape, 1, 9, 0.25);
    const Tensor x = random.one_in(3) ? random.sprinkle(plain, {kNaN, kInf, -kInf}, 60) : plain;
    const int64_t dim = random.integer(-3, 2);
    const std::pair<Unary, double> functions[] = {
        {[&](auto& t) { return t.sum(dim); }, 0},
        {[&](auto& t) { return t.amax(dim); }, 0},
        {[&](auto& t) { return t.amin({0, 2}); }, 0},
        {[&](auto& t) { return t.argmin(dim); }, 0},
        {[&](auto& t) { return t.std(dim); }, 2e-6},
        {[&](auto& t) { return t.softmax(dim); }, 1e-6},
        {[&](auto& t) { return t.log_softmax(dim); }, 1e-6},
        {[&](auto& t) { return F::group_norm(t, 1); }, 5e-6},
        {[&](auto& t) { return F::normalize(t, F::NormalizeFuncOptions().dim(dim)); }, 1e-6},
    };
    for (const auto& entry : functions)
      ASSERT_TRUE(agrees_with_float64(entry.first, x, entry.second))
          << ", function " << &entry - functions << ", dim " << dim;
  }
}

TEST(Reductions, FindAnExtremeAnywhereInALongLine) {
  for (const int64_t place : {0, 15, 65535, 65536, 299999, 300000}) {
    for (const float extreme : {7.F, kNaN}) {
      const Tensor x = ones({300001});
      x.data<float>()[place] = x.data<float>().back() = extreme;
      EXPECT_TRUE(on_every_kernel([&] { return identical(x.argmax(), tensor({place}, {})); })) << place;
      EXPECT_TRUE(on_every_kernel([&] { return close(x.amax(), tensor({extreme}, {}), 0); })) << place;
    }
  }
}

}  // namespace
}  // namespace kernlet::test
