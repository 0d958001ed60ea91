// The vector math against the C library's doubles, over every binade of float32.
#include <bit>
#include <cfloat>
#include <cmath>

#include "support/calls.h"

namespace kernlet::test {
namespace {

/// Every 65537th float, of both signs, and then more of them where models live.
Tensor spread() {
  std::vector<float> values;
  for (std::uint64_t bits = 0; bits >> 32 == 0; bits += 65537)
    values.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  Random random(1);
  return cat({tensor(values), random.reals({20000}, -12, 12), random.reals({5000}, -9000, 9000)});
}

/// Each result is within `ulps` of `exact(index)`, as a share of it or of `least` if that is more.
AssertionResult accurate(const std::function<Tensor()>& function, int64_t count,
                         const std::function<double(int64_t)>& exact, double ulps, double least = FLT_MIN) {
  const Tensor want = empty({count}, kFloat64), bounds = empty({count}, kFloat64);
  double* const wanted = want.data_ptr<double>();
  double* const bound = bounds.data_ptr<double>();
  for (int64_t i = 0; i < count; ++i) {
    wanted[i] = exact(i);
    bound[i] = ulps * FLT_EPSILON * std::max(std::abs(wanted[i]), least);
  }
  const Tensor rounded = want.to(kFloat32);
  return on_every_instruction_set([&] { return within(function(), rounded, bounds); });
}

struct Function {
  const char* name;
  Tensor (*library)(const Tensor&);
  double (*exact)(double);
  double ulps;
  double least = FLT_MIN;
};

double softplus_of(double x) { return x > 20 ? x : std::log1p(std::exp(x)); }

TEST(VectorMath, FunctionsOfOneOperand) {
  // Below this, exp(-x) has overflowed, in PyTorch too.
  constexpr double kUnderflow = 1e-29;
  const Function functions[] = {
      {"exp", exp, [](double x) { return std::exp(x); }, 2},
      {"log", log, [](double x) { return std::log(x); }, 2},
      {"sin", sin, [](double x) { return std::sin(x); }, 3},
      {"cos", cos, [](double x) { return std::cos(x); }, 3},
      {"tanh", tanh, [](double x) { return std::tanh(x); }, 4},
      {"erf", erf, [](double x) { return std::erf(x); }, 4},
      {"rsqrt", rsqrt, [](double x) { return 1 / std::sqrt(x); }, 1},
      {"floor", floor, [](double x) { return std::floor(x); }, 0},
      {"ceil", ceil, [](double x) { return std::ceil(x); }, 0},
      {"round", round, [](double x) { return std::nearbyint(x); }, 0},
      {"sigmoid", sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, 4, kUnderflow},
      {"silu", silu, [](double x) { return x / (1 + std::exp(-x)); }, 4, kUnderflow},
      {"mish", mish, [](double x) { return x * std::tanh(softplus_of(x)); }, 4, kUnderflow},
      {"softplus", softplus, softplus_of, 4},
      {"elu", elu, [](double x) { return x > 0 ? x : std::expm1(x); }, 4},
      // 1 + erf(x) cancels, in PyTorch too.
      {"gelu", [](const Tensor& x) { return gelu(x); }, [](double x) { return x * std::erfc(-x / std::sqrt(2)) / 2; },
       8, 1},
  };
  const Tensor x = spread();
  const float* const values = x.const_data_ptr<float>();
  for (const Function& function : functions) {
    EXPECT_TRUE(accurate([&] { return function.library(x); }, x.numel(),
                         [&](int64_t i) { return function.exact(values[i]); }, function.ulps, function.least))
        << function.name;
  }
}

TEST(VectorMath, PowersAndRemainders) {
  const Tensor x = spread();
  Random random(2);
  for (const Tensor& y : {random.reals(x.sizes(), -9, 9), random.multiples(x.sizes(), -9, 9, 1), x.flip(0)}) {
    const float* const xs = x.const_data_ptr<float>();
    const float* const ys = y.const_data_ptr<float>();
    const auto power = [&](int64_t i) { return std::pow(double{xs[i]}, double{ys[i]}); };
    const auto rest = [&](int64_t i) {
      const double truncated = std::fmod(double{xs[i]}, double{ys[i]});
      return truncated != 0 && (truncated < 0) != (ys[i] < 0) ? truncated + ys[i] : truncated;
    };
    EXPECT_TRUE(accurate([&] { return pow(x, y); }, x.numel(), power, 4));
    EXPECT_TRUE(accurate([&] { return remainder(x, y); }, x.numel(), rest, 0));
  }
}

TEST(VectorMath, SineAndCosineReachOneAndDoNotPassIt) {
  constexpr float kQuarterTurn = 1.57079637F;
  const Tensor turns = arange(-4, 5).to(kFloat32) * 2 * kQuarterTurn;
  const Tensor signs = tensor({1.F, -1.F, 1.F, -1.F, 1.F, -1.F, 1.F, -1.F, 1.F});
  EXPECT_TRUE(on_every_instruction_set([&] { return identical(cos(turns), signs); }));
  EXPECT_TRUE(on_every_instruction_set([&] { return identical(sin(turns + kQuarterTurn), signs); }));
  const Tensor near = Random(2).reals({20000}, -0.01, 0.01);
  EXPECT_TRUE(on_every_instruction_set([&] { return AssertionResult(cos(near).max().item<float>() <= 1); }));
}

}  // namespace
}  // namespace kernlet::test
