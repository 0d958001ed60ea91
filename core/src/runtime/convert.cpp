#include "runtime/convert.h"

#include <algorithm>
#include <cmath>

#include "runtime/call.h"

namespace kernlet::runtime {
namespace {

template <class To, class From>
To convert(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    // The cast is undefined outside int64's range; this is what x86 gives there.
    constexpr From kLimit = 0x1p63;
    if (std::isnan(value)) return 0;
    return static_cast<To>(value >= -kLimit && value < kLimit ? static_cast<std::int64_t>(value) : INT64_MIN);
  } else {
    return static_cast<To>(value);
  }
}

}  // namespace

void convert_elements(const Tensor& source, std::int64_t first, std::int64_t count, void* target, DType dtype) {
  with_element_type(source.dtype(), [&]<class From>(From) {
    const From* const values = source.data_ptr<From>() + first;
    with_element_type(dtype, [&]<class To>(To) {
      if constexpr (!std::is_same_v<From, To>)
        std::transform(values, values + count, static_cast<To*>(target), convert<To, From>);
    });
  });
}

}  // namespace kernlet::runtime
