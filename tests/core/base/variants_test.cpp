#include <map>

#include "support/calls.h"

namespace kernlet::test {
namespace {

// Otherwise, to force each variant in turn would test one of them many times.
TEST(Variants, EachIsTakenWhenForced) {
  const auto pool = [](const Shape& shape, Pair kernel) { return [=] { F::max_pool2d(ones(shape), kernel); }; };
  const auto convolve = [] { F::conv2d(ones({1, 2, 9, 70}), ones({2, 2, 3, 3})); };
  // Where an operator has the choice, these are calls for which it would choose another.
  const std::map<Variant, std::function<void()>> calls{
      {Variant::kFallback, convolve},
      {Variant::kConvGemm, convolve},
      {Variant::kConvDirect, convolve},
      {Variant::kConvWinograd, convolve},
      {Variant::kConvLinear, [] { F::conv2d(ones({8, 2, 1, 1}), ones({2, 2, 1, 1})); }},
      {Variant::kConvPointwise, [] { F::conv2d(ones({1, 2, 4, 4}), ones({2, 2, 1, 1})); }},
      {Variant::kConvDepthwise, [] { F::conv2d(ones({1, 1, 3, 3}), ones({1, 1, 3, 3})); }},
      {Variant::kConvDepthwiseStrided,
       [] { F::conv2d(ones({1, 1, 3, 3}), ones({1, 1, 3, 3}), F::Conv2dFuncOptions().stride(2)); }},
      {Variant::kMatmulGemm, [] { matmul(ones({1, 40}), ones({40, 40})); }},
      {Variant::kMatmulThin, [] { matmul(ones({40, 40}), ones({40, 40})); }},
      {Variant::kPool2x2, pool({1, 4, 64}, 2)},
      {Variant::kPool4x4, pool({1, 4, 64}, 2)},
      {Variant::kPoolNarrow, pool({1, 4, 64}, 2)},
      {Variant::kPoolWide, pool({16, 4, 32}, {2, 16})},
      {Variant::kPoolSmallPlanes, pool({16, 8, 16}, 4)},
  };
  for (int index = 0; index < static_cast<int>(Variant::kCount); ++index) {
    const auto variant = static_cast<Variant>(index);
    ASSERT_TRUE(calls.contains(variant)) << "there is no call for " << name_of(variant);
    EXPECT_TRUE(on_every_instruction_set([&] {
      const ForcedVariant forced(variant);
      calls.at(variant)();
      return AssertionResult(forced_variant_was_taken());
    })) << name_of(variant);
  }
}

#ifdef __EMSCRIPTEN__
TEST(Variants, TheProgramHasTheKernelsThatItIsNamedAfter) {
  const bool is_relaxed = ::testing::internal::GetArgvs()[0].ends_with("_relaxed.cjs");
  EXPECT_EQ(supported_instruction_sets().back(), is_relaxed ? "relaxed" : "simd128");
}
#endif

TEST(Variants, OneThatCannotDoTheJobIsNotTaken) {
  const ForcedVariant forced(Variant::kPool2x2);
  EXPECT_TRUE(identical(max_pool2d(ones({1, 9, 66}), 3), ones({1, 3, 22})));
  EXPECT_FALSE(forced_variant_was_taken());
}

}  // namespace
}  // namespace kernlet::test
