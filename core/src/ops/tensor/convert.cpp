#include "ops/tensor/convert.h"

#include <cmath>
#include <cstring>

#include "base/arithmetic.h"
#include "base/checks.h"
#include "ops/tensor/kernels/kernels.h"
#include "simd/dispatch.h"

namespace kernlet {
namespace {

template <class To, class From>
To converted(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    // The cast is undefined outside int64's range; this is what x86 gives there.
    constexpr From kLimit = 0x1p63;
    if (std::isnan(value)) return 0;
    return static_cast<To>(value >= -kLimit && value < kLimit ? static_cast<std::int64_t>(value) : INT64_MIN);
  } else {
    return static_cast<To>(value);
  }
}

bool convert_with_kernel(const void* source, DType from, void* target, DType to, std::int64_t count) {
  const auto is_bytes = [](DType dtype) { return dtype == kUInt8 || dtype == kBool; };
  const auto& table = dispatch<kernels::ConvertKernels>();
  if (is_bytes(from) && to == kFloat32) {
    table.bytes_to_floats(static_cast<const std::uint8_t*>(source), static_cast<float*>(target), offset(count));
    return true;
  }
  if (from == kUInt8 && to == kBool) {
    table.bytes_to_bools(static_cast<const std::uint8_t*>(source), static_cast<std::uint8_t*>(target), offset(count));
    return true;
  }
  if (from != kFloat32 || !is_bytes(to)) return false;
  (to == kBool ? table.floats_to_bools : table.floats_to_bytes)(static_cast<const float*>(source),
                                                                static_cast<std::uint8_t*>(target), offset(count));
  return true;
}

}  // namespace

void convert(const void* source, DType from, void* target, DType to, std::int64_t count) {
  if (from == to) {
    std::memcpy(target, source, static_cast<std::size_t>(count) * element_size(to));
    return;
  }
  if (uses_kernels() && convert_with_kernel(source, from, target, to, count)) return;
  with_element_type(from, [&]<class From>(From) {
    const auto* const values = static_cast<const From*>(source);
    if (to == kBool) {
      std::transform(values, values + count, static_cast<std::uint8_t*>(target), [](From value) { return value != 0; });
      return;
    }
    with_element_type(to, [&]<class To>(To) {
      std::transform(values, values + count, static_cast<To*>(target), converted<To, From>);
    });
  });
}

void store_scalar(const Scalar& number, void* target, DType dtype) {
  const double real = number.real();
  const std::int64_t integer = number.integer();
  // As a real, 0 keeps its sign.
  if (number.is_integer() && integer != 0) {
    convert(&integer, kInt64, target, dtype, 1);
  } else {
    convert(&real, kFloat64, target, dtype, 1);
  }
}

void require_fits(const Scalar& number, const char* name, DType dtype) {
  const double real = number.real();
  require(is_floating_point(dtype) || real == std::trunc(real), "expected ", name, " to be an integer for dtype ",
          dtype, ", got ", real, "; use float32, as to('float32') gives");
  double element = 0;
  double kept = 0;
  store_scalar(number, &element, dtype);
  convert(&element, dtype, &kept, kFloat64, 1);
  require(is_floating_point(dtype) ? std::isinf(kept) == std::isinf(real) : kept == real || dtype == kBool, "expected ",
          name, " to fit ", dtype, ", got ", real);
}

DType promoted(DType a, DType b) {
  for (const DType dtype : {kFloat64, kFloat32, kInt64, kInt32, kUInt8}) {
    if (a == dtype || b == dtype) return dtype;
  }
  return kBool;
}

}  // namespace kernlet
