#include "ops/gradients/common.h"

#include <kernlet/threads.h>

#include <algorithm>
#include <numeric>

#include "geometry/arithmetic.h"

namespace kernlet {

std::string_view name_of(Gradient gradient) {
  static constexpr std::array kNames{"input", "weight", "bias", "grid", "theta", "target"};
  return kNames[static_cast<std::size_t>(gradient)];
}

namespace ops {

void check_backward(const runtime::Call& call, const Tensor& grad_output, const Shape& shape, DType dtype, Only only,
                    std::initializer_list<Gradient> available) {
  call.require_defined(grad_output, "grad_output");
  call.require(grad_output.sizes() == shape, "expected grad_output to have the shape of the forward result, ", shape,
               ", got ", grad_output.sizes(), "; it comes first, before the forward arguments");
  call.require(grad_output.dtype() == dtype, "expected grad_output to be ", dtype, " like the forward result, got ",
               grad_output.dtype(), "; convert it with to('", dtype, "')");
  for (const Gradient gradient : {kInput, kWeight, kBias, kGrid, kTheta, kTarget}) {
    if (!only.names(gradient) || Only(available).names(gradient)) continue;
    std::string names;
    for (const Gradient other : available) names += runtime::text(names.empty() ? "" : ", ", name_of(other));
    call.refuse("expected only to list some of ", names, ", got ", name_of(gradient));
  }
}

template <class T>
double sum_of(const T* values, std::int64_t count) {
  // Short sums side by side, which the compiler makes vectors of.
  constexpr int kLanes = 16;
  constexpr int kSteps = 16;
  double total = 0;
  while (count >= kLanes) {
    std::array<T, kLanes> sums{};
    for (int step = 0; step < kSteps && count >= kLanes; ++step, values += kLanes, count -= kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) sums[lane] += values[lane];
    }
    total += std::accumulate(sums.begin(), sums.end(), 0.0);
  }
  return std::accumulate(values, values + count, total);
}

template double sum_of(const float*, std::int64_t);
template double sum_of(const double*, std::int64_t);

std::int64_t part_for_threads(std::int64_t count, std::int64_t most, std::int64_t repeats) {
  const std::int64_t threads = get_num_threads();
  const std::int64_t parts = geometry::ceil_div(count, most);
  const bool plenty = parts * repeats >= 8 * threads;
  return geometry::ceil_div(count, plenty ? parts : geometry::round_up(parts, threads / std::gcd(threads, repeats)));
}

}  // namespace ops
}  // namespace kernlet
