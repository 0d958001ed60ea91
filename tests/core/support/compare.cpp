#include "support/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/storage.h"

namespace kernlet::test {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionSuccess;

bool same_layout(const Tensor& got, const Tensor& want) {
  return got.defined() && got.dtype() == want.dtype() && got.sizes() == want.sizes();
}

bool same_bits(const Tensor& got, const Tensor& want) {
  return same_layout(got, want) &&
         (want.numel() == 0 || std::memcmp(bytes_of(got), bytes_of(want), want.nbytes()) == 0);
}

Shape position_of(int64_t index, Shape shape) {
  for (auto side = shape.rbegin(); side != shape.rend(); ++side) {
    const int64_t size = std::exchange(*side, index % *side);
    index /= size;
  }
  return shape;
}

/// `accepts` takes an element, the expected one and their index.
AssertionResult compare(const Tensor& got, const Tensor& want, const auto& accepts) {
  if (same_bits(got, want)) return AssertionSuccess();
  if (!same_layout(got, want)) return AssertionFailure() << "got " << describe(got) << ", expected " << describe(want);
  // Doubles do not hold every int64.
  const auto same_integer = [&](int64_t i) {
    return want.dtype() != kInt64 || got.const_data_ptr<int64_t>()[i] == want.const_data_ptr<int64_t>()[i];
  };
  const Tensor wide_got = got.to(kFloat64), wide_want = want.to(kFloat64);
  const std::span<double> a = wide_got.data<double>(), b = wide_want.data<double>();
  int64_t first = 0, faults = 0;
  for (int64_t i = 0; i < want.numel(); ++i) {
    if (!(accepts(a[i], b[i], i) && same_integer(i)) && faults++ == 0) first = i;
  }
  if (faults == 0) return AssertionSuccess();
  return AssertionFailure() << "element " << describe(position_of(first, want.sizes())) << " of " << describe(want)
                            << " is " << a[first] << ", expected " << b[first] << " (" << faults << " differ)";
}

bool near(double got, double want, double bound) {
  if (std::isnan(want)) return std::isnan(got);
  if (std::isinf(want) || bound == 0) return got == want && std::signbit(got) == std::signbit(want);
  return std::abs(got - want) <= bound;
}

double scale_of(const Tensor& tensor) {
  const Tensor wide = tensor.to(kFloat64);
  double scale = 1;
  for (const double value : wide.data<double>()) {
    if (std::isfinite(value)) scale = std::max(scale, std::abs(value));
  }
  return scale;
}

}  // namespace

std::string describe(const Shape& shape) {
  std::string text = "[";
  for (const int64_t side : shape) text.append(text.size() > 1 ? ", " : "").append(std::to_string(side));
  return text + "]";
}

std::string describe(const Tensor& tensor) {
  return tensor.defined() ? std::string(name_of(tensor.dtype())) + describe(tensor.sizes()) : "undefined";
}

AssertionResult identical(const Tensor& got, const Tensor& want) {
  if (same_bits(got, want)) return AssertionSuccess();
  return AssertionFailure() << "bits differ: " << close(got, want, 0).message();
}

AssertionResult close(const Tensor& got, const Tensor& want, double tolerance) {
  if (same_bits(got, want)) return AssertionSuccess();
  const double bound = want.dtype() == kFloat32 || want.dtype() == kFloat64 ? tolerance * scale_of(want) : 0;
  return compare(got, want, [&](double a, double b, int64_t) { return near(a, b, bound); });
}

double largest_error(const Tensor& got, const Tensor& want) {
  double largest = 0;
  std::ignore = compare(got, want, [&](double a, double b, int64_t) {
    if (std::isfinite(b)) largest = std::max(largest, std::abs(a - b));
    return true;
  });
  return largest == 0 ? 0 : largest / scale_of(want);
}

AssertionResult within(const Tensor& got, const Tensor& want, const Tensor& bounds) {
  const double* bound = bounds.data_ptr<double>();
  return compare(got, want, [&](double a, double b, int64_t i) { return near(a, b, bound[i]); });
}

AssertionResult refuses(const std::function<void()>& call, std::string_view function,
                        std::initializer_list<std::string_view> words) {
  try {
    call();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    if (!message.starts_with(function)) return AssertionFailure() << "'" << message << "' does not name " << function;
    for (const std::string_view word : words) {
      if (message.find(word) == std::string_view::npos) {
        return AssertionFailure() << "'" << message << "' does not say '" << word << "'";
      }
    }
    return AssertionSuccess();
  }
  return AssertionFailure() << function << " returned, expected a refusal";
}

AssertionResult on_every_instruction_set(const std::function<AssertionResult()>& check) {
  const std::vector<std::string_view> names = supported_instruction_sets();
  for (const std::string_view name : names) {
    use_instruction_set(name);
    if (AssertionResult result = check(); !result) {
      use_instruction_set(names.back());
      return result << " with " << name;
    }
  }
  return AssertionSuccess();
}

AssertionResult on_every_kernel(const std::function<AssertionResult()>& check) {
  AssertionResult result = on_every_instruction_set(check);
  for (int index = 0; result && index < static_cast<int>(Variant::kCount); ++index) {
    const ForcedVariant forced(static_cast<Variant>(index));
    result = check();
    if (result && forced_variant_was_taken()) result = on_every_instruction_set(check);
    if (!result) result << " and the variant " << name_of(static_cast<Variant>(index));
  }
  return result;
}

}  // namespace kernlet::test
