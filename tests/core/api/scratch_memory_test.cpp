#include <algorithm>

#include "support/calls.h"
#include "support/heap.h"
#include "support/threads.h"

namespace kernlet::test {
namespace {

using ConvOptions = F::ConvTranspose2dFuncOptions;

std::size_t total_bytes(const Tensors& tensors) {
  std::size_t total = 0;
  for (const Tensor& tensor : tensors) total += tensor.nbytes();
  return total;
}

/// Beyond its results, the call holds no more than the larger of 4 MB and the size of its operands.
void expect_small_scratch(const Call& call) {
  for (const int count : {1, 2}) {
    const ThreadCount threads(count);
    std::size_t results = 0;
    const std::size_t peak = peak_bytes([&] { results = total_bytes(call.library(call.inputs)); });
    ASSERT_GE(peak, results) << "the counter does not see the library's memory";
    EXPECT_LE(peak - results, std::max<std::size_t>(4 << 20, total_bytes(call.inputs) + results))
        << call.name << "on " << count << " threads";
  }
}

TEST(ScratchMemory, ConvTranspose2d) {
  const auto check = [](const Shape& input, const Shape& weight, const ConvOptions& options, DType dtype = kFloat32) {
    expect_small_scratch(conv_call(ones(input, dtype), ones(weight, dtype), options));
  };
  check({1, 8, 256, 256}, {8, 4, 9, 9}, ConvOptions().padding(4));
  check({1, 2, 200, 200}, {2, 2, 9, 9}, ConvOptions().padding(4), kFloat64);
  check({1, 4, 1, 200000}, {4, 1, 7, 3}, ConvOptions().padding({3, 0}));
  check({1, 4, 200000, 1}, {4, 1, 3, 7}, ConvOptions().padding({0, 3}));
  check({1, 20000, 1, 1}, {20000, 1, 5, 5}, {});
  check({1, 20000, 2, 2}, {20000, 1, 5, 5}, ConvOptions().groups(20000));
  check({1, 1000, 2, 2}, {1000, 1, 40, 40}, ConvOptions().stride(20));
  check({20000, 8, 1, 1}, {8, 2, 3, 3}, ConvOptions().padding(1));
  check({1, 256, 8, 8}, {256, 4, 3, 3}, ConvOptions().dilation(100).padding(100));
  check({1, 2, 8, 8}, {2, 2, 3, 3}, ConvOptions().dilation(1000000).padding(1000000));
  check({1, 2, 3, 3}, {2, 2, 3, 3}, ConvOptions().stride(1000000).padding(999999));
  check({1, 1, 2, 2}, {1, 1, 1, 1}, ConvOptions().stride(1000));
  check({1, 1, 2, 2}, {1, 1, 700, 700}, ConvOptions().stride(700).padding(690));
}

TEST(ScratchMemory, GridSample) {
  const Tensor image = ones({1, 1, 8, 8}), grid = ones({1, 700, 700, 2});
  for (const Interpolation mode : {kBilinear, kNearest, kBicubic}) {
    expect_small_scratch(grid_call(image, grid, F::GridSampleFuncOptions().mode(mode)));
  }
  expect_small_scratch(grid_call(ones({1, 1, 4, 4, 4}), ones({1, 70, 70, 70, 3}), {}));
  expect_small_scratch(
      grid_call(ones({1, 300000, 1, 1}), ones({1, 1, 1, 2}), F::GridSampleFuncOptions().mode(kBicubic)));
  expect_small_scratch(affine_call(ones({1, 2, 3}), F::AffineGridFuncOptions({1, 1, 1, 1000000})));
}

TEST(ScratchMemory, ManyShortLines) {
  const Tensor x = ones({1, 2, 1000, 500});
  const auto check = [&](const char* name, const std::function<Tensor()>& call) {
    std::size_t result = 0;
    const std::size_t peak = peak_bytes([&] { result = call().nbytes(); });
    EXPECT_LE(peak - result, x.nbytes() + result) << name;
  };
  check("std", [&] { return x.std(1); });
  check("mean", [&] { return x.mean(1); });
  check("amax", [&] { return x.amax(1); });
  check("argmax", [&] { return x.argmax(1); });
  check("softmax", [&] { return x.softmax(1); });
  check("normalize", [&] { return F::normalize(x); });
  check("layer_norm", [&] { return F::layer_norm(x.view({-1, 2}), F::LayerNormFuncOptions({2})); });
  check("group_norm", [&] { return F::group_norm(x.view({-1, 1, 2}), F::GroupNormFuncOptions(1)); });
}

TEST(ScratchMemory, Pooling) {
  expect_small_scratch(pool_call(ones({1, 1200, 1200}), 7));
  expect_small_scratch(pool_call(ones({1, 2, 1000000}), {1, 3}));
  expect_small_scratch(pool_call(ones({1, 1, 3}), {1, 1000000}));
  expect_small_scratch(pool_call(ones({1, 3, 1}), {1000000, 1}));
  const Shape shape{1, 1000, 1000};
  expect_small_scratch(unpool_call(ones(shape), ones(shape, kInt32), F::MaxUnpool2dFuncOptions(1)));
}

void expect_small_scratch(const char* name, const Tensors& inputs, const std::function<Tensors()>& call) {
  expect_small_scratch({name, inputs, [&](const Tensors& /*inputs*/) { return call(); }, {}});
}

TEST(ScratchMemory, Resampling) {
  const Tensor frame = ones({1, 3, 540, 960}, kUInt8);
  expect_small_scratch("uint8", {frame}, [&] {
    return Tensors{F::interpolate(frame, F::InterpolateFuncOptions().scale_factor(RealPair(2)))};
  });
  const auto shrink = F::InterpolateFuncOptions().size(Pair(1, 1)).mode(kBilinear).antialias(true);
  for (const Shape& shape : {Shape{1, 1, 1, 1000000}, {1, 1, 1000000, 1}, {1, 17, 1, 70000}, {1, 1, 1, 65000}}) {
    const Tensor line = ones(shape);
    expect_small_scratch("mean", {line}, [&] { return Tensors{F::adaptive_avg_pool2d(line, {1})}; });
    expect_small_scratch("antialias", {line}, [&] { return Tensors{F::interpolate(line, shrink)}; });
  }
}

TEST(ScratchMemory, LongSums) {
  const Tensor image = ones({1, 1, 600, 600}), kernel = ones({1, 1, 590, 590});
  expect_small_scratch("conv2d", {image, kernel}, [&] { return Tensors{F::conv2d(image, kernel)}; });
  const Tensor left = ones({3, 500000}), right = ones({500000, 3});
  expect_small_scratch("matmul", {left, right}, [&] { return Tensors{matmul(left, right)}; });
  const Tensor input = ones({1, 3, 700, 700}), grid = ones({1, 16, 16, 2}), grad = ones({1, 3, 16, 16});
  expect_small_scratch("grid_sample_backward", {input, grid, grad}, [&] {
    const auto gradients = F::grid_sample_backward(grad, input, grid);
    return Tensors{gradients.input, gradients.grid};
  });
}

TEST(ScratchMemory, ABroadcastLossIsNotExpanded) {
  expect_small_scratch(loss_call(ones({2000, 1}), ones({2000}), {}));
  expect_small_scratch(loss_call(ones({1}), ones({3000000}, kUInt8), {}));
}

TEST(ScratchMemory, Quantization) {
  const Tensor codes = ones({1000000, 2}, kUInt8);
  expect_small_scratch(concat_call(1, {codes, codes}, {0, -1}, {2, 1}));
  expect_small_scratch(quantize_call(ones({2000000}), 0, 1, kUInt8));
}

TEST(ScratchMemory, NoTensorOutlivesItsCall) {
  const MemoryUse before = memory_use();
  {
    const Tensor x = ones({1, 4, 9, 9});
    const nn::ConvTranspose2d layer(4, 4, 3);
    F::poisson_nll_loss(F::adaptive_max_pool2d(layer(x), {{9, 9}}), x.to(kInt64));
    EXPECT_REFUSED(F::max_unpool2d(x, ones(x.sizes(), kInt64), F::MaxUnpool2dFuncOptions().output_size({1, 1})),
                   "max_unpool2d", "1");
  }
  EXPECT_EQ(memory_use().tensors, before.tensors);
  EXPECT_EQ(memory_use().bytes, before.bytes);
}

}  // namespace
}  // namespace kernlet::test
