// Joining and splitting.
#include <kernlet/ops/shape.h>

#include "base/arithmetic.h"
#include "base/operator.h"
#include "ops/shape/strided_copy.h"
#include "ops/tensor/convert.h"

namespace kernlet {
namespace {

using Tensors = std::vector<Tensor>;
using Dim = std::optional<std::int64_t>;

/// Keeps a list of empty pieces within bounds.
constexpr std::int64_t kMostPieces = 1 << 20;

/// PyTorch lets a tensor of shape [0] join tensors of any shape.
bool joins_anything(const Tensor& tensor) { return tensor.dim() == 1 && tensor.numel() == 0; }

Tensor check_cat(const Tensors& tensors, Dim dim) {
  require(!tensors.empty(), "expected at least one tensor, got none");
  const Tensor* model = tensors.data();
  DType dtype = model->dtype();
  for (const Tensor& tensor : tensors) {
    require_defined(tensor, "every tensor");
    dtype = promoted(dtype, tensor.dtype());
    if (joins_anything(*model)) model = &tensor;
  }
  if (joins_anything(*model)) return placeholder({0}, dtype);

  const std::size_t axis = checked_dim(model->sizes(), dim.value_or(0));
  Shape shape = model->sizes();
  std::int64_t total = 0;
  for (const Tensor& tensor : tensors) {
    if (joins_anything(tensor)) continue;
    if (tensor.dim() == model->dim()) shape[axis] = tensor.sizes()[axis];
    require(tensor.sizes() == shape, "expected shapes that differ only in dimension ", dim.value_or(0), ", got ",
            model->sizes(), " and ", tensor.sizes());
    total = std::min<std::int64_t>(total + shape[axis], INT64_MAX / 2);
  }
  shape[axis] = total;
  return placeholder(std::move(shape), dtype);
}

void run_cat(const Tensor& output, const Tensors& tensors, Dim dim) {
  const std::size_t axis = checked_dim(output.sizes(), dim.value_or(0));
  std::int64_t done = 0;
  for (const Tensor& tensor : tensors) {
    if (joins_anything(tensor)) continue;
    const std::int64_t length = tensor.sizes()[axis];
    copy(StridedView(tensor.to(output.dtype())), StridedView(output).take(axis, done, length));
    done += length;
  }
}

Tensor stacked(const Tensors& tensors, Dim dim) {
  Tensors raised;
  for (const Tensor& tensor : tensors) {
    require(tensor.sizes() == tensors[0].sizes(), "expected tensors of one shape, got ", tensors[0].sizes(), " and ",
            tensor.sizes());
    raised.push_back(unsqueeze(tensor, dim.value_or(0)));
  }
  return cat(raised, dim.value_or(0));
}

Tensors pieces_of(const Tensor& input, const Integers& sizes, Dim given_dim) {
  require_defined(input, "input");
  const std::int64_t dim = given_dim.value_or(0);
  const std::int64_t total = input.sizes()[checked_dim(input.sizes(), dim)];
  Shape lengths = sizes.values;
  if (!sizes.is_list) {
    const std::int64_t size = lengths[0];
    require(size > 0 || (size == 0 && total == 0), "expected a positive size, got ", size);
    const std::int64_t count = total == 0 ? 1 : ceil_div(total, size);
    require(count <= kMostPieces, "expected at most ", kMostPieces, " pieces, got ", count);
    lengths.resize(static_cast<std::size_t>(count), size);
    lengths.back() = total - (count - 1) * size;
  }
  std::int64_t left = total;
  for (const std::int64_t length : lengths) left = length >= 0 && length <= left ? left - length : -1;
  require(left == 0, "expected sizes that add up to ", total, " for dimension ", dim, " of ", input.sizes(), ", got ",
          lengths);
  Tensors pieces;
  for (const std::int64_t length : lengths)
    pieces.push_back(narrow(input, dim, std::exchange(left, left + length), length));
  return pieces;
}

Tensors chunks_of(const Tensor& input, std::int64_t chunks, Dim dim) {
  require(chunks > 0, "expected chunks to be positive, got ", chunks);
  const std::int64_t total = input.sizes()[checked_dim(input.sizes(), dim.value_or(0))];
  if (total > 0) return pieces_of(input, ceil_div(total, chunks), dim);
  require(chunks <= kMostPieces, "expected at most ", kMostPieces, " pieces, got ", chunks);
  return pieces_of(input, Shape(static_cast<std::size_t>(chunks), 0), dim);
}

struct MeshgridOptions {
  OneOf<Indexing::kIj, Indexing::kXy> indexing;

  static constexpr StructInfo kInfo{.positional = 1};
  static void fields(auto&& field) {
    field("indexing", &MeshgridOptions::indexing, "With \"xy\", the first tensor runs across and the second down.");
  }
};

Tensors grids_of(const Tensors& tensors, const MeshgridOptions& options) {
  require(!tensors.empty() && std::ssize(tensors) <= kMaxRank, "expected 1 to ", kMaxRank, " tensors, got ",
          tensors.size());
  const bool swaps = options.indexing == Indexing::kXy && tensors.size() > 1;
  const auto dim_of = [&](std::size_t index) { return swaps && index < 2 ? 1 - index : index; };
  Shape shape(tensors.size());
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    require_same_dtype(tensors[index], "every tensor", tensors[0], "the first");
    require(tensors[index].dim() <= 1, "expected tensors of one dimension, got ", tensors[index].sizes());
    shape[dim_of(index)] = tensors[index].numel();
  }
  Tensors grids;
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    Shape along(shape.size(), 1);
    along[dim_of(index)] = tensors[index].numel();
    grids.push_back(expand(tensors[index].view(along), shape));
  }
  return grids;
}

constexpr Operator kCat{{"cat", "tensors dim?", Gives::kSame}, check_cat, run_cat};
constexpr Operator kStack{{"stack", "tensors dim?", Gives::kSame}, stacked};
constexpr Operator kSplit{{"split", "input sizes dim?", Gives::kSame}, pieces_of};
constexpr Operator kChunk{{"chunk", "input chunks dim?", Gives::kSame}, chunks_of};
constexpr Operator kMeshgrid{{"meshgrid", "tensors options?", Gives::kSame}, grids_of};
const Registration kRegistration("shape", {&kCat, &kStack, &kSplit, &kChunk, &kMeshgrid});

}  // namespace

Tensor cat(const std::vector<Tensor>& tensors, std::int64_t dim) { return kCat(tensors, dim); }
Tensor stack(const std::vector<Tensor>& tensors, std::int64_t dim) { return kStack(tensors, dim); }
std::vector<Tensor> split(const Tensor& input, const Integers& sizes, std::int64_t dim) {
  return kSplit(input, sizes, dim);
}
std::vector<Tensor> chunk(const Tensor& input, std::int64_t chunks, std::int64_t dim) {
  return kChunk(input, chunks, dim);
}
std::vector<Tensor> meshgrid(const std::vector<Tensor>& tensors, std::string_view indexing) {
  return kMeshgrid(tensors, {indexing});
}

}  // namespace kernlet
