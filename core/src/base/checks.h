#pragma once

#include <kernlet/error.h>

#include "base/callback.h"
#include "base/text.h"

// Refusals. They are thrown without a function's name, which the operator that was called adds on their way out.
namespace kernlet {

/// The largest stride, padding, dilation or other geometric option. Below it, size formulas fit in 64 bits.
inline constexpr std::int64_t kMaxOption = (1LL << 31) - 1;

[[noreturn]] void refuse_parts(std::initializer_list<TextPart> parts);

/// Refusals whose parts have the same types share this code, which keeps each check to a call.
template <class... Parts>
[[noreturn, gnu::noinline]] void refuse_with(Parts... parts) {
  refuse_parts({parts...});
}

template <class... Parts>
[[noreturn, gnu::always_inline]] inline void refuse(const Parts&... parts) {
  refuse_with<std::conditional_t<std::is_class_v<Parts>, const Parts&, std::decay_t<const Parts>>...>(parts...);
}

template <class... Parts>
[[gnu::always_inline]] inline void require(bool condition, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    refuse(parts...);
  }
}

/// Runs `body`, and gives its refusal the name `function`.
void run_as(std::string_view function, Callback<> body);

/// The same for a body that returns something.
template <class Body>
auto compute_as(std::string_view function, const Body& body) {
  decltype(body()) result;
  run_as(function, [&] { result = body(); });
  return result;
}

void require_defined(const Tensor& tensor, const char* name);
/// float32 or float64.
void require_floating(const Tensor& tensor, const char* name);
void require_same_dtype(const Tensor& tensor, const char* name, const Tensor& model, const char* model_name);
/// [N, C, H, W] or [C, H, W], floating, and not empty except for its first dimension.
void require_images(const Tensor& tensor, const char* name);
/// [channels], of the dtype of `input`.
void require_per_channel(const Tensor& values, const char* name, const Tensor& input, std::int64_t channels);
/// Both sides from `least` to kMaxOption.
void require_at_least(const Pair& option, const char* name, std::int64_t least);

/// The number of elements of `shape`, once it is known to be within the limits.
std::int64_t checked_numel(const Shape& shape, DType dtype);

/// `dim` counted from the start, once `shape` is known to have it.
std::size_t checked_dim(const Shape& shape, std::int64_t dim);

/// A bit for each of `dims`, which must differ. As in PyTorch, a 0-d tensor counts as having one dimension.
unsigned checked_dims(const Shape& shape, const Shape& dims);

}  // namespace kernlet
