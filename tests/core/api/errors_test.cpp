// The goldens record which calls are refused. These tests are about what the messages say.
#include "support/compare.h"
#include "support/random.h"

namespace kernlet::test {
namespace {

TEST(Errors, NameTheFunctionAndThenTheReason) {
  const Error error("grid_sample", "expected a grid");
  EXPECT_STREQ(static_cast<const std::runtime_error&>(error).what(), "grid_sample: expected a grid");
  EXPECT_STREQ(error.reason(), "expected a grid");
}

TEST(Errors, ConvTranspose2d) {
  using Options = F::ConvTranspose2dFuncOptions;
  const Tensor x = ones({1, 6, 4, 4}), w = ones({6, 2, 3, 3});
  const char* name = "conv_transpose2d: ";
  EXPECT_REFUSED(F::conv_transpose2d(ones({4, 4}), w), name, "input", "[4, 4]");
  EXPECT_REFUSED(F::conv_transpose2d(x, ones({6, 2, 3})), name, "weight", "[6, 2, 3]");
  EXPECT_REFUSED(F::conv_transpose2d(ones({1, 5, 4, 4}), w), name, "channels", "5", "6");
  EXPECT_REFUSED(F::conv_transpose2d(x, w.to(kFloat64)), name, "float32", "float64");
  EXPECT_REFUSED(F::conv_transpose2d(x, w, Options().bias(ones({7}))), name, "bias", "2", "[7]");
  EXPECT_REFUSED(F::conv_transpose2d(x, w, Options().groups(4)), name, "groups", "4", "6");
  EXPECT_REFUSED(F::conv_transpose2d(x, w, Options().stride({1, -7})), name, "stride", "-7");
  EXPECT_REFUSED(F::conv_transpose2d(x, w, Options().dilation(0)), name, "dilation", "0");
  EXPECT_REFUSED(F::conv_transpose2d(x, w, Options().padding(-7)), name, "padding", "-7");
  EXPECT_REFUSED(F::conv_transpose2d(x, w, Options().stride(5).output_padding(7)), name, "stride", "5", "7");
  EXPECT_REFUSED(F::conv_transpose2d(x, w, Options().padding(3)), name, "padding", "3");
}

TEST(Errors, GridSample) {
  const Tensor x = ones({1, 2, 4, 4}), grid = ones({1, 5, 5, 2});
  const char* name = "grid_sample: ";
  EXPECT_REFUSED(F::grid_sample(ones({2, 4, 4}), grid), name, "input", "[2, 4, 4]");
  EXPECT_REFUSED(F::grid_sample(x, ones({1, 2, 5, 5})), name, "grid", "[1, 2, 5, 5]");
  EXPECT_REFUSED(F::grid_sample(x, ones({3, 5, 5, 2})), name, "grid", "1", "3");
  EXPECT_REFUSED(F::grid_sample(x, grid.to(kFloat64)), name, "float32", "float64");
  const auto bicubic = F::GridSampleFuncOptions().mode(kBicubic);
  EXPECT_REFUSED(F::grid_sample(ones({1, 1, 2, 2, 2}), ones({1, 1, 1, 1, 3}), bicubic), name, "bicubic");
  EXPECT_REFUSED(F::affine_grid(ones({1, 3, 3}), {1, 1, 4, 4}), "affine_grid: ", "theta", "[1, 3, 3]");
  EXPECT_REFUSED(F::affine_grid(ones({1, 2, 3}), {4, 4}), "affine_grid: ", "size", "[4, 4]");
}

TEST(Errors, Pooling) {
  const Tensor x = ones({1, 2, 3, 3}), indices = ones(x.sizes(), kInt64);
  EXPECT_REFUSED(F::adaptive_max_pool2d(ones({3, 3}), {1}), "adaptive_max_pool2d: ", "[3, 3]");
  EXPECT_REFUSED(F::adaptive_max_pool2d(x, {-7}), "adaptive_max_pool2d: ", "-7");
  EXPECT_REFUSED(F::adaptive_max_pool2d_with_indices(x, {-7}), "adaptive_max_pool2d_with_indices: ", "-7");
  const char* name = "max_unpool2d: ";
  EXPECT_REFUSED(F::max_unpool2d(x, indices, {}), name, "kernel", "output");
  EXPECT_REFUSED(F::max_unpool2d(x, x, {2}), name, "indices", "float32");
  EXPECT_REFUSED(F::max_unpool2d(x, ones({1, 2, 3, 4}, kInt64), {2}), name, "[1, 2, 3, 3]", "[1, 2, 3, 4]");
  EXPECT_REFUSED(F::max_unpool2d(x, indices, F::MaxUnpool2dFuncOptions(2).output_size({6, 9})), name, "9");
  indices.data<int64_t>()[4] = 77;
  EXPECT_REFUSED(F::max_unpool2d(x, indices, {2}), name, "77");
}

TEST(Errors, PoissonNllLoss) {
  EXPECT_REFUSED(F::poisson_nll_loss(ones({2, 3}), ones({2})), "poisson_nll_loss: ", "broadcast", "[2, 3]", "[2]");
  EXPECT_REFUSED(F::poisson_nll_loss(ones({2}), ones({2}, kFloat64)), "poisson_nll_loss: ", "float32", "float64");
}

TEST(Errors, Quantization) {
  const Tensor codes = ones({2, 3}, kUInt8);
  const char* name = "quantized_concat: ";
  EXPECT_REFUSED(quantized_concat(0, {}, {}, {}), name, "");
  EXPECT_REFUSED(quantized_concat(7, {codes, codes}, {0, 0}, {1, 1}), name, "7");
  EXPECT_REFUSED(quantized_concat(0, {codes, codes}, {0}, {1, 1}), name, "1", "2");
  EXPECT_REFUSED(quantized_concat(0, {codes, codes}, {0, 7}, {1, 5}), name, "7", "5");
  EXPECT_REFUSED(quantized_concat(0, {codes, ones({2, 4}, kUInt8)}, {0, 0}, {1, 1}), name, "[2, 3]", "[2, 4]");
  EXPECT_REFUSED(quantized_concat(0, {codes, codes.to(kInt32)}, {0, 0}, {1, 1}), name, "uint8", "int32");
  EXPECT_REFUSED(quantized_concat(0, {ones({2})}, {0}, {1}), name, "uint8", "float32");
  EXPECT_REFUSED(quantize(ones({2}), 7, 5), "quantize: ", "7", "5");
  EXPECT_REFUSED(dequantize(ones({2}), 0, 1), "dequantize: ", "uint8", "float32");
  EXPECT_REFUSED(QuantizeOptions().dtype(kInt64), "", "uint8", "int32", "int64");
}

TEST(Errors, AnIntegerTensorIsToldHowToConvert) {
  const Tensor bytes = ones({1, 1, 2, 2}, kUInt8);
  const char* fix = "to('float32')";
  EXPECT_REFUSED(F::conv_transpose2d(bytes, bytes), "conv_transpose2d: ", "uint8", fix);
  EXPECT_REFUSED(F::grid_sample(bytes, ones({1, 1, 1, 2})), "grid_sample: ", "uint8", fix);
  EXPECT_REFUSED(F::affine_grid(ones({1, 2, 3}, kInt64), {1, 1, 2, 2}), "affine_grid: ", "int64", fix);
  EXPECT_REFUSED(F::adaptive_max_pool2d(bytes, {1}), "adaptive_max_pool2d: ", "uint8", fix);
  EXPECT_REFUSED(F::max_unpool2d(bytes, bytes.to(kInt64), {2}), "max_unpool2d: ", "uint8", fix);
  EXPECT_REFUSED(F::poisson_nll_loss(bytes, bytes), "poisson_nll_loss: ", "uint8", fix);
  EXPECT_REFUSED(quantize(bytes, 0, 1), "quantize: ", "uint8", fix);
}

TEST(Errors, AnUndefinedTensorIsNamed) {
  const Tensor x = ones({1, 1, 2, 2}), none;
  EXPECT_REFUSED(F::conv_transpose2d(none, x), "conv_transpose2d: ", "input");
  EXPECT_REFUSED(F::conv_transpose2d(x, none), "conv_transpose2d: ", "weight");
  EXPECT_REFUSED(F::grid_sample(x, none), "grid_sample: ", "grid");
  EXPECT_REFUSED(F::affine_grid(none, {1, 1, 2, 2}), "affine_grid: ", "theta");
  EXPECT_REFUSED(F::adaptive_max_pool2d(none, {1}), "adaptive_max_pool2d: ", "input");
  EXPECT_REFUSED(F::max_unpool2d(x, none, {2}), "max_unpool2d: ", "indices");
  EXPECT_REFUSED(F::poisson_nll_loss(none, x), "poisson_nll_loss: ", "input");
  EXPECT_REFUSED(F::poisson_nll_loss(x, none), "poisson_nll_loss: ", "target");
  EXPECT_REFUSED(quantized_concat(0, {none}, {0}, {1}), "quantized_concat: ", "");
  EXPECT_REFUSED(quantize(none, 0, 1), "quantize: ", "input");
  EXPECT_REFUSED(dequantize(none, 0, 1), "dequantize: ", "input");
}

}  // namespace
}  // namespace kernlet::test
