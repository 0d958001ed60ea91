#include <kernlet/arithmetic.h>

#include "ops/adaptive_max_pool2d.h"
#include "ops/dimensions.h"

namespace kernlet {
namespace {

/// Rows shorter than this are searched sooner than a pooling kernel is set up for them.
constexpr std::int64_t kShortRow = 16;

/// Searches each column of [length, inner] planes. Given a pooling's `maxima`, `result` holds its flat indices, which
/// need only become rows, except where the maximum is NaN.
template <class T>
void search(const Tensor& input, std::int64_t length, std::int64_t inner, const Tensor& maxima, const Tensor& result) {
  const T* plane = static_cast<const T*>(input.data_ptr());
  const T* const maximum = static_cast<const T*>(maxima.data_ptr());
  auto* const indices = result.data_ptr<std::int64_t>();
  for (std::int64_t cell = 0; cell < result.numel(); plane += length * inner) {
    for (const T* column = plane; column < plane + inner; ++column, ++cell) {
      if (maximum != nullptr && !std::isnan(maximum[cell])) {
        indices[cell] /= inner;
        continue;
      }
      std::int64_t best = 0;
      for (std::int64_t i = 1; i < length && !std::isnan(column[best * inner]); ++i) {
        if (!(column[i * inner] <= column[best * inner])) best = i;
      }
      indices[cell] = best;
    }
  }
}

}  // namespace

Tensor argmax(const Tensor& input, std::optional<std::int64_t> dim, bool keepdim) {
  constexpr runtime::Call kCall("argmax");
  kCall.require_defined(input, "input");
  Shape shape = input.sizes();
  // As in PyTorch, a 0-d tensor has a dimension 0 to reduce.
  const bool whole = !dim || (shape.empty() && (*dim == 0 || *dim == -1));
  const std::size_t first = whole ? 0 : ops::check_dim(kCall, shape, *dim);
  const std::size_t end = whole ? shape.size() : first + 1;
  const std::int64_t outer = ops::product(shape, 0, first);
  const std::int64_t length = ops::product(shape, first, end);
  const std::int64_t inner = ops::product(shape, end, shape.size());
  kCall.require(length > 0, "expected at least one value to choose from, got shape ", shape);
  const auto reduced = shape.begin() + static_cast<std::ptrdiff_t>(first);
  std::fill_n(reduced, end - first, 1);
  if (!keepdim) shape.erase(reduced, reduced + static_cast<std::ptrdiff_t>(end - first));

  if (input.dtype() == kFloat32 && (inner > 1 || length >= kShortRow)) {
    // A pooling of [length, inner] planes by whole columns, or of single rows, along which vectors then lie.
    const geometry::PoolAxis along{.input = length, .output = 1, .kernel = length};
    const geometry::PoolAxis beside{.input = inner, .output = inner, .kernel = 1};
    const pool::Pooling pooling = inner == 1 ? pool::Pooling{beside, along} : pool::Pooling{along, beside};
    const auto [maxima, indices] =
        ops::max_pool(kCall, pooling, input.view({outer, pooling.rows.input, pooling.columns.input}), true);
    // Pooling finds the last NaN, not the first.
    search<float>(input, length, inner, maxima, indices);
    return indices.view(std::move(shape));
  }
  Tensor result = kCall.empty(std::move(shape), kInt64);
  if (input.dtype() == kFloat32) {
    search<float>(input, length, inner, {}, result);
  } else if (input.dtype() == kFloat64) {
    search<double>(input, length, inner, {}, result);
  } else {
    search<std::int64_t>(input.to(kInt64), length, inner, {}, result);
  }
  return result;
}

}  // namespace kernlet
