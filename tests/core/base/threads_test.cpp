#include "support/threads.h"

#include <algorithm>
#include <future>

#include "base/parallel.h"
#include "support/calls.h"

namespace kernlet::test {
namespace {

using ConvOptions = F::ConvTranspose2dFuncOptions;

/// Fractions, so that another order of summation would change the bits.
std::vector<Call> convolutions() {
  Random random(1);
  const auto conv = [&](const Shape& input, const Shape& weight, ConvOptions options, DType dtype = kFloat32) {
    options.bias(random.reals({weight[1] * options.groups()}, -1, 1, dtype));
    const Tensor x = random.reals(input, -1, 1, dtype);
    return conv_call(x, random.reals(weight, -1, 1, dtype), options);
  };
  return {
      conv({1, 32, 37, 41}, {32, 18, 3, 3}, ConvOptions().stride(2).padding(1).output_padding(1)),
      conv({1, 96, 8, 8}, {96, 70, 4, 4}, ConvOptions().stride(2).padding(1)),
      conv({53, 32, 3, 3}, {32, 24, 4, 4}, ConvOptions().stride(2)),
      conv({1, 16, 61, 67}, {16, 1, 9, 9}, ConvOptions().stride(3).padding(4)),
      conv({1, 37, 64, 70}, {37, 1, 4, 4}, ConvOptions().stride(2).padding(1).groups(37)),
      conv({2, 32, 33, 35}, {32, 9, 3, 3}, ConvOptions().dilation(2).groups(4)),
      conv({2, 12, 33, 35}, {12, 9, 3, 3}, ConvOptions().stride(2), kFloat64),
  };
}

std::vector<Call> samplings() {
  Random random(2);
  const Tensor image = random.reals({2, 3, 61, 67}, -1, 1), grid = random.reals({2, 151, 173, 2}, -1.1, 1.1);
  const Tensor features = random.reals({1, 130, 20, 20}, -1, 1), volume = random.reals({1, 3, 9, 11, 13}, -1, 1);
  const Tensor theta = random.reals({2, 2, 3}, -1, 1);
  return {
      grid_call(image, grid, {}),
      grid_call(image, grid, F::GridSampleFuncOptions().mode(kNearest).padding_mode(kBorder)),
      grid_call(image, grid, F::GridSampleFuncOptions().mode(kBicubic).padding_mode(kReflection)),
      grid_call(image.to(kFloat64), grid.to(kFloat64), {}),
      grid_call(features, random.reals({1, 47, 47, 2}, -1, 1), {}),
      grid_call(volume, random.reals({1, 31, 33, 35, 3}, -1.1, 1.1), {}),
      affine_call(theta, F::AffineGridFuncOptions({2, 1, 401, 403})),
  };
}

std::vector<Call> poolings() {
  Random random(3);
  const Tensor planes = random.multiples({3, 401, 26, 26}, -99, 99, 1);
  const Tensor frame = random.multiples({1, 1, 902, 1002}, -99, 99, 1);
  const Tensor indices = random.multiples(planes.sizes(), 0, 899, 1, kInt64);
  return {pool_call(planes, 1),
          pool_call(planes, 7),
          pool_call(planes.to(kFloat64), 13),
          pool_call(frame, 1),
          pool_call(frame, {451, 501}),
          pool_call(frame, {450, 500}),
          pool_call(frame, 224),
          unpool_call(planes, indices, F::MaxUnpool2dFuncOptions().output_size({30, 30}))};
}

std::vector<Call> losses() {
  Random random(4);
  const Tensor input = random.reals({301, 1009}, 0.1, 3), target = random.multiples({301, 1009}, 0, 9, 1);
  std::vector<Call> calls;
  for (const Reduction reduction : {kNone, kMean, kSum}) {
    const auto options = F::PoissonNLLLossFuncOptions().reduction(reduction).full(reduction != kMean);
    calls.push_back(loss_call(input, target, options));
    calls.push_back(loss_call(input, random.multiples({1009}, 0, 9, 1, kInt64), options));
  }
  calls.push_back(loss_call(input.to(kFloat64), target.to(kFloat64), {}));
  return calls;
}

std::vector<Call> quantizations() {
  Random random(5);
  const Tensor bytes = random_codes(random, {20011, 67}, kUInt8), words = random_codes(random, {5003, 67}, kInt32);
  return {concat_call(1, {bytes, bytes}, {-1, -4}, {7, 3}), concat_call(0, {bytes, bytes}, {0, 0}, {6, 9}),
          concat_call(1, {words, words}, {-1, -4}, {7, 3}), dequantize_call(bytes, -1, 3),
          quantize_call(random.reals({700001}, -2, 2), -1, 3, kUInt8)};
}

void expect_same_for_any_thread_count(const std::vector<Call>& calls) {
  for (const Call& call : calls) {
    EXPECT_TRUE(same_for_any_thread_count([&] { return call.library(call.inputs); })) << call.name;
  }
}

/// Runs `check` on four threads at once.
void expect_from_many_callers(const std::function<AssertionResult()>& check) {
  std::vector<std::future<AssertionResult>> callers(4);
  for (auto& caller : callers) caller = std::async(std::launch::async, check);
  for (auto& caller : callers) EXPECT_TRUE(caller.get());
}

TEST(ThreadsGiveTheSameBits, ConvTranspose2d) { expect_same_for_any_thread_count(convolutions()); }

// Threads take bands of a tile's rows, which start and end anywhere.
TEST(ThreadsGiveTheSameBits, ConvolutionsOfFewTiles) {
  Random random(7);
  for (int round = 0; round < 60; ++round) {
    const int64_t groups = random.integer(1, 3), inputs = random.integer(8, 70), outputs = random.integer(1, 20);
    const int64_t kernel = random.integer(1, 5), stride = random.integer(1, 3), dilation = random.integer(1, 2);
    const Tensor input =
        random.reals({random.integer(1, 3), groups * inputs, random.integer(9, 50), random.integer(9, 40)}, -1, 1);
    const nn::ConvTranspose2d layer(nn::ConvTranspose2dOptions(groups * inputs, groups * outputs, kernel)
                                        .stride(stride)
                                        .dilation(dilation)
                                        .padding(random.integer(0, kernel - 1))
                                        .groups(groups)
                                        .seed(round));
    const auto options = ConvOptions().stride(stride).dilation(dilation).groups(groups).bias(layer.bias());
    EXPECT_TRUE(same_for_any_thread_count([&] {
      const Tensor output = F::conv_transpose2d(input, layer.weight(), options);
      const auto back = F::Conv2dFuncOptions().stride(stride).dilation(dilation).groups(groups).padding(1);
      return Tensors{output, layer(input), F::conv2d(output, layer.weight(), back)};
    })) << "in round "
        << round;
  }
}

// One tile of many slices, whose packed weights are kept from band to band unless they are too many.
TEST(ThreadsGiveTheSameBits, DeepConvolutionsOfOneTile) {
  Random random(8);
  for (const auto& [inputs, outputs] : {std::pair<int64_t, int64_t>{130, 9}, {200, 37}, {290, 64}, {300, 16}}) {
    const int64_t kernel = inputs == 300 ? 8 : 4;
    const Tensor input = random.reals({1, 2 * inputs, 14, 15}, -1, 1);
    const Tensor weight = random.reals({2 * inputs, outputs, kernel, kernel}, -1, 1);
    const auto options = ConvOptions().stride(2).padding(1).groups(2);
    EXPECT_TRUE(same_for_any_thread_count([&] { return Tensors{F::conv_transpose2d(input, weight, options)}; }))
        << inputs << " inputs";
  }
}

TEST(ThreadsGiveTheSameBits, GridSample) { expect_same_for_any_thread_count(samplings()); }
TEST(ThreadsGiveTheSameBits, Pooling) { expect_same_for_any_thread_count(poolings()); }
TEST(ThreadsGiveTheSameBits, PoissonNllLoss) { expect_same_for_any_thread_count(losses()); }
TEST(ThreadsGiveTheSameBits, Quantization) { expect_same_for_any_thread_count(quantizations()); }

TEST(Threads, ALoopVisitsEachItemOnce) {
  for (const int threads : {1, 2, 3, 7}) {
    const ThreadCount team(threads);
    for (const int64_t count : {1, 2, 3, 8, 13, 1000, 100'003}) {
      for (const double nanoseconds : {10.0, 1e6}) {
        std::vector<int> visits(count);
        parallel_for(count, nanoseconds, [&](int64_t begin, int64_t end) {
          for (int64_t item = begin; item < end; ++item) ++visits[item];
        });
        EXPECT_EQ(std::ranges::count(visits, 1), count) << "on " << threads << " threads";
      }
    }
  }
}

TEST(Threads, EachStartsOnItsOwnShareAndThenTakesWhatIsLeft) {
  Ranges::Share shares[] = {{0, 4, {}}, {4, 12, {}}, {12, 14, {}}};
  Ranges slow(shares, 2, 1), quick(shares, 1, 1);
  int64_t begin = 0, end = 0;
  ASSERT_TRUE(slow.next(begin, end));
  EXPECT_EQ(std::pair(begin, end), (std::pair<int64_t, int64_t>(12, 13)));

  std::vector<std::pair<int64_t, int64_t>> taken;
  while (quick.next(begin, end)) taken.emplace_back(begin, end);
  EXPECT_EQ(taken, (decltype(taken){{4, 8}, {8, 10}, {10, 11}, {11, 12}, {13, 14}, {0, 2}, {2, 3}, {3, 4}}));
  EXPECT_FALSE(slow.next(begin, end));
}

TEST(Threads, TheCountIsOneUntilSetAndIsChecked) {
  EXPECT_EQ(get_num_threads(), 1);
  const ThreadCount three(3);
  EXPECT_REFUSED(set_num_threads(0), "set_num_threads", "0");
  EXPECT_REFUSED(set_num_threads(-2), "set_num_threads", "-2");
  EXPECT_REFUSED(set_num_threads(kMaxThreads + 1), "set_num_threads", "256", "257");
  EXPECT_EQ(get_num_threads(), 3);
}

TEST(Threads, ARefusalInTheMiddleOfTheWorkReachesTheCaller) {
  const ThreadCount three(3);
  const Tensor input = ones({1, 900, 30, 30}), indices = ones(input.sizes(), kInt64);
  indices.data<int64_t>().back() = 3600;
  EXPECT_REFUSED(F::max_unpool2d(input, indices, F::MaxUnpool2dFuncOptions(2)), "max_unpool2d", "3600");
  EXPECT_TRUE(agrees(pool_call(input, 7)));
}

TEST(ThreadsCallingAtOnce, EveryOperator) {
  for (const auto make : {convolutions, samplings, poolings, losses, quantizations}) {
    const Call call = make().front();
    const Tensors want = call.library(call.inputs);
    for (const int count : {1, 3}) {
      const ThreadCount threads(count);
      expect_from_many_callers([&] { return all_identical(call.library(call.inputs), want); });
    }
  }
}

// A new module each round, so that the callers race to pack its weight.
TEST(ThreadsCallingAtOnce, OneSharedModule) {
  Random random(6);
  const Tensor inputs[] = {random.reals({1, 16, 21, 35}, -1, 1), random.reals({9, 16, 2, 3}, -1, 1)};
  for (int round = 0; round < 8; ++round) {
    const ThreadCount threads(1 + round % 2);
    const nn::ConvTranspose2d layer(nn::ConvTranspose2dOptions(16, 10, 3).stride(2).seed(round));
    const auto options = ConvOptions().stride(2).bias(layer.bias());
    const Tensors want{F::conv_transpose2d(inputs[0], layer.weight(), options),
                       F::conv_transpose2d(inputs[1], layer.weight(), options)};
    expect_from_many_callers([&] { return all_identical({layer(inputs[0]), layer(inputs[1])}, want); });
  }
}

TEST(ThreadsCallingAtOnce, WhileTheCountChanges) {
  const ThreadCount restore(1);
  const Call call = convolutions().front();
  const Tensors want = call.library(call.inputs);
  expect_from_many_callers([&] {
    for (const int count : {2, 5, 1, 3}) {
      set_num_threads(count);
      if (AssertionResult result = all_identical(call.library(call.inputs), want); !result) return result;
    }
    return ::testing::AssertionSuccess();
  });
}

}  // namespace
}  // namespace kernlet::test
