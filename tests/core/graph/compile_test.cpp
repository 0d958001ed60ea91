#include <thread>

#include "base/storage.h"
#include "support/calls.h"
#include "support/heap.h"

namespace kernlet::test {
namespace {

/// A function, compiled, that counts its traces.
class Counted {
 public:
  explicit Counted(std::function<Tensor(const Tensor&)> function) : function_(std::move(function)) {}

  /// It gives the function's own answer twice, and was traced `traces` times for that.
  AssertionResult follows(int traces, const Shape& shape = {1, 2, 4, 4}) {
    const Tensor input = Random(1).reals(shape, -1, 1);
    traces_ = 0;
    for (int run = 0; run < 2; ++run) {
      const Tensor got = fast_(input);
      if (AssertionResult result = close(got, function_(input), 1e-6); !result) return result;
    }
    return traces_ == traces ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << traces_ << " traces";
  }

 private:
  std::function<Tensor(const Tensor&)> function_;
  int traces_ = 0;
  Compiled<std::function<Tensor(const Tensor&)>> fast_{[this](const Tensor& x) {
    ++traces_;
    return function_(x);
  }};
};

TEST(Compile, GivesTuplesAndResultsOfTheirOwn) {
  const Tensor constant = ones({2});
  const auto fast = compile([&](const Tensor& a, const Tensor& b) {
    const Tensor sum = a + b;
    return std::tuple(sum, sum, a, constant);
  });
  const Tensor input = tensor({1.F, 2.F});
  const auto [first, second, same, copy] = fast(input, input);
  for (const Tensor& result : {first, same, copy}) result.copy_(result * 10);
  EXPECT_TRUE(all_identical({first, second, same, copy, input, constant},
                            {tensor({20.F, 40.F}), tensor({2.F, 4.F}), tensor({10.F, 20.F}), tensor({10.F, 10.F}),
                             tensor({1.F, 2.F}), ones({2})}));
}

TEST(Compile, FollowsACapturedTensor) {
  Tensor scale = ones({4});
  Counted fast([&](const Tensor& x) { return x * exp(scale); });
  EXPECT_TRUE(fast.follows(1));
  scale.copy_(full({4}, 2));
  EXPECT_TRUE(fast.follows(1));
  scale += 1;
  EXPECT_TRUE(fast.follows(1));
  scale = zeros({4});
  EXPECT_TRUE(fast.follows(1));
  float* const values = scale.data_ptr<float>();
  EXPECT_TRUE(fast.follows(1));
  values[0] = 3;
  EXPECT_TRUE(fast.follows(0));
}

TEST(Compile, FollowsAValueThatTheFunctionReadsItself) {
  float value = 2;
  const Tensor scale = from_blob(&value, {1}, kFloat32);
  Counted fast([&](const Tensor& x) { return x * scale.item<float>(); });
  EXPECT_TRUE(fast.follows(1));
  value = 3;
  EXPECT_TRUE(fast.follows(1));
}

TEST(Compile, FollowsModules) {
  nn::Conv2d conv(nn::Conv2dOptions(2, 2, 3).bias(false));
  nn::BatchNorm2d norm(2);
  nn::LeakyReLU activation;
  const nn::Conv2d other(nn::Conv2dOptions(2, 2, 3).bias(false));
  Counted fast([&](const Tensor& x) { return activation(norm(conv(x))); });
  EXPECT_TRUE(fast.follows(1));
  conv->load_state_dict(other->state_dict());
  EXPECT_TRUE(fast.follows(1));
  conv->weight = conv->weight * 2;
  EXPECT_TRUE(fast.follows(1));
  conv->bias = ones({2});
  EXPECT_TRUE(fast.follows(1));
  norm->running_mean.copy_(full({2}, 3));
  EXPECT_TRUE(fast.follows(1));
  activation->options.negative_slope(0.5);
  EXPECT_TRUE(fast.follows(1));
  activation = nn::LeakyReLU();
  EXPECT_TRUE(fast.follows(1));
  conv = nn::Conv2d(2, 2, 1);
  EXPECT_TRUE(fast.follows(1));
  float* const weights = conv->weight.data_ptr<float>();
  float* const variances = norm->running_var.data_ptr<float>();
  EXPECT_TRUE(fast.follows(1));
  weights[0] = variances[1] = 5;
  EXPECT_TRUE(fast.follows(0));
}

TEST(Compile, FunctionsThatShareAModelLeaveEachOtherAlone) {
  const nn::Sequential model(nn::Conv2d(2, 2, 3), nn::BatchNorm2d(2), nn::PReLU(), nn::Flatten(), nn::Linear(8, 3));
  Counted first([&](const Tensor& x) { return model->forward(x); });
  Counted second([&](const Tensor& x) { return model->forward(x) + 1; });
  for (const int traces : {1, 0}) {
    for (const int64_t batch : {1, 2}) {
      EXPECT_TRUE(first.follows(traces, {batch, 2, 4, 4}));
      EXPECT_TRUE(second.follows(traces, {batch, 2, 4, 4}));
    }
  }
}

TEST(Compile, KeepsTheLatestPlansWhichShareWhatTheyFold) {
  const Tensor weight = Random(2).reals({100, 100}, -1, 1);
  Counted fast([&](const Tensor& x) { return matmul(x, tanh(weight)); });
  const int64_t before = memory_use().bytes;
  for (int64_t rows = 1; rows <= static_cast<int64_t>(kMaxPlans); ++rows) EXPECT_TRUE(fast.follows(1, {rows, 100}));
  EXPECT_EQ(memory_use().bytes - before, weight.nbytes());
  EXPECT_TRUE(fast.follows(0, {1, 100}));
  EXPECT_TRUE(fast.follows(1, {20, 100}));
  EXPECT_TRUE(fast.follows(0, {1, 100}));
  EXPECT_TRUE(fast.follows(1, {2, 100}));
}

TEST(Compile, DrawsAnewAtEachCall) {
  const auto noisy = [](const Tensor& x) { return x + randn({8}) * 2; };
  manual_seed(3);
  const Tensors want{noisy(ones({8})), noisy(ones({8}))};
  const auto fast = compile(noisy);
  manual_seed(3);
  EXPECT_TRUE(all_identical({fast(ones({8})), fast(ones({8}))}, want));
}

TEST(Compile, TakesInTheStepsOfAnotherCompiledFunction) {
  Tensor shift = ones({1});
  const auto inner = compile([&](const Tensor& x) { return x + shift; });
  Counted outer([&](const Tensor& x) { return inner(inner(x) * 2); });
  EXPECT_TRUE(outer.follows(1));
  shift = full({1}, 5);
  EXPECT_TRUE(outer.follows(1));
}

TEST(Compile, RefusesWhatAReplayCouldNotRepeat) {
  Tensor kept;
  const Tensor constant = ones({2});
  const auto refused = [](const std::function<void(const Tensor&)>& body, std::string_view word) {
    const auto fast = compile([&](const Tensor& x) {
      body(x);
      return x;
    });
    return refuses([&] { fast(ones({2})); }, "", {word});
  };
  EXPECT_TRUE(refused([](const Tensor& x) { x.sum().item<float>(); }, "has no values"));
  EXPECT_TRUE(refused([](const Tensor& x) { x.data_ptr(); }, "has no values"));
  EXPECT_TRUE(refused([](const Tensor& x) { nonzero(x); }, "has no values"));
  EXPECT_TRUE(refused([&](const Tensor& x) { constant.copy_(x); }, "to a constant"));
  EXPECT_TRUE(refused([](Tensor x) { x += 1; }, "to an input"));
  EXPECT_TRUE(refused([](const Tensor& /*x*/) { manual_seed(1); }, "outside"));
  EXPECT_TRUE(refused([&](const Tensor& x) { kept = x * constant, constant.copy_(zeros({2})); }, "wrote to a tensor"));
  EXPECT_TRUE(refused([&](const Tensor& x) { kept = x + kept; }, "has no values"));
  EXPECT_REFUSED(relu(kept), "relu", "has no values");

  const auto fast = compile([](const Tensor& x) { return -x; });
  EXPECT_TRUE(identical(fast(ones({})), full({}, -1)));
  EXPECT_REFUSED(fast(Tensor()), "compile", "each input");
  EXPECT_REFUSED(fast(kept), "compile", "has no values");
}

TEST(Compile, WritesInPlaceToWhatItHasComputed) {
  const auto fast = compile([](const Tensor& x) {
    Tensor y = x * 2;
    const Tensor alias = y.view({2, 1});
    const Tensor earlier = y + 0;
    y += x;
    y.clamp_(0);
    return std::tuple(alias, earlier + 0, (x + 1).zero_());
  });
  for (int run = 0; run < 2; ++run) {
    const auto [alias, earlier, zeroed] = fast(tensor({-1.F, 2.F}));
    EXPECT_TRUE(identical(alias, tensor({0.F, 6.F}, {2, 1})));
    EXPECT_TRUE(identical(earlier, tensor({-2.F, 4.F})));
    EXPECT_TRUE(identical(zeroed, zeros({2})));
  }
}

TEST(Compile, AFailedRunLeavesItUsable) {
  const auto fast = compile([](const Tensor& x, const Tensor& at) { return exp(x).index_select(0, at); });
  const Tensor input = zeros({1 << 16});
  {
    const AllocationCap cap(1 << 16);
    EXPECT_REFUSED(fast(input, zeros({1}, kInt64)), "compile", "out of memory");
  }
  EXPECT_REFUSED(fast(input, full({1}, 1 << 16, kInt64)), "compile", "index_select");
  EXPECT_TRUE(identical(fast(input, zeros({1}, kInt64)), ones({1})));
}

TEST(Compile, DisposeFreesItsMemory) {
  const Tensor input = ones({1000});
  const int64_t before = memory_use().bytes;
  auto fast = compile([](const Tensor& x) { return (x * arange(1000)).sum(); });
  EXPECT_EQ(fast(input).item<float>(), 499'500);
  EXPECT_GT(memory_use().bytes, before);
  fast.dispose();
  EXPECT_EQ(memory_use().bytes, before);
}

TEST(Compile, ThreadsTakeTurns) {
  const auto fast = compile([](const Tensor& x) { return (x + 1).sum(); });
  const auto call = [&](int64_t size) {
    for (int run = 0; run < 200; ++run) EXPECT_EQ(fast(ones({size + run % 6})).item<int64_t>(), 2 * (size + run % 6));
  };
  std::thread other(call, 100);
  call(200);
  other.join();
}

TEST(Compile, InspectGivesEachStepUnfused) {
  const Tensor weight = Random(4).reals({2, 2, 3, 3}, -1, 1);
  const Tensor input = Random(5).reals({1, 2, 4, 4}, -1, 1);
  const auto options = F::Conv2dFuncOptions().padding(1).groups(1);
  const std::vector<Step> steps =
      compile([&](const Tensor& x) { return relu(F::conv2d(x, weight * 2, options)) + x; }).inspect(input);
  ASSERT_EQ(steps.size(), 3);
  const Tensor sums = F::conv2d(input, weight * 2, options);
  EXPECT_TRUE(
      all_identical({steps[0].output, steps[1].output, steps[2].output}, {sums, relu(sums), relu(sums) + input}));
  EXPECT_TRUE(all_identical(steps[0].inputs, {input, weight * 2}));
  EXPECT_EQ(steps[0].op, "conv2d");
  EXPECT_EQ(steps[0].options["groups"], "1");
  EXPECT_EQ(steps[0].input_names, (std::vector<std::string>{"input0", ""}));
  EXPECT_EQ(steps[2].input_names, (std::vector<std::string>{steps[1].name, "input0"}));
}

}  // namespace
}  // namespace kernlet::test
