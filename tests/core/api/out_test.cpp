#include "support/calls.h"

namespace kernlet::test {
namespace {

struct Writer {
  const char* name;
  /// Each gives a result as large as its input, so that the two can overlap.
  std::function<Tensor(const Tensor& input, const Tensor& out)> call;
};

const Shape kShape{1, 4, 6, 10};

std::vector<Writer> writers() {
  Random random(1);
  const Tensor weight = random.reals({4, 4, 3, 3}, -1, 1), grid = random.reals({1, 6, 10, 2}, -2, 2);
  const Tensor indices = random.multiples(kShape, 0, 59, 1, kInt64);
  using X = const Tensor&;
  return {
      {"conv2d", [=](X x, X out) { return F::conv2d(x, weight, F::Conv2dFuncOptions().padding(1).out(out)); }},
      {"conv_transpose2d",
       [=](X x, X out) { return F::conv_transpose2d(x, weight, F::ConvTranspose2dFuncOptions().padding(1).out(out)); }},
      {"grid_sample", [=](X x, X out) { return F::grid_sample(x, grid, F::GridSampleFuncOptions().out(out)); }},
      {"max_pool2d",
       [](X x, X out) { return F::max_pool2d(x, F::MaxPool2dFuncOptions(3).stride(1).padding(1).out(out)); }},
      {"avg_pool2d",
       [](X x, X out) { return F::avg_pool2d(x, F::AvgPool2dFuncOptions(3).stride(1).padding(1).out(out)); }},
      {"adaptive_max_pool2d",
       [](X x, X out) { return F::adaptive_max_pool2d(x, F::AdaptiveMaxPool2dFuncOptions({6, 10}).out(out)); }},
      {"adaptive_avg_pool2d",
       [](X x, X out) { return F::adaptive_avg_pool2d(x, F::AdaptiveAvgPool2dFuncOptions({6, 10}).out(out)); }},
      {"max_unpool2d",
       [=](X x, X out) {
         return F::max_unpool2d(x, indices, F::MaxUnpool2dFuncOptions().output_size({6, 10}).out(out));
       }},
      {"interpolate",
       [](X x, X out) { return F::interpolate(x, F::InterpolateFuncOptions().size({6, 10}).mode(kBicubic).out(out)); }},
  };
}

TEST(Out, IsWhollyOverwrittenAndReturned) {
  const Tensor x = Random(2).reals(kShape, -1, 1);
  for (const Writer& writer : writers()) {
    EXPECT_TRUE(on_every_kernel([&] {
      const Tensor out = full(kShape, kNaN);
      if (writer.call(x, out).data_ptr() != out.data_ptr()) return AssertionResult(false) << "another tensor came back";
      return identical(out, writer.call(x, {}));
    })) << writer.name;
  }
}

TEST(Out, OfAnotherShapeOrTypeIsRefusedUntouched) {
  for (const Writer& writer : writers()) {
    for (const Tensor& out : {ones({1, 4, 10, 6}), ones({4, 6, 10}), ones(kShape, kFloat64), ones(kShape, kInt32)}) {
      EXPECT_REFUSED(writer.call(zeros(kShape), out), writer.name, "out", "float32 [1, 4, 6, 10]");
      EXPECT_TRUE(identical(out, ones_like(out))) << writer.name;
    }
  }
}

TEST(Out, MayTouchAnInputButNotOverlapIt) {
  for (const Writer& writer : writers()) {
    const Tensor memory = Random(3).reals({720}, -1, 1), before = memory.clone();
    const auto at = [&](int offset) { return from_blob(memory.data_ptr<float>() + offset, kShape); };
    for (const int offset : {1, 240, 479})
      EXPECT_REFUSED(writer.call(at(240), at(offset)), writer.name, "out", "input");
    const Tensor x = ones(kShape);
    EXPECT_REFUSED(writer.call(x, x.view(kShape)), writer.name, "out", "input");
    EXPECT_TRUE(identical(memory, before)) << writer.name;
    for (const int offset : {0, 480})
      EXPECT_TRUE(identical(writer.call(at(240), at(offset)), writer.call(at(240), {})));
  }
}

TEST(Out, MayNotOverlapATensorAmongTheOptions) {
  const Tensor bias = ones({2});
  const auto options = F::Conv2dFuncOptions().bias(bias).out(bias.view({2, 1, 1}));
  EXPECT_REFUSED(F::conv2d(ones({1, 1, 1}), ones({2, 1, 1, 1}), options), "conv2d", "out", "input");
}

TEST(Out, TakesAnImage) {
  const Tensor out = zeros({2, 9, 4}, kUInt8);
  to_image_data(ones({2, 9}), ToImageDataOptions().out(out));
  EXPECT_TRUE(identical(out, full({2, 9, 4}, 255, kUInt8)));
  EXPECT_REFUSED(to_image_data(ones({9, 2}), ToImageDataOptions().out(out)), "to_image_data", "out", "[9, 2, 4]");
}

}  // namespace
}  // namespace kernlet::test
