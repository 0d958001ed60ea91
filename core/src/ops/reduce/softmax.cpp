#include <kernlet/ops/reduce.h>

#include <cmath>

#include "base/accumulator.h"
#include "ops/reduce/reduce.h"
#include "simd/dispatch.h"

namespace kernlet::reduce {
namespace {

Tensor check(const Tensor& input, std::int64_t dim) {
  require_floating(input, "input");
  checked_dims(input.sizes(), {dim});
  return placeholder_like(input);
}

template <class T>
void softmax_fallback(const Tensor& output, const Tensor& input, const Tile& tile, bool takes_log) {
  double maxima[kernels::kMostColumns];
  reduce_tile(input, tile, Reducer::kMax, nullptr, maxima);
  for (std::int64_t line = 0; line < tile.shape.count; ++line) {
    const auto shifted = [&](std::int64_t i) { return elements<T>(input)[tile.place(line, i)] - maxima[line]; };
    CompensatedSum sum;
    for (std::int64_t i = 0; i < tile.shape.length; ++i) sum += std::exp(shifted(i));
    const auto total = static_cast<double>(sum);
    for (std::int64_t i = 0; i < tile.shape.length; ++i)
      elements<T>(output)[tile.place(line, i)] =
          static_cast<T>(takes_log ? shifted(i) - std::log(total) : std::exp(shifted(i)) / total);
  }
}

void normalise(const Tensor& output, const Tensor& input, std::int64_t dim, bool takes_log) {
  for_each_tile(Reduced(input, {dim}).lined_up().second, 1.5, [&](const Tile& tile) {
    if (input.dtype() == kFloat32 && uses_kernels()) {
      dispatch<kernels::ReduceKernels>().softmax(tile.of<float>(input), takes_log,
                                                 elements<float>(output) + tile.first_value);
    } else {
      (input.dtype() == kFloat32 ? softmax_fallback<float> : softmax_fallback<double>)(output, input, tile, takes_log);
    }
  });
}

template <bool TakesLog>
void run(const Tensor& output, const Tensor& input, std::int64_t dim) {
  normalise(output, input, dim, TakesLog);
}

constexpr Operator kSoftmax{{"softmax", "input dim", Gives::kFloating}, check, run<false>};
constexpr Operator kLogSoftmax{{"log_softmax", "input dim", Gives::kFloating}, check, run<true>};
const Registration kRegistration("reduce", {&kSoftmax, &kLogSoftmax});

}  // namespace
}  // namespace kernlet::reduce

namespace kernlet {

Tensor softmax(const Tensor& input, std::int64_t dim) { return reduce::kSoftmax(input, dim); }
Tensor log_softmax(const Tensor& input, std::int64_t dim) { return reduce::kLogSoftmax(input, dim); }

}  // namespace kernlet
