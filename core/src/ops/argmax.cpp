#include <kernlet/arithmetic.h>

#include "ops/adaptive_max_pool2d.h"
#include "ops/dimensions.h"

namespace kernlet {
namespace {

template <class T>
std::int64_t first_maximum(const T* values, std::int64_t length, std::int64_t step) {
  std::int64_t best = 0;
  for (std::int64_t i = 1; i < length; ++i) {
    if (values[i * step] > values[best * step]) best = i;
  }
  return best;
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
  const auto reduced = shape.begin() + geometry::offset(static_cast<std::int64_t>(first));
  std::fill_n(reduced, end - first, 1);
  if (!keepdim) shape.erase(reduced, reduced + static_cast<std::ptrdiff_t>(end - first));
  const auto first_of = [&](std::int64_t cell) { return cell / inner * length * inner + cell % inner; };

  if (input.dtype() != kFloat32 && input.dtype() != kFloat64) {
    const Tensor values = input.to(kInt64);
    Tensor result = kCall.empty(std::move(shape), kInt64);
    const std::int64_t* const source = values.data_ptr<std::int64_t>();
    std::int64_t cell = 0;
    for (std::int64_t& index : result.data<std::int64_t>())
      index = first_maximum(source + first_of(cell++), length, inner);
    return result;
  }

  // A pooling of [length, inner] planes by whole columns, or of single rows, along which vectors then lie.
  const geometry::PoolAxis along{.input = length, .output = 1, .kernel = length};
  const geometry::PoolAxis beside{.input = inner, .output = inner, .kernel = 1};
  const pool::Pooling pooling = inner == 1 ? pool::Pooling{beside, along} : pool::Pooling{along, beside};
  const auto [maxima, indices] =
      ops::max_pool(kCall, pooling, input.view({outer, pooling.rows.input, pooling.columns.input}), true);
  runtime::with_floating_type(input.dtype(), [&, found = maxima, result = indices]<class T>(T) {
    const T* const source = input.data_ptr<T>();
    const T* const maximum = found.template data_ptr<T>();
    std::int64_t cell = 0;
    for (std::int64_t& index : result.template data<std::int64_t>()) {
      index /= inner;
      // Pooling finds the last NaN.
      if (std::isnan(maximum[cell])) {
        for (index = 0; !std::isnan(source[first_of(cell) + index * inner]);) ++index;
      }
      ++cell;
    }
  });
  return indices.view(std::move(shape));
}

}  // namespace kernlet
