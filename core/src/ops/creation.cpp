#include <kernlet/creation.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "ops/elementwise/elementwise.h"
#include "runtime/random.h"

namespace kernlet {

using runtime::Call;

Tensor zeros(const Shape& shape, const TensorOptions& options) { return Call("zeros").zeros(shape, options.dtype()); }

Tensor full(const Shape& shape, const Scalar& value, const TensorOptions& options) {
  constexpr Call kCall("full");
  const Tensor element = elementwise::tensor_of(kCall, value, "value", options.dtype(), true);
  Tensor result = kCall.empty(shape, options.dtype());
  auto* const bytes = static_cast<std::byte*>(result.data_ptr());
  const std::size_t total = result.nbytes();
  std::memcpy(bytes, element.data_ptr(), std::min(element.nbytes(), total));
  for (std::size_t done = element.nbytes(); done < total; done *= 2) {
    std::memcpy(bytes + done, bytes, std::min(done, total - done));
  }
  return result;
}

Tensor randn(const Shape& shape, const RandnOptions& options) {
  // Far from the seeds that people choose.
  static std::atomic<std::int64_t> next_seed = INT64_MIN;
  runtime::Random random(options.seed() ? *options.seed() : next_seed++);
  Tensor result = Call("randn").empty(shape, options.dtype());
  // Marsaglia's polar method, which gives two values for each point that falls within the unit circle.
  for (std::int64_t done = 0; done < result.numel();) {
    const double x = 2 * random.uniform() - 1;
    const double y = 2 * random.uniform() - 1;
    const double square = x * x + y * y;
    if (square >= 1 || square == 0) continue;
    const double factor = std::sqrt(-2 * std::log(square) / square);
    for (const double value : {x * factor, y * factor}) {
      if (done == result.numel()) break;
      if (result.dtype() == kFloat64) {
        static_cast<double*>(result.data_ptr())[done++] = value;
      } else {
        static_cast<float*>(result.data_ptr())[done++] = static_cast<float>(value);
      }
    }
  }
  return result;
}

}  // namespace kernlet
