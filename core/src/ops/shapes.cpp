#include <kernlet/shapes.h>

#include <algorithm>
#include <cstring>

#include "ops/dimensions.h"

namespace kernlet {

using runtime::Call;

namespace {

/// Copies `length` entries of `axis` between tensors that agree in every other dimension.
void copy_entries(const Tensor& source, std::int64_t from, const Tensor& target, std::int64_t to, std::size_t axis,
                  std::int64_t length) {
  const Shape& shape = source.sizes();
  const std::int64_t entry =
      ops::product(shape, axis + 1, shape.size()) * static_cast<std::int64_t>(element_size(source.dtype()));
  if (entry * length == 0) return;
  for (std::int64_t outer = 0, end = ops::product(shape, 0, axis); outer < end; ++outer) {
    std::memcpy(static_cast<std::byte*>(target.data_ptr()) + (outer * target.sizes()[axis] + to) * entry,
                static_cast<const std::byte*>(source.data_ptr()) + (outer * shape[axis] + from) * entry,
                static_cast<std::size_t>(entry * length));
  }
}

/// PyTorch lets a tensor of shape [0] join tensors of any shape.
bool joins_anything(const Tensor& tensor) { return tensor.dim() == 1 && tensor.numel() == 0; }

}  // namespace

Tensor reshape(const Tensor& input, const Shape& shape) {
  constexpr Call kCall("reshape");
  kCall.require_defined(input, "input");
  Shape result = shape;
  std::int64_t* open = nullptr;
  for (std::int64_t& size : result) {
    if (size >= 0) continue;
    kCall.require(size == -1 && open == nullptr, "expected sizes of 0 or more and at most one -1, got ", shape);
    open = &size;
    size = 1;
  }
  const std::int64_t known = kCall.checked_numel(result, input.dtype());
  kCall.require(open == nullptr || known > 0, "the -1 in ", shape, " could stand for any size, beside a size of 0");
  if (open != nullptr) *open = input.numel() / known;
  kCall.require(known * (open != nullptr ? *open : 1) == input.numel(), "shape ", shape, " does not fit the ",
                input.numel(), " elements of ", input.sizes());
  return input.view(std::move(result));
}

Tensor cat(const std::vector<Tensor>& tensors, std::int64_t dim) {
  constexpr Call kCall("cat");
  kCall.require(!tensors.empty(), "expected at least one tensor, got none");
  const Tensor* model = tensors.data();
  for (const Tensor& tensor : tensors) {
    kCall.require_same_dtype(tensor, "every tensor", tensors[0], "the first");
    if (joins_anything(*model)) model = &tensor;
  }
  if (joins_anything(*model)) return model->clone();

  const std::size_t axis = ops::check_dim(kCall, model->sizes(), dim);
  Shape shape = model->sizes();
  std::int64_t total = 0;
  for (const Tensor& tensor : tensors) {
    if (joins_anything(tensor)) continue;
    if (tensor.dim() == model->dim()) shape[axis] = tensor.sizes()[axis];
    kCall.require(tensor.sizes() == shape, "expected shapes that differ only in dimension ", dim, ", got ",
                  model->sizes(), " and ", tensor.sizes());
    total = std::min<std::int64_t>(total + shape[axis], INT64_MAX / 2);
  }
  shape[axis] = total;
  Tensor result = kCall.empty(std::move(shape), model->dtype());
  std::int64_t done = 0;
  for (const Tensor& tensor : tensors) {
    if (joins_anything(tensor)) continue;
    copy_entries(tensor, 0, result, done, axis, tensor.sizes()[axis]);
    done += tensor.sizes()[axis];
  }
  return result;
}

Tensor narrow(const Tensor& input, std::int64_t dim, std::int64_t start, std::int64_t length) {
  constexpr Call kCall("narrow");
  kCall.require_defined(input, "input");
  Shape shape = input.sizes();
  const std::size_t axis = ops::check_dim(kCall, shape, dim);
  const std::int64_t first = start < 0 ? start + shape[axis] : start;
  kCall.require(first >= 0 && length >= 0 && length <= shape[axis] - first, "expected a range within dimension ", dim,
                " of ", shape, ", got start ", start, " and length ", length);
  shape[axis] = length;
  Tensor result = kCall.empty(std::move(shape), input.dtype());
  copy_entries(input, first, result, 0, axis, length);
  return result;
}

}  // namespace kernlet
