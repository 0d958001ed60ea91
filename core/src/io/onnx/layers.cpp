// Convolutions, pools, normalisations and sampling.
#include <cmath>

#include "base/arithmetic.h"
#include "io/onnx/importer.h"

namespace kernlet::onnx {
namespace {

/// One dimension is computed as two, of which the first has size 1.
Tensor as_planes(const Tensor& tensor) {
  require(tensor.dim() == 3 || tensor.dim() == 4, "expected one or two spatial dimensions, got ", tensor.sizes());
  return tensor.dim() == 3 ? tensor.unsqueeze(2) : tensor;
}

Tensor like_input(const NodeCall& node, const Tensor& planes) {
  return node[0].dim() == 3 ? planes.squeeze(2) : planes;
}

/// Entry `part` of an attribute that has `parts` entries for each spatial dimension.
Pair pair_of(const NodeCall& node, const char* name, std::int64_t fallback, std::size_t part = 0,
             std::size_t parts = 1) {
  const auto dims = static_cast<std::size_t>(node[0].dim() - 2);
  const Shape values = node.integers(name, Shape(dims * parts, fallback));
  require(values.size() == dims * parts, "expected ", dims * parts, " entries in \"", name, "\", got ", values);
  const Pair pair = dims == 1 ? Pair(fallback, values[part]) : Pair(values[2 * part], values[2 * part + 1]);
  require_at_least(pair, name, fallback);
  return pair;
}

/// The geometry of a convolution or a pool.
struct Windows {
  Windows(const NodeCall& node, const Pair& own_kernel)
      : kernel(own_kernel),
        stride(pair_of(node, "strides", 1)),
        dilation(pair_of(node, "dilations", 1)),
        before(pair_of(node, "pads", 0, 0, 2)),
        after(pair_of(node, "pads", 0, 1, 2)),
        auto_pad(node.text("auto_pad", "NOTSET")) {
    require_at_least(kernel, "the kernel's sides", 1);
    require(!node.has("kernel_shape") || pair_of(node, "kernel_shape", 1) == kernel,
            "\"kernel_shape\" differs from the weight's");
    require(auto_pad == "NOTSET" || (before == Pair(0) && after == Pair(0)),
            "expected \"pads\" or \"auto_pad\", got both");
  }

  std::int64_t extent(int side) const { return dilation[side] * (kernel[side] - 1) + 1; }
  bool keeps_size() const { return auto_pad.starts_with("SAME"); }

  void share_padding(int side, std::int64_t total) {
    (*before)[side] = (auto_pad == "SAME_UPPER" ? total : total + 1) / 2;  // Toward 0, as onnxruntime rounds.
    (*after)[side] = total - before[side];
  }

  /// Works out the padding for an input that the windows slide over, and the overhang of a last window in ceil mode.
  /// Where the stride leaves cells over, ONNX pads a pool by a negative amount, and a convolution by none.
  void fit(const Tensor& input, bool is_pool = false, bool ceil_mode = false) {
    for (int side = 0; side < 2; ++side) {
      const std::int64_t size = input.size(side + 2);
      const std::int64_t step = stride[side];
      if (keeps_size()) {
        const std::int64_t total = (ceil_div(size, step) - 1) * step + extent(side) - size;
        share_padding(side, is_pool ? total : std::max<std::int64_t>(total, 0));
      }
      const std::int64_t slack = size + before[side] + after[side] - extent(side);
      const std::int64_t last_start = ceil_div(slack, step) * step;
      if (ceil_mode && last_start < size + before[side]) (*overhang)[side] = last_start - slack;
    }
  }

  /// Whether PyTorch's pools can pad so.
  bool suits_pools() const {
    const auto suits = [&](int side) { return before[side] >= 0 && 2 * before[side] <= kernel[side]; };
    return before == after && suits(0) && suits(1);
  }

  Pair kernel;
  Pair stride;
  Pair dilation;
  Pair before;
  Pair after;
  Pair overhang{0};
  std::string_view auto_pad;
};

Tensor padded(const Tensor& input, const Pair& before, const Pair& after, double value = 0) {
  if (before == Pair(0) && after == Pair(0)) return input;
  return F::pad(input, F::PadFuncOptions({before[1], after[1], before[0], after[0]}).value(value));
}

Pair sum_of(const Pair& a, const Pair& b) { return {a[0] + b[0], a[1] + b[1]}; }

Tensor conv(NodeCall& node) {
  const Tensor input = as_planes(node[0]);
  const Tensor weight = as_planes(node[1]);
  Windows windows(node, {weight.size(2), weight.size(3)});
  windows.fit(input);
  F::Conv2dFuncOptions options;
  options.bias(node[2]).stride(windows.stride).dilation(windows.dilation).groups(node.integer("group", 1));
  const bool is_even = windows.before == windows.after;
  if (is_even) options.padding(windows.before);
  return like_input(node, F::conv2d(is_even ? input : padded(input, windows.before, windows.after), weight, options));
}

Tensor conv_transpose(NodeCall& node) {
  const Tensor input = as_planes(node[0]);
  const Tensor weight = as_planes(node[1]);
  Windows windows(node, {weight.size(2), weight.size(3)});
  const Pair output_padding = pair_of(node, "output_padding", 0);
  // What is added after the last stamp, once as much has been cropped there as before the first.
  Pair extra;
  bool is_direct = true;
  for (int side = 0; side < 2; ++side) {
    const std::int64_t size = std::min(input.size(side + 2), kMaxOption);
    const std::int64_t whole = windows.stride[side] * (size - 1) + output_padding[side] + windows.extent(side);
    if (node.has("output_shape")) {
      const std::int64_t total = whole - pair_of(node, "output_shape", 1)[side];
      windows.share_padding(side, std::max<std::int64_t>(total, 0));
      (*windows.after)[side] += std::min<std::int64_t>(total, 0);
    } else if (windows.keeps_size()) {
      windows.share_padding(side, std::max<std::int64_t>(whole - size * windows.stride[side], 0));
    }
    (*extra)[side] = output_padding[side] + windows.before[side] - windows.after[side];
    is_direct &= extra[side] >= 0 && extra[side] < windows.stride[side];
  }
  F::ConvTranspose2dFuncOptions options;
  options.stride(windows.stride).dilation(windows.dilation).groups(node.integer("group", 1));
  if (is_direct)
    return like_input(
        node, F::conv_transpose2d(input, weight, options.bias(node[2]).padding(windows.before).output_padding(extra)));
  const Pair cropped(-windows.before[0], -windows.before[1]);
  const Tensor sums = padded(F::conv_transpose2d(input, weight, options), cropped, sum_of(extra, cropped));
  return like_input(node, node[2].defined() ? sums + node[2].view({-1, 1, 1}) : sums);
}

Windows pool_windows(const NodeCall& node, const Tensor& input) {
  require(node.has("kernel_shape"), "the attribute \"kernel_shape\" is missing");
  Windows windows(node, pair_of(node, "kernel_shape", 1));
  windows.fit(input, /*is_pool=*/true, node.integer("ceil_mode", 0) != 0);
  return windows;
}

Tensor max_pool(NodeCall& node) {
  const Tensor input = as_planes(node[0].dtype() == kUInt8 ? node[0].to(kFloat32) : node[0]);
  const Windows windows = pool_windows(node, input);
  auto options = F::MaxPool2dFuncOptions(windows.kernel).stride(windows.stride).dilation(windows.dilation);
  const bool is_direct = windows.suits_pools() && windows.overhang == Pair(0);
  const Pair added = is_direct ? Pair(0) : windows.before;
  if (is_direct) options.padding(windows.before);
  const Tensor source = is_direct ? input : padded(input, added, sum_of(windows.after, windows.overhang), -HUGE_VAL);
  if (!node.wants_output(1)) return like_input(node, F::max_pool2d(source, options)).to(node[0].dtype());

  // ONNX counts through the whole tensor, and maybe down the columns.
  const auto [output, places] = F::max_pool2d_with_indices(source, options);
  const std::int64_t height = input.size(2);
  const std::int64_t width = input.size(3);
  const Tensor rows = div(places, source.size(3), "floor") - added[0];
  const Tensor columns = remainder(places, source.size(3)) - added[1];
  const Tensor planes = arange(input.size(0) * input.size(1), kInt64).view({input.size(0), input.size(1), 1, 1});
  const Tensor within = node.integer("storage_order", 0) == 0 ? rows * width + columns : columns * height + rows;
  node.more_outputs = {like_input(node, within + planes * (height * width))};
  return like_input(node, output).to(node[0].dtype());
}

Tensor average_pool(NodeCall& node) {
  const Tensor input = as_planes(node[0]);
  const Windows windows = pool_windows(node, input);
  const bool counts_padding = node.integer("count_include_pad", 0) != 0;
  if (windows.suits_pools() && windows.dilation == Pair(1)) {
    return like_input(node, F::avg_pool2d(input, F::AvgPool2dFuncOptions(windows.kernel)
                                                     .stride(windows.stride)
                                                     .padding(windows.before)
                                                     .ceil_mode(windows.overhang != Pair(0))
                                                     .count_include_pad(counts_padding)));
  }
  const auto sums = [&](const Tensor& planes, double padding) {
    const Tensor source = padded(padded(planes, windows.before, windows.after, padding), 0, windows.overhang);
    require(source.size(2) >= windows.extent(0) && source.size(3) >= windows.extent(1),
            "the window does not fit in the padded input, of ", node[0].sizes());
    return F::conv2d(source, ones({1, 1, windows.kernel[0], windows.kernel[1]}, input.dtype()),
                     F::Conv2dFuncOptions().stride(windows.stride).dilation(windows.dilation));
  };
  const Tensor counts = sums(ones({1, 1, input.size(2), input.size(3)}, input.dtype()), counts_padding ? 1 : 0);
  const Tensor means = sums(input.flatten(0, 1).unsqueeze(1), 0) / counts;
  return like_input(node, means.view(with_sides(input, means.size(2), means.size(3))));
}

Tensor max_unpool(NodeCall& node) {
  const Tensor input = as_planes(node[0]);
  const Windows windows = pool_windows(node, input);
  const auto side = [&](int axis) {
    return (std::min(input.size(axis + 2), kMaxOption) - 1) * windows.stride[axis] - windows.before[axis] -
           windows.after[axis] + windows.kernel[axis];
  };
  Shape shape = node.integers_at("", 2);
  if (shape.empty()) shape = like_input(node, placeholder(with_sides(input, side(0), side(1)), input.dtype())).sizes();
  // The indices count through the whole tensor, which is therefore one plane.
  const auto options = F::MaxUnpool2dFuncOptions().output_size({1, checked_numel(shape, input.dtype())});
  return F::max_unpool2d(input.view({1, 1, -1}), node[1].view({1, 1, -1}), options).view(shape);
}

Shape dims_from(std::int64_t first, const Tensor& tensor) {
  require(first < tensor.dim(), "expected more than ", first, " dimensions, got ", tensor.sizes());
  Shape dims;
  for (; first < tensor.dim(); ++first) dims.push_back(first);
  return dims;
}

Tensor global_average_pool(NodeCall& node) { return mean(node[0], dims_from(2, node[0]), true); }

Tensor global_max_pool(NodeCall& node) {
  return node[0].dim() == 4 ? F::adaptive_max_pool2d(node[0], {1}) : amax(node[0], dims_from(2, node[0]), true);
}

template <class Options>
Options with_affine(Options options, const NodeCall& node, const Tensor& weight, const Tensor& bias) {
  return options.eps(node.real("epsilon", 1e-5F)).weight(weight).bias(bias);
}

Tensor batch_normalization(NodeCall& node) {
  return F::batch_norm(node[0], node[3], node[4], with_affine(F::BatchNormFuncOptions(), node, node[1], node[2]));
}

Tensor instance_normalization(NodeCall& node) {
  // Unlike instance_norm, this takes planes of one cell.
  return F::group_norm(node[0], with_affine(F::GroupNormFuncOptions(node[0].size(1)), node, node[1], node[2]));
}

Tensor group_normalization(NodeCall& node) {
  // Before opset 21, there is a value for each group.
  const auto for_each_channel = [&](const Tensor& values) {
    return values.view({-1, 1}).expand({-1, node[0].size(1) / std::max<std::int64_t>(values.numel(), 1)}).flatten();
  };
  return F::group_norm(node[0], with_affine(F::GroupNormFuncOptions(node.integer("num_groups")), node,
                                            for_each_channel(node[1]), for_each_channel(node[2])));
}

Tensor layer_normalization(NodeCall& node) {
  const Tensor& input = node[0];
  const std::size_t axis = checked_dim(input.sizes(), node.integer("axis", -1));
  const Shape last = input.sizes().slice(axis);
  if (node.output_count() > 1) {
    const Shape dims = dims_from(static_cast<std::int64_t>(axis), input);
    const Tensor centre = mean(input, dims, true);
    node.more_outputs = {centre, rsqrt(mean(pow(input - centre, 2), dims, true) + node.real("epsilon", 1e-5F))};
  }
  if (node[1].sizes() == last && (!node[2].defined() || node[2].sizes() == last))
    return F::layer_norm(input, with_affine(F::LayerNormFuncOptions(last), node, node[1], node[2]));
  const Tensor scaled = F::layer_norm(input, with_affine(F::LayerNormFuncOptions(last), node, {}, {})) * node[1];
  return node[2].defined() ? scaled + node[2] : scaled;
}

Tensor lp_normalization(NodeCall& node) {
  // The least divisor only keeps a vector of zeros from becoming NaN.
  return F::normalize(node[0], F::NormalizeFuncOptions()
                                   .p(static_cast<double>(node.integer("p", 2)))
                                   .dim(node.integer("axis", -1))
                                   .eps(0x1p-126));
}

Tensor grid_sample(NodeCall& node) {
  const std::string_view mode = node.text("mode", "linear");
  return F::grid_sample(node[0], node[1],
                        F::GridSampleFuncOptions()
                            .mode(mode == "nearest"         ? kNearest
                                  : mode.ends_with("cubic") ? kBicubic
                                                            : kBilinear)
                            .padding_mode(node.text("padding_mode", "zeros"))
                            .align_corners(node.integer("align_corners", 0) != 0));
}

Tensor affine_grid(NodeCall& node) {
  return F::affine_grid(node[0], node.integers_at("", 1), node.integer("align_corners", 0) != 0);
}

#define KERNLET_WINDOWS "auto_pad=NOTSET|VALID|SAME_UPPER|SAME_LOWER dilations kernel_shape<3 pads strides"

constexpr OperatorType kOperators[] = {
    {"Conv", "TTt", KERNLET_WINDOWS " group", conv},
    {"ConvTranspose", "TTt", KERNLET_WINDOWS " group output_padding output_shape", conv_transpose},
    {"MaxPool", "T", KERNLET_WINDOWS " ceil_mode storage_order", max_pool, 2},
    {"AveragePool", "T", KERNLET_WINDOWS " ceil_mode count_include_pad", average_pool},
    {"MaxUnpool", "TTv", "kernel_shape<3 pads strides", max_unpool},
    {"GlobalAveragePool", "T", "", global_average_pool},
    {"GlobalMaxPool", "T", "", global_max_pool},
    {"BatchNormalization", "TTTTT", "epsilon momentum spatial=1 training_mode=0", batch_normalization},
    {"InstanceNormalization", "TTT", "epsilon", instance_normalization},
    {"GroupNormalization", "TTT", "epsilon num_groups stash_type=1|11", group_normalization},
    {"LayerNormalization", "TTt", "axis epsilon stash_type=1|11", layer_normalization, 3},
    {"LpNormalization", "T", "axis p=1|2", lp_normalization},
    {"GridSample", "TT",
     "align_corners mode=linear|bilinear|nearest|cubic|bicubic padding_mode=zeros|border|reflection", grid_sample},
    {"AffineGrid", "TV", "align_corners", affine_grid},
};

}  // namespace

std::span<const OperatorType> layer_operators() { return kOperators; }

}  // namespace kernlet::onnx
