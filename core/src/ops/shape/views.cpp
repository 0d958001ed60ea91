// The functions that share their input's elements.
#include <kernlet/ops/shape.h>

#include "base/operator.h"

namespace kernlet {
namespace {

Tensor reshaped(const Tensor& input, const Shape& shape) { return input.view(shape); }

Tensor unsqueezed(const Tensor& input, std::int64_t dim) {
  Shape shape = input.sizes();
  require(dim >= -input.dim() - 1 && dim <= input.dim(), "expected dim from ", -input.dim() - 1, " to ", input.dim(),
          " for shape ", shape, ", got ", dim);
  shape.insert(shape.begin() + (dim < 0 ? dim + input.dim() + 1 : dim), 1);
  return input.view(std::move(shape));
}

Tensor squeezed(const Tensor& input, const std::optional<Integers>& dim) {
  const unsigned listed = dim ? checked_dims(input.sizes(), dim->values) : ~0U;
  Shape shape;
  for (std::int64_t axis = 0; axis < input.dim(); ++axis) {
    if (input.size(axis) != 1 || (listed >> axis & 1U) == 0) shape.push_back(input.size(axis));
  }
  return input.view(std::move(shape));
}

Tensor flattened(const Tensor& input, std::optional<std::int64_t> start_dim, std::optional<std::int64_t> end_dim) {
  Shape shape = input.dim() > 0 ? input.sizes() : Shape{1};
  const std::size_t first = checked_dim(shape, start_dim.value_or(0));
  const std::size_t last = checked_dim(shape, end_dim.value_or(-1));
  require(first <= last, "expected start_dim to come no later than end_dim, got ", first, " and ", last);
  shape[first] = product(shape, first, last + 1);
  shape.erase(shape.begin() + first + 1, shape.begin() + last + 1);
  return input.view(std::move(shape));
}

constexpr Operator kReshape{{"reshape", "input shape", Gives::kSame}, reshaped};
constexpr Operator kUnsqueeze{{"unsqueeze", "input dim", Gives::kSame}, unsqueezed};
constexpr Operator kSqueeze{{"squeeze", "input dim?", Gives::kSame}, squeezed};
constexpr Operator kFlatten{{"flatten", "input start_dim? end_dim?", Gives::kSame}, flattened};
const Registration kRegistration("shape", {&kReshape, &kUnsqueeze, &kSqueeze, &kFlatten});

}  // namespace

Tensor reshape(const Tensor& input, const Shape& shape) { return kReshape(input, shape); }
Tensor unsqueeze(const Tensor& input, std::int64_t dim) { return kUnsqueeze(input, dim); }
Tensor squeeze(const Tensor& input) { return kSqueeze(input, {}); }
Tensor squeeze(const Tensor& input, const Integers& dim) { return kSqueeze(input, dim); }
Tensor flatten(const Tensor& input, std::int64_t start_dim, std::int64_t end_dim) {
  return kFlatten(input, start_dim, end_dim);
}

}  // namespace kernlet
