#include "support/calls.h"
#include "support/heap.h"

namespace kernlet::test {
namespace {

using ConvOptions = F::ConvTranspose2dFuncOptions;

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
/// Squared, or times a small size, each of these passes the limit or wraps around in 32 or 64 bits.
constexpr int64_t kHuge[] = {(1LL << 31) - 1, 1LL << 31, 1LL << 32, (1LL << 32) + 1, 1LL << 53, 1LL << 62, kLargest};

/// A refusal must come from the sizes alone, before memory is asked for.
class Limits : public ::testing::Test {
 protected:
  static AssertionResult refused_at_once(const std::function<void()>& call, std::string_view function) {
    const AllocationCap cap(1 << 20);
    AssertionResult result = refuses(call, function);
    if (result && refuses(call, function, {"out of memory"}))
      return ::testing::AssertionFailure() << "tried to allocate";
    return result;
  }

  const Tensor image = ones({1, 2, 5, 5}), weight = ones({2, 2, 3, 3}), indices = ones({1, 2, 5, 5}, kInt64);
};

TEST_F(Limits, Rank) {
  EXPECT_EQ(empty(Shape(kMaxRank, 1)).dim(), kMaxRank);
  EXPECT_REFUSED(empty(Shape(kMaxRank + 1, 1)), "", "16", "17");
  EXPECT_REFUSED(ones({1}).view(Shape(kMaxRank + 1, 1)), "", "16", "17");
  Shape odd(kMaxRank, 1), even(kMaxRank, 1);
  for (std::size_t axis = 0; axis < odd.size(); ++axis) (axis % 2 == 0 ? even : odd)[axis] = 2;
  Random random(1);
  const Tensor input = random.reals(odd, -1, 0);
  EXPECT_TRUE(agrees(loss_call(input, random.reals(even, 0, 3), F::PoissonNLLLossFuncOptions().reduction(kNone))));
}

TEST_F(Limits, TensorBytes) {
  std::uint8_t byte = 0;
  EXPECT_EQ(from_blob(&byte, {kMaxTensorBytes}).numel(), kMaxTensorBytes);
  EXPECT_TRUE(refused_at_once([&] { from_blob(&byte, {kMaxTensorBytes + 1}); }, ""));
  EXPECT_TRUE(refused_at_once([] { empty({kMaxTensorBytes / 4 + 1}); }, ""));
  for (const int64_t huge : kHuge) {
    EXPECT_TRUE(refused_at_once([&] { empty({huge, huge}); }, "")) << huge;
    EXPECT_TRUE(refused_at_once([&] { ones({0}).view({huge, huge, 4}); }, "")) << huge;
  }
}

TEST_F(Limits, ConvTranspose2d) {
  for (const int64_t huge : kHuge) {
    for (const ConvOptions& options :
         {ConvOptions().stride(huge), ConvOptions().dilation(huge), ConvOptions().padding(huge),
          ConvOptions().groups(huge), ConvOptions().output_padding(huge),
          ConvOptions().stride(huge).dilation(huge).padding(huge).output_padding(huge - 1)}) {
      EXPECT_TRUE(refused_at_once([&] { F::conv_transpose2d(image, weight, options); }, "conv_transpose2d")) << huge;
    }
    EXPECT_TRUE(refused_at_once([&] { nn::ConvTranspose2d(huge, huge, 1); }, "ConvTranspose2d")) << huge;
    EXPECT_TRUE(refused_at_once([&] { nn::ConvTranspose2d(1, 1, huge); }, "ConvTranspose2d")) << huge;
    EXPECT_TRUE(refused_at_once([&] { nn::ConvTranspose2d(2, 2, 3)(image, Shape{huge, huge}); }, "ConvTranspose2d"));
  }
}

TEST_F(Limits, Pooling) {
  for (const int64_t huge : kHuge) {
    EXPECT_TRUE(refused_at_once([&] { F::adaptive_max_pool2d(image, {huge}); }, "adaptive_max_pool2d")) << huge;
    for (const auto& options :
         {F::MaxUnpool2dFuncOptions(huge), F::MaxUnpool2dFuncOptions(2).stride(huge),
          F::MaxUnpool2dFuncOptions(2).padding(huge), F::MaxUnpool2dFuncOptions().output_size({huge, huge})}) {
      EXPECT_TRUE(refused_at_once([&] { F::max_unpool2d(image, indices, options); }, "max_unpool2d")) << huge;
    }
    const Tensor index = tensor<int64_t>({huge}, {1, 1, 1});
    EXPECT_TRUE(refused_at_once([&] { F::max_unpool2d(ones({1, 1, 1}), index, {2}); }, "max_unpool2d")) << huge;
  }
}

// These inputs claim far more memory than they have, so reading them before refusing would crash.
TEST_F(Limits, ResultsOfOperandsThatAreEachAllowed) {
  float value = 0;
  const auto pretend = [&](const Shape& shape, DType dtype = kFloat32) { return from_blob(&value, shape, dtype); };
  const int64_t side = 1 << 27;
  EXPECT_TRUE(
      refused_at_once([&] { F::grid_sample(pretend({1, side, 1, 1}), pretend({1, side, 1, 2})); }, "grid_sample"));
  for (const Reduction reduction : {kNone, kMean}) {
    const auto options = F::PoissonNLLLossFuncOptions().reduction(reduction);
    EXPECT_TRUE(refused_at_once([&] { F::poisson_nll_loss(pretend({side, 1}), pretend({side}), options); },
                                "poisson_nll_loss"));
  }
  const Tensor most = pretend({kMaxTensorBytes}, kUInt8);
  EXPECT_TRUE(refused_at_once([&] { quantized_concat(0, {most, most}, {0, 0}, {1, 1}); }, "quantized_concat"));
  EXPECT_TRUE(refused_at_once([&] { dequantize(most, 0, 1); }, "dequantize"));
  for (const int64_t huge : kHuge) {
    EXPECT_TRUE(refused_at_once([&] { F::affine_grid(ones({1, 2, 3}), {1, 1, huge, huge}); }, "affine_grid")) << huge;
  }
}

TEST_F(Limits, AnEmptyBatchOfLargeImagesCostsNothing) {
  const AllocationCap cap(1 << 20);
  const int64_t side = 100000;
  const Tensor none = empty({0, 2, side, side});
  EXPECT_EQ(F::conv_transpose2d(none, weight).sizes(), (Shape{0, 2, side + 2, side + 2}));
  EXPECT_EQ(F::adaptive_max_pool2d(none, {side}).sizes(), none.sizes());
  EXPECT_EQ(F::grid_sample(none, empty({0, side, side, 2})).sizes(), none.sizes());
}

TEST_F(Limits, RunningOutOfMemoryIsAnErrorThatLosesNothing) {
  const Call call = conv_call(image, weight, ConvOptions().stride(200));
  const MemoryUse before = memory_use();
  {
    const AllocationCap cap(1 << 20);
    EXPECT_REFUSED(call.library(call.inputs), "conv_transpose2d", "out of memory");
    EXPECT_REFUSED(empty({1 << 20}), "", "out of memory");
  }
  EXPECT_EQ(memory_use().bytes, before.bytes);
  EXPECT_TRUE(agrees(call));
}

}  // namespace
}  // namespace kernlet::test
