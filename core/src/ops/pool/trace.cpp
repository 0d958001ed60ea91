#include "ops/trace.h"

#include "ops/pool/windows.h"

namespace kernlet::trace {
namespace {

namespace F = nn::functional;
using pool::PoolAxis;
using pool::Window;

AdaptiveMaxPool2d explain(const Tensor& input, std::int64_t index, const F::AdaptiveMaxPool2dFuncOptions& options) {
  const auto [output, indices] = F::adaptive_max_pool2d_with_indices(input, options);
  const double value = traced_element(output, index);
  const std::int64_t height = output.size(-2);
  const std::int64_t width = output.size(-1);
  const Window rows = PoolAxis{input.size(-2), height}.window(index / width % height);
  const Window columns = PoolAxis{input.size(-1), width}.window(index % width);
  const std::int64_t plane_start = index / (height * width) * input.size(-2) * input.size(-1);
  return {{rows.begin, rows.end},
          {columns.begin, columns.end},
          plane_start + elements<std::int64_t>(indices)[index],
          value};
}

constexpr Operator kAdaptiveMaxPool2d{{"trace_adaptive_max_pool2d", "input index options", Gives::kOther}, explain};
const Registration kRegistration("pool", {&kAdaptiveMaxPool2d});

}  // namespace

AdaptiveMaxPool2d adaptive_max_pool2d(const Tensor& input, std::int64_t index,
                                      const F::AdaptiveMaxPool2dFuncOptions& options) {
  return kAdaptiveMaxPool2d(input, index, options);
}

}  // namespace kernlet::trace
