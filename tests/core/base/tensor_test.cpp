#include "support/compare.h"
#include "support/random.h"

namespace kernlet::test {
namespace {

TEST(Tensor, TellsItsShapeAndType) {
  const Tensor x = empty({2, 3, 5}, kFloat64);
  EXPECT_TRUE(x.defined());
  EXPECT_EQ(x.dtype(), kDouble);
  EXPECT_EQ(x.sizes(), (Shape{2, 3, 5}));
  EXPECT_EQ(x.dim(), 3);
  EXPECT_EQ(x.numel(), 30);
  EXPECT_EQ(x.nbytes(), 240U);
  EXPECT_EQ(x.size(0), 2);
  EXPECT_EQ(x.size(-1), 5);
  EXPECT_REFUSED(x.size(3), "", "3");
  EXPECT_REFUSED(x.size(-4), "", "-4");
}

TEST(Tensor, TypesHaveNamesAndSizes) {
  const std::tuple<DType, std::string_view, std::size_t> types[] = {
      {kFloat, "float32", 4}, {kDouble, "float64", 8}, {kLong, "int64", 8}, {kInt, "int32", 4}, {kByte, "uint8", 1}};
  for (const auto& [dtype, name, size] : types) {
    EXPECT_EQ(name_of(dtype), name);
    EXPECT_EQ(element_size(dtype), size);
  }
}

TEST(Tensor, ScalarsEmptyTensorsAndUndefinedOnesDiffer) {
  EXPECT_EQ(empty({}).numel(), 1);
  EXPECT_EQ(describe(tensor({2.5}, {})), "float64[]");
  EXPECT_TRUE(empty({3, 0}).defined());
  EXPECT_TRUE(empty({3, 0}).data<float>().empty());
  EXPECT_TRUE(tensor(std::vector<float>{}, {0, 2}).defined());
  EXPECT_FALSE(Tensor().defined());
  EXPECT_FALSE(Tensor().clone().defined());
  EXPECT_REFUSED(Tensor().item<float>(), "", "");
  EXPECT_REFUSED(empty({2, -1}), "", "-1");
}

TEST(Tensor, OwnedMemoryIsAlignedForVectors) {
  for (const int64_t count : {1, 3, 1000}) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(empty({count}, kUInt8).data_ptr()) % 32, 0U);
  }
}

TEST(Tensor, CopiesAndViewsShareElementsAndClonesDoNot) {
  const Tensor original = tensor({1.F, 2.F, 3.F, 4.F});
  const Tensor view = original.view({2, 2}), same = original.to(kFloat32), clone = original.clone();
  original.data<float>()[3] = 9;
  EXPECT_TRUE(identical(view, tensor({1.F, 2.F, 3.F, 9.F}, {2, 2})));
  EXPECT_EQ(same.data_ptr(), original.data_ptr());
  EXPECT_TRUE(identical(clone, tensor({1.F, 2.F, 3.F, 4.F})));
}

TEST(Tensor, FromBlobBorrowsAndTensorCopies) {
  std::vector<std::int32_t> values{1, 2, 3, 4, 5, 6};
  const Tensor borrowed = from_blob(values.data(), {2, 3}), copied = tensor(values, {2, 3});
  values[0] = 7;
  EXPECT_EQ(borrowed.dtype(), kInt32);
  EXPECT_EQ(borrowed.data_ptr(), values.data());
  EXPECT_EQ(copied.data<std::int32_t>()[0], 1);
  EXPECT_REFUSED(tensor(values, {2, 2}), "", "[2, 2]");
  EXPECT_REFUSED(from_blob(nullptr, {2}), "from_blob", "null");
}

TEST(Tensor, ElementsAreReadOnlyAsTheirOwnType) {
  EXPECT_REFUSED(ones({2}).data<double>(), "", "float32", "float64");
  EXPECT_REFUSED(ones({2}, kInt64).data_ptr<std::int32_t>(), "", "int64", "int32");
}

TEST(Tensor, ItemConvertsTheOnlyElement) {
  EXPECT_EQ(tensor({2.5F}, {1, 1}).item<double>(), 2.5);
  EXPECT_EQ(tensor({2.5F}, {}).item<int64_t>(), 2);
  EXPECT_REFUSED(ones({2}).item<float>(), "item", "[2]");
  EXPECT_REFUSED(ones({0}).item<float>(), "item", "[0]");
}

TEST(Tensor, ConvertsBetweenAllTypes) {
  const Tensor values = tensor<std::uint8_t>({0, 1, 127, 255});
  for (const DType from : {kFloat32, kFloat64, kInt64, kInt32, kUInt8}) {
    EXPECT_TRUE(identical(values.to(from).to(kFloat32), tensor({0.F, 1.F, 127.F, 255.F})));
    EXPECT_TRUE(identical(values.to(from).to(kFloat64), tensor({0., 1., 127., 255.})));
    EXPECT_TRUE(identical(values.to(from).to(kInt64), tensor<int64_t>({0, 1, 127, 255})));
    EXPECT_TRUE(identical(values.to(from).to(kInt32), tensor({0, 1, 127, 255})));
    EXPECT_TRUE(identical(values.to(from).to(kUInt8), values));
  }
}

TEST(Tensor, ConversionTruncatesAndWraps) {
  EXPECT_TRUE(identical(tensor({1.9F, -1.9F, kNaN}).to(kInt32), tensor({1, -1, 0})));
  EXPECT_TRUE(identical(tensor({257, -1}).to(kUInt8), tensor<std::uint8_t>({1, 255})));
  EXPECT_TRUE(identical(tensor<int64_t>({(1LL << 32) + 5}).to(kInt32), tensor({5})));
  EXPECT_TRUE(identical(tensor({1e300, -1e300}).to(kFloat32), tensor({kInf, -kInf})));
  const Tensor wild = tensor({kInf, -kInf, 1e30F, -1e30F});
  for (const DType dtype : {kInt64, kInt32, kUInt8}) EXPECT_EQ(wild.to(dtype).numel(), 4) << "defined behaviour";
}

TEST(Tensor, MemoryUseCountsOwnedElementsOnce) {
  const MemoryUse before = memory_use();
  {
    float outside = 0;
    const Tensor owner = empty({10, 10}), view = owner.view({100}), borrowed = from_blob(&outside, {1});
    EXPECT_EQ(memory_use().tensors, before.tensors + 1);
    EXPECT_EQ(memory_use().bytes, before.bytes + 400);
  }
  EXPECT_EQ(memory_use().tensors, before.tensors);
  EXPECT_EQ(memory_use().bytes, before.bytes);
}

}  // namespace
}  // namespace kernlet::test
