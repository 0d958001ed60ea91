#pragma once

#include <gtest/gtest.h>
#include <kernlet/kernlet.h>

#include <functional>
#include <limits>
#include <string>
#include <string_view>

#include "simd/dispatch.h"

namespace kernlet::test {

namespace F = nn::functional;
using std::int64_t;
using ::testing::AssertionResult;

inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
inline constexpr float kInf = std::numeric_limits<float>::infinity();

/// "float32[2, 3]".
std::string describe(const Tensor& tensor);
std::string describe(const Shape& shape);

/// The same type, shape and bits.
AssertionResult identical(const Tensor& got, const Tensor& want);

/// The same type and shape, NaN and infinities in the same places, and every other element within `tolerance` times
/// the largest finite magnitude in `want` (or times 1, if that is more). A tolerance of 0 also tells -0 from 0.
/// Integers must be equal.
AssertionResult close(const Tensor& got, const Tensor& want, double tolerance);

/// The smallest tolerance that `close` would accept for the finite elements.
double largest_error(const Tensor& got, const Tensor& want);

/// As `close`, with an absolute bound for each element.
AssertionResult within(const Tensor& got, const Tensor& want, const Tensor& bounds);

/// `call` throws an `Error` whose message starts with `function` and holds each of `words`.
AssertionResult refuses(const std::function<void()>& call, std::string_view function,
                        std::initializer_list<std::string_view> words = {});

/// Runs `check` with each instruction set that this CPU has, until one fails.
AssertionResult on_every_instruction_set(const std::function<AssertionResult()>& check);

/// The same, and again with each variant forced.
AssertionResult on_every_kernel(const std::function<AssertionResult()>& check);

/// Forces a variant until the end of the scope.
struct ForcedVariant {
  explicit ForcedVariant(Variant variant) { force_variant(variant); }
  ~ForcedVariant() { force_variant(Variant::kCount); }
  ForcedVariant(const ForcedVariant&) = delete;
  ForcedVariant& operator=(const ForcedVariant&) = delete;
};

}  // namespace kernlet::test

/// EXPECT_REFUSED(F::grid_sample(x, y), "grid_sample", "word", "another word");
#define EXPECT_REFUSED(expression, function, ...) \
  EXPECT_TRUE(::kernlet::test::refuses([&] { static_cast<void>(expression); }, function, {__VA_ARGS__}))
