#include <algorithm>
#include <cfloat>
#include <cmath>

#include "reference/reference.h"
#include "support/calls.h"

namespace kernlet::test {
namespace {

using Options = F::PoissonNLLLossFuncOptions;

/// These inputs keep every loss positive, so a sum does not cancel and its tolerance stays tight.
Call random_call(Random& random, const Shape& input_shape, const Shape& target_shape, const Options& options) {
  const DType dtype = random.float_type();
  const Tensor input =
      options.log_input() ? random.reals(input_shape, -2, 0, dtype) : random.reals(input_shape, 0.05, 1, dtype);
  return loss_call(input, random.multiples(target_shape, 0, 9, random.pick({1.0, 0.125}), dtype), options);
}

/// Each element is within four float32 roundings of its largest term, and is not finite where the reference is not.
AssertionResult accurate(const std::vector<float>& xs, const std::vector<float>& ts, Options options) {
  options.reduction(kNone);
  const Tensor input = tensor(xs, {std::ssize(xs)}), target = tensor(ts, {std::ssize(ts)});
  std::vector<double> bounds;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const double x = xs[i], t = ts[i];
    double terms =
        options.log_input() ? std::exp(x) + std::abs(t * x) : std::abs(x) + std::abs(t * std::log(x + options.eps()));
    if (options.full() && t > 1) terms += t * std::log(t) + t + 1;
    bounds.push_back(4 * FLT_EPSILON * terms + FLT_MIN);
  }
  const Tensor want = reference::poisson_nll_loss(input, target, options);
  return on_every_instruction_set(
      [&] { return within(F::poisson_nll_loss(input, target, options), want, tensor(bounds, want.sizes())); });
}

/// From the smallest denormal to near the largest float, about 32 for each power of two.
std::vector<float> every_magnitude() {
  std::vector<float> all;
  for (int step = 0; step < 8700; ++step) all.push_back(static_cast<float>(std::exp2(-149 + step * 0.031837)));
  return all;
}

TEST(PoissonNllLoss, EveryLengthAndOption) {
  Random random(1);
  for (int64_t length = 1; length <= 70; ++length) {
    for (Options options : every_loss_option()) {
      ASSERT_TRUE(agrees(random_call(random, {length}, {length}, options.eps(random.pick({1e-8, 0.0, 0.03})))));
    }
  }
}

TEST(PoissonNllLoss, AroundTheBlockSize) {
  Random random(2);
  for (const int64_t length : {1023, 1025, 3071, 3072, 3073, 3080, 3095, 3097, 6143, 6144, 6145, 12301}) {
    for (const Options& options : every_loss_option()) {
      ASSERT_TRUE(agrees(random_call(random, {length}, {length}, options)));
    }
  }
}

TEST(PoissonNllLoss, RandomBroadcasts) {
  Random random(3);
  const std::vector<Options> options = every_loss_option();
  for (std::size_t round = 0; round < 600; ++round) {
    Shape shapes[2];
    for (int64_t axis = random.integer(0, 5); axis > 0; --axis) {
      const int64_t side = random.integer(1, axis == 1 ? 35 : 4);
      for (Shape& shape : shapes) shape.push_back(random.one_in(3) ? 1 : side);
    }
    Shape& shorter = shapes[random.integer(0, 1)];
    shorter.erase(shorter.begin(), shorter.begin() + random.integer(0, std::ssize(shorter)));
    ASSERT_TRUE(agrees(random_call(random, shapes[0], shapes[1], options[round % options.size()])));
  }
}

TEST(PoissonNllLoss, BroadcastsAcrossBlocks) {
  Random random(4);
  const std::pair<Shape, Shape> pairs[] = {{{9001}, {}},     {{3, 4099}, {4099}}, {{3, 4099}, {3, 1}},
                                           {{4099, 3}, {3}}, {{131, 1}, {67}},    {{5, 1, 700}, {3, 1}}};
  for (const auto& [a, b] : pairs) {
    for (const Options& options : every_loss_option()) {
      ASSERT_TRUE(agrees(random_call(random, a, b, options)));
      ASSERT_TRUE(agrees(random_call(random, b, a, options)));
    }
  }
}

TEST(PoissonNllLoss, ASumOfTensOfMillions) {
  const Tensor zeros = Random(1).reals({6001, 1}, 0, 0);
  EXPECT_TRUE(
      close(F::poisson_nll_loss(zeros, ones({6000}), Options().reduction(kSum)), tensor({36006000.F}, {}), 1e-7));
}

TEST(PoissonNllLoss, IntegerTargets) {
  Random random(5);
  for (const DType dtype : {kInt64, kInt32, kUInt8}) {
    for (const Options& options : every_loss_option()) {
      const Tensor input = random.reals({3, 1500}, 0.1, 0.3, random.float_type());
      ASSERT_TRUE(agrees(loss_call(input, random.multiples({3, 1500}, 0, 200, 1, dtype), options)));
    }
  }
}

TEST(PoissonNllLoss, ExpOverItsWholeRange) {
  std::vector<float> xs{-FLT_MAX, -1e30F, -1e10F, 1e10F, 1e30F, FLT_MAX, 88.72283F, 88.72284F, FLT_MIN, -FLT_MIN};
  for (int step = -11000; step <= 9500; ++step) xs.push_back(static_cast<float>(step) * 0.01F);
  EXPECT_TRUE(accurate(xs, std::vector<float>(xs.size(), 0), {}));
}

TEST(PoissonNllLoss, LogOverItsWholeRange) {
  std::vector<float> xs = every_magnitude(), ts;
  for (int step = -200; step <= 200; ++step) xs.push_back(1 + static_cast<float>(step) * FLT_EPSILON);
  // Targets large enough that the logarithm's term is not lost beside the rate.
  ts.reserve(xs.size());
  for (const float x : xs) ts.push_back(std::max(x / 128, 1000.F));
  EXPECT_TRUE(accurate(xs, ts, Options().log_input(false).eps(0)));
}

TEST(PoissonNllLoss, StirlingOverItsWholeRange) {
  std::vector<float> ts = every_magnitude();
  std::erase_if(ts, [](float t) { return t > 1e36F; });
  ts.insert(ts.end(), {1, std::nextafter(1.F, 2.F), std::nextafter(1.F, 0.F), 0, -1, -7});
  EXPECT_TRUE(accurate(std::vector<float>(ts.size(), 0), ts, Options().full(true)));
}

TEST(PoissonNllLoss, EveryPairOfSpecialValues) {
  std::vector<float> xs, ts;
  const auto specials = {kNaN, kInf, -kInf, 0.F, -0.F, 1.F, -1.F, 2.5F, 89.F, -200.F, 1e-42F};
  for (const float x : specials) {
    for (const float t : specials) {
      xs.push_back(x);
      ts.push_back(t);
    }
  }
  const Tensor input = tensor(xs, {std::ssize(xs)}), target = tensor(ts, {std::ssize(ts)});
  for (Options options : every_loss_option()) {
    for (const double eps : {1e-8, 0.0, -1.0}) {
      EXPECT_TRUE(agrees(loss_call(input, target, options.eps(eps))));
      EXPECT_TRUE(agrees(loss_call(input.to(kFloat64), target.to(kFloat64), options)));
    }
  }
}

// The quick loop has to notice such a value in whichever lane of whichever vector it lies.
TEST(PoissonNllLoss, OneUnusualValueInEachPlace) {
  const std::vector<float> ts(75, 3);
  for (std::size_t place = 0; place < ts.size(); ++place) {
    for (const float unusual : {88.5F, 95.F, -100.F, 1e-42F, 0.F, kInf}) {
      std::vector<float> xs(ts.size(), 0.5F);
      xs[place] = unusual;
      for (const bool full : {false, true}) {
        ASSERT_TRUE(accurate(xs, ts, Options().full(full)));
        ASSERT_TRUE(accurate(xs, ts, Options().full(full).log_input(false).eps(0)));
      }
    }
  }
}

// With this eps the loss of a rate of 0 is NaN, so lanes that are padded with zeros must stay out of the sum.
TEST(PoissonNllLoss, UnusedLanesStayOutOfTheSum) {
  Random random(6);
  for (int64_t length = 1; length <= 33; ++length) {
    const Options options = Options().log_input(false).eps(-1).reduction(kSum);
    const Tensor input = random.reals({length}, 1.5, 2);
    ASSERT_TRUE(agrees(loss_call(input, random.multiples({length}, 0, 5, 1), options)));
  }
}

TEST(PoissonNllLoss, ALongMeanDoesNotDrift) {
  Random random(7);
  const Tensor input = random.reals({3000000}, 0.1, 0.1);
  EXPECT_TRUE(agrees(loss_call(input, random.reals(input.sizes(), 0, 0), {})));
}

}  // namespace
}  // namespace kernlet::test
