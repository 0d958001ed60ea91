// Fractions, so that another order of summation would change the bits, in tensors large enough for seven threads.
#include "support/threads.h"

namespace kernlet::test {
namespace {

TEST(ThreadsGiveTheSameBits, Layers) {
  Random random(8);
  const Tensor x = random.reals({2, 6, 150, 211}, -3, 3), weight = random.reals({5, 6, 3, 3}, -1, 1);
  const Tensor channels = random.reals({6}, 0.1, 1);
  EXPECT_TRUE(same_for_any_thread_count([&] {
    return Tensors{
        prelu(x, channels),
        tanh(x),
        F::batch_norm(x, channels, channels),
        F::conv2d(x, weight),
        matmul(weight.view({45, 6}), x.view({6, 63300})),
        F::max_pool2d(x, F::MaxPool2dFuncOptions(3).stride(2).padding(1)),
        F::adaptive_avg_pool2d(x, {7}),
        F::interpolate(x, F::InterpolateFuncOptions().size({99, 301}).mode(kBicubic).antialias(true)),
        permute(x, {0, 2, 3, 1}),
        argmax(x, 1),
    };
  }));
}

TEST(ThreadsGiveTheSameBits, Elementwise) {
  Random random(1);
  const Tensor x = random.reals({3, 401, 1009}, -3, 3), row = random.reals({1009}, 0.1, 2);
  const Tensor column = random.reals({401, 1}, -1, 1), counts = x.to(kInt32);
  EXPECT_TRUE(same_for_any_thread_count([&] {
    return Tensors{add(x, row, 0.3), pow(row, column), gelu(x),       where(x > column, x, row),
                   counts * 3,       counts / row,     x.to(kFloat64)};
  }));
}

TEST(ThreadsGiveTheSameBits, Reductions) {
  const Tensor all = Random(2).reals({1260000}, -3, 3);
  for (const Shape& shape : {Shape{1, 1260000, 1}, {1, 252000, 5}, {1260, 1000, 1}, {3, 420, 1000}}) {
    const Tensor x = all.view(shape);
    EXPECT_TRUE(same_for_any_thread_count([&] {
      const auto [values, indices] = x.topk(3, 1);
      return Tensors{x.sum(1), x.mean({0, 2}), x.std(1), x.amin(1), x.argmin(1), x.softmax(1), values, indices};
    })) << shape;
  }
}

TEST(ThreadsGiveTheSameBits, Norms) {
  Random random(3);
  const Tensor x = random.reals({2, 12, 199, 211}, -1, 3), channels = random.reals({12}, -1, 1);
  EXPECT_TRUE(same_for_any_thread_count([&] {
    return Tensors{F::instance_norm(x), F::group_norm(x, F::GroupNormFuncOptions(2).weight(channels)),
                   F::group_norm(x.view({1, 1, -1}), 1), F::layer_norm(x, {211}), F::normalize(x)};
  }));
}

TEST(ThreadsGiveTheSameBits, StridedCopies) {
  Random random(4);
  const Tensor floats = random.reals({2, 12, 202, 210}, 0, 255),
               index = random.multiples(floats.sizes(), 0, 11, 1, kInt64);
  for (const Tensor& x : {floats, floats.to(kUInt8)}) {
    EXPECT_TRUE(same_for_any_thread_count([&] {
      return Tensors{x.transpose(2, 3),
                     x.flip({1, 3}),
                     x.slice(3, 1, {}, 2),
                     cat({x, x}, 2),
                     pixel_shuffle(x, 2),
                     pixel_unshuffle(x, 2),
                     F::pad(x, F::PadFuncOptions({3, 2, 1, 4}).mode(kReflect)),
                     x.gather(1, index),
                     x.index_select(3, index[0][0][0])};
    }));
  }
}

TEST(ThreadsGiveTheSameBits, MatrixProducts) {
  Random random(5);
  const std::pair<Shape, Shape> shapes[] = {{{301, 523}, {523, 211}},      {{7, 900}, {900, 1003}},
                                            {{2, 1100}, {1100, 1003}},     {{1003, 1100}, {1100, 1}},
                                            {{23, 37, 64}, {23, 64, 101}}, {{19, 20011}, {20011, 33}}};
  for (const auto& sizes : shapes) {
    const Tensor left = random.reals(sizes.first, -1, 1), right = random.reals(sizes.second, -1, 1);
    const Tensor weight = (right.dim() == 2 ? right : right[0]).t();
    EXPECT_TRUE(same_for_any_thread_count([&] { return Tensors{matmul(left, right), linear(left, weight)}; }))
        << sizes.first;
  }
}

}  // namespace
}  // namespace kernlet::test
