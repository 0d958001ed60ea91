// The operators that make, convert and rearrange tensors.
#include <cmath>
#include <numeric>

#include "base/broadcast.h"
#include "io/onnx/importer.h"

namespace kernlet::onnx {
namespace {

Tensor tensor_of(const Shape& values) { return tensor(values.vec()); }

/// `axes`, or the first `count` dimensions if there are none.
Shape axes_or_first(Shape axes, std::size_t count) {
  if (axes.empty()) {
    axes.resize(count);
    std::iota(axes.begin(), axes.end(), 0);
  }
  require(axes.size() == count, "expected ", count, " axes, got ", axes);
  return axes;
}

Tensor identity(NodeCall& node) { return node[0]; }

Tensor dropout(NodeCall& node) {
  const bool drops =
      node[2].defined() && scalar_of(node[2]).real() != 0 && (!node[1].defined() || scalar_of(node[1]).real() != 0);
  require(!drops, "expected no training mode");
  if (node.wants_output(1)) node.more_outputs = {ones(node[0].sizes(), node.opset < 10 ? node[0].dtype() : kBool)};
  return node[0];
}

Tensor cast(NodeCall& node) { return node[0].to(dtype_of_code(node.integer("to")).value_or(kFloat32)); }
Tensor cast_like(NodeCall& node) { return node[0].to(node[1].dtype()); }

Tensor shape_of(NodeCall& node) {
  return tensor_of(node[0].sizes()).slice(0, node.integer("start", 0), node.integer("end", kMaxRank));
}
Tensor size_of(NodeCall& node) { return full({}, node[0].numel(), kInt64); }

Tensor constant_of_shape(NodeCall& node) {
  const Tensor value = node.has("value") ? node.tensor("value") : zeros({});
  return value.view({}).expand(node.integers_at("", 0));
}

Tensor range(NodeCall& node) {
  const Scalar start = scalar_of(node[0]);
  const Scalar end = scalar_of(node[1]);
  const Scalar step = scalar_of(node[2]);
  const bool is_empty = step.real() != 0 && (end.real() - start.real()) / step.real() <= 0;
  return is_empty ? zeros({0}, node[0].dtype()) : arange(start, end, step, node[0].dtype());
}

Tensor reshaped(NodeCall& node) {
  Shape shape = node.integers_at("", 1);
  for (std::size_t dim = 0; dim < shape.size() && node.integer("allowzero", 0) == 0; ++dim) {
    if (shape[dim] == 0) shape[dim] = node[0].sizes().at(dim);
  }
  return node[0].view(shape);
}

Tensor flattened(NodeCall& node) {
  const Shape& shape = node[0].sizes();
  const std::int64_t axis = node.integer("axis", 1);
  const std::size_t first = axis == node[0].dim() ? shape.size() : checked_dim(shape, axis);
  return node[0].view({product(shape, 0, first), product(shape, first)});
}

Tensor squeezed(NodeCall& node) {
  const Shape axes = node.integers_at("axes", 1);
  for (const std::int64_t axis : axes)
    require(node[0].size(axis) == 1, "dimension ", axis, " of ", node[0].sizes(), " is not 1");
  return axes.empty() ? node[0].squeeze() : node[0].squeeze(axes);
}

Tensor unsqueezed(NodeCall& node) {
  const Shape axes = node.integers_at("axes", 1);
  Shape shape(node[0].sizes().size() + axes.size(), 1);
  checked_numel(shape, kUInt8);
  const unsigned added = checked_dims(shape, axes);
  const std::int64_t* next = node[0].sizes().begin();
  for (std::size_t dim = 0; dim < shape.size(); ++dim) {
    if ((added >> dim & 1U) == 0) shape[dim] = *next++;
  }
  return node[0].view(shape);
}

Tensor transposed(NodeCall& node) {
  Shape reversed(node[0].sizes().size());
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  return node[0].permute(node.integers("perm", reversed));
}

Tensor expanded(NodeCall& node) {
  const Shape given = node.integers_at("", 1);
  checked_numel(given, kUInt8);
  const Shape shape = checked_broadcast(node[0].sizes(), given);
  return checked_numel(shape, kUInt8) == node[0].numel() && node[0].numel() > 0 ? node[0].view(shape)
                                                                                : node[0].expand(shape);
}

Tensor tiled(NodeCall& node) { return node[0].repeat(node.integers_at("", 1)); }

Tensor concat(NodeCall& node) { return node.inputs.size() == 1 ? node[0] : cat(node.inputs, node.integer("axis")); }

Tensor split_up(NodeCall& node) {
  const std::int64_t axis = node.integer("axis", 0);
  const auto count = static_cast<std::int64_t>(node.output_count());
  Shape sizes = node.integers_at("split", 1);
  const std::int64_t total = node[0].size(axis);
  const std::int64_t each = (total + count - 1) / count;
  for (std::int64_t part = 0, missing = sizes.empty() ? count : 0; part < missing; ++part)
    sizes.push_back(std::clamp<std::int64_t>(total - part * each, 0, each));
  require(std::ssize(sizes) == count && node.integer("num_outputs", count) == count, "expected a size for each of ",
          count, " outputs, got ", sizes);
  const Tensors parts = node[0].split(sizes, axis);
  node.more_outputs.assign(parts.begin() + 1, parts.end());
  return parts[0];
}

Tensor sliced(NodeCall& node) {
  const Shape starts = node.integers_at("starts", 1);
  const Shape ends = node.integers_at("ends", 2);
  const Shape axes = axes_or_first(node.integers_at("axes", 3), starts.size());
  const Shape steps = node[4].defined() ? node.integers_at("", 4) : Shape(starts.size(), 1);
  require(ends.size() == starts.size() && steps.size() == starts.size(), "expected as many ends and steps as starts");
  Tensor result = node[0];
  for (std::size_t index = 0; index < starts.size(); ++index) {
    const std::int64_t axis = axes[index];
    const std::int64_t size = result.size(axis);
    const std::int64_t step = std::max(steps[index], -INT64_MAX);
    if (step == 1 && starts[index] == 0 && ends[index] >= size) continue;
    // Going backwards is going forwards through the flipped tensor.
    const auto mirrored = [&](std::int64_t place, std::int64_t least) {
      return size - 1 - std::max(std::min(place < 0 ? place + size : place, size - 1), least);
    };
    result = step >= 0 ? result.slice(axis, starts[index], ends[index], step)
                       : result.flip({axis}).slice(axis, mirrored(starts[index], 0), mirrored(ends[index], -1), -step);
  }
  return result;
}

Tensor from_the_start(const Tensor& indices, std::int64_t size) {
  return where(lt(indices, 0), indices + size, indices);
}

Tensor gathered(NodeCall& node) {
  const std::int64_t axis = node.integer("axis", 0);
  const Tensor& indices = node[1];
  if (indices.dim() == 0 && is_known_scalar(indices)) return node[0].select(axis, scalar_of(indices).integer());
  Shape shape = node[0].sizes();
  shape.insert(shape.erase(shape.begin() + checked_dim(shape, axis)), indices.sizes().begin(), indices.sizes().end());
  return node[0].index_select(axis, from_the_start(indices.flatten(), node[0].size(axis))).view(shape);
}

Tensor gathered_elements(NodeCall& node) {
  const std::int64_t axis = node.integer("axis", 0);
  return node[0].gather(axis, from_the_start(node[1].to(kInt64), node[0].size(axis)));
}

Tensor padded(NodeCall& node) {
  const Shape& shape = node[0].sizes();
  const Shape given = node.integers_at("pads", 1);
  const Shape axes = axes_or_first(node.integers_at("", 3), node[3].defined() ? given.size() / 2 : shape.size());
  require(given.size() == 2 * axes.size(), "expected two pads for each of ", axes.size(), " axes, got ", given);
  // PyTorch's run from the last dimension back.
  Shape pads(2 * shape.size());
  for (std::size_t index = 0; index < given.size(); ++index)
    pads[2 * (shape.size() - 1 - checked_dim(shape, axes[index % axes.size()])) + index / axes.size()] = given[index];
  const std::string_view mode = node.text("mode", "constant");
  F::PadFuncOptions options(pads);
  options.mode(mode == "edge" ? "replicate" : mode == "wrap" ? "circular" : mode);
  if (mode == "constant")
    options.value(node[2].numel() > 0 ? scalar_of(node[2]) : Scalar::from_number(node.real("value", 0)));
  return F::pad(node[0], options);
}

/// Both operators have PyTorch's order of channels, or one in which the place within a block comes first.
Tensor regrouped(const NodeCall& node, const Tensor& images, bool to_blocks_last) {
  require(images.dim() == 4, "expected [N, C, H, W], got ", images.sizes());
  const std::int64_t side = node.integer("blocksize");
  require_at_least(side, "blocksize", 1);
  if (node.text("mode", "DCR") == "CRD") return images;
  const Shape shape = to_blocks_last ? Shape{images.size(0), side * side, -1, product(images.sizes(), 2)}
                                     : Shape{images.size(0), -1, side * side, product(images.sizes(), 2)};
  return images.view(shape).transpose(1, 2).view(images.sizes());
}

Tensor depth_to_space(NodeCall& node) {
  return pixel_shuffle(regrouped(node, node[0], true), node.integer("blocksize"));
}
Tensor space_to_depth(NodeCall& node) {
  return regrouped(node, pixel_unshuffle(node[0], node.integer("blocksize")), false);
}

constexpr OperatorType kOperators[] = {
    {"Identity", "T", "", identity},
    {"Dropout", "Tvv", "ratio seed", dropout, 2},
    // The last two attributes are for 8-bit floats only.
    {"Cast", "T", "to=1|2|6|7|9|10|11 saturate round_mode", cast},
    {"CastLike", "TS", "saturate round_mode", cast_like},
    {"Shape", "S", "start end", shape_of},
    {"Size", "S", "", size_of},
    {"ConstantOfShape", "V", "value", constant_of_shape},
    {"Range", "VVV", "stash_type=1|11", range},
    {"Reshape", "TV", "allowzero", reshaped},
    {"Flatten", "T", "axis", flattened},
    {"Squeeze", "Tv", "axes", squeezed},
    {"Unsqueeze", "Tv", "axes", unsqueezed},
    {"Transpose", "T", "perm", transposed},
    {"Expand", "TV", "", expanded},
    {"Tile", "TV", "", tiled},
    {"Concat", "T*", "axis", concat},
    {"Split", "Tv", "axis num_outputs split", split_up, kMaxOnnxValues},
    {"Slice", "Tvvvv", "axes ends starts", sliced},
    {"Gather", "TT", "axis", gathered},
    {"GatherElements", "TT", "axis", gathered_elements},
    {"Pad", "Tvvv", "mode=constant|reflect|edge|wrap pads value", padded},
    {"DepthToSpace", "T", "blocksize mode=DCR|CRD", depth_to_space},
    {"SpaceToDepth", "T", "blocksize mode=DCR|CRD", space_to_depth},
};

}  // namespace

std::span<const OperatorType> shape_operators() { return kOperators; }

}  // namespace kernlet::onnx
