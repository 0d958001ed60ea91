#pragma once

#include <kernlet/error.h>
#include <kernlet/tensor.h>

#include "runtime/text.h"

namespace kernlet::runtime {

/// The largest stride, padding, dilation or other geometric option. Below it, size formulas fit in 64 bits.
inline constexpr std::int64_t kMaxOption = (1LL << 31) - 1;

/// Checks and allocates in the name of the public function that was called.
class Call {
 public:
  explicit constexpr Call(const char* function) : function_(function) {}

  template <class... Parts>
  [[noreturn, gnu::always_inline]] void refuse(const Parts&... parts) const {
    raise_with<Passed<Parts>...>(parts...);
  }

  template <class... Parts>
  [[gnu::always_inline]] void require(bool condition, const Parts&... parts) const {
    if (!condition) [[unlikely]] {
      refuse(parts...);
    }
  }

  void require_defined(const Tensor& tensor, const char* name) const;
  /// float32 or float64.
  void require_floating(const Tensor& tensor, const char* name) const;
  void require_same_dtype(const Tensor& tensor, const char* name, const Tensor& model, const char* model_name) const;
  /// [N, C, H, W] or [C, H, W], floating, and not empty except for its first dimension.
  void require_images(const Tensor& tensor, const char* name) const;
  /// Both sides from `least` to kMaxOption.
  void require_at_least(const Pair& option, const char* name, std::int64_t least) const;

  /// The number of elements of `shape`, once it is known to be within the limits.
  std::int64_t checked_numel(const Shape& shape, DType dtype) const;
  Tensor empty(Shape shape, DType dtype) const;
  Tensor zeros(Shape shape, DType dtype) const;

 private:
  template <class Part>
  using Passed = std::conditional_t<std::is_class_v<Part>, const Part&, std::decay_t<const Part>>;

  /// Checks with parts of the same types share the code that lists them, which shortens the download.
  template <class... Parts>
  [[noreturn, gnu::noinline]] void raise_with(Parts... parts) const {
    raise({parts...});
  }
  [[noreturn]] void raise(std::initializer_list<TextPart> parts) const;

  const char* function_;
};

/// Calls `body(T{})` with the element type of a floating dtype.
template <class Body>
decltype(auto) with_floating_type(DType dtype, Body&& body) {
  return dtype == kFloat32 ? body(float{}) : body(double{});
}

/// Calls `body(T{})` with the element type of any dtype.
template <class Body>
decltype(auto) with_element_type(DType dtype, Body&& body) {
  if (dtype == kInt64) return body(std::int64_t{});
  if (dtype == kInt32) return body(std::int32_t{});
  if (dtype == kUInt8) return body(std::uint8_t{});
  return with_floating_type(dtype, body);
}

}  // namespace kernlet::runtime
