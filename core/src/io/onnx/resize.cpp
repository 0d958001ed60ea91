// Resize has more ways to place and to weigh its taps than `interpolate`. Where the specification's reference and
// onnxruntime differ, this follows onnxruntime, which also computes its positions in float32.
#include <cmath>

#include "base/cubic.h"
#include "io/onnx/importer.h"
#include "ops/resize/resample.h"

namespace kernlet::onnx {
namespace {

struct ResizeOptions {
  std::string mode;
  std::string coordinates;
  std::string nearest_mode;
  double cubic_coeff_a = 0;
  bool exclude_outside = false;
  bool antialias = false;
  Pair size;
  RealPair scale;
  RealPair roi_start;
  RealPair roi_end;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("mode", &ResizeOptions::mode);
    field("coordinates", &ResizeOptions::coordinates);
    field("nearest_mode", &ResizeOptions::nearest_mode);
    field("cubic_coeff_a", &ResizeOptions::cubic_coeff_a);
    field("exclude_outside", &ResizeOptions::exclude_outside);
    field("antialias", &ResizeOptions::antialias);
    field("size", &ResizeOptions::size);
    field("scale", &ResizeOptions::scale);
    field("roi_start", &ResizeOptions::roi_start);
    field("roi_end", &ResizeOptions::roi_end);
  }
};

class Axis {
 public:
  Axis(const Tensor& planes, const ResizeOptions& options, int side)
      : options_(options),
        side_(side),
        input_(planes.size(side - 2)),
        scale_(static_cast<float>(options.scale[side])) {}

  /// Where an output cell lies in the input.
  float position(std::int64_t cell) const {
    const std::string_view rule = options_.coordinates;
    const auto x = static_cast<float>(cell);
    const auto input = static_cast<float>(input_);
    const auto output = static_cast<float>(options_.size[side_]);
    if (rule == "tf_crop_and_resize") {
      const auto start = static_cast<float>(options_.roi_start[side_]);
      const auto end = static_cast<float>(options_.roi_end[side_]);
      return output > 1 ? start * (input - 1) + x * (end - start) * (input - 1) / (output - 1)
                        : (start + end) * (input - 1) / 2;
    }
    if (scale_ == 1 || rule == "asymmetric") return x / scale_;
    if (rule == "align_corners") return output > 1 ? x * (input - 1) / (output - 1) : 0;
    if (rule == "tf_half_pixel_for_nn") return (x + 0.5F) / scale_;
    if (rule == "pytorch_half_pixel" && output == 1) return 0;
    if (rule != "half_pixel_symmetric") return (x + 0.5F) / scale_ - 0.5F;
    return static_cast<float>(input / 2 * (1 - output / (scale_ * input)) + (x + 0.5) / scale_ - 0.5);
  }

  /// False where a crop reaches outside the input.
  bool has_value(float at) const { return !crops_ || (at >= 0 && at <= static_cast<float>(input_ - 1)); }

  void add_taps(std::int64_t cell, resize::AddTap add_tap) const {
    const float at = position(cell);
    if (!has_value(at)) return;
    if (is_nearest_) return add_tap(clamped(nearest(at)), 1);
    const double stretch = options_.antialias ? std::clamp<double>(1 / scale_, 1, 2 * static_cast<double>(input_)) : 1;
    const double reach = is_cubic_ ? 2 * stretch : stretch;
    const auto for_each_tap = [&](const auto& visit) {
      const auto end = static_cast<std::int64_t>(std::ceil(at + reach));
      for (auto place = static_cast<std::int64_t>(std::floor(at - reach)) + 1; place < end; ++place) {
        const auto tap = static_cast<double>(place);
        const double distance = std::abs(tap - at) / stretch;
        const double weight =
            !is_cubic_ ? 1 - distance
                       : cubic_weights(distance - std::floor(distance), options_.cubic_coeff_a)[distance < 1 ? 1 : 0];
        if (!options_.exclude_outside || static_cast<double>(clamped(tap)) == tap) visit(clamped(tap), weight);
      }
    };
    double total = 0;
    for_each_tap([&](std::int64_t /*tap*/, double weight) { total += weight; });
    for_each_tap([&](std::int64_t tap, double weight) { add_tap(tap, weight / total); });
  }

 private:
  std::int64_t clamped(double at) const {
    return static_cast<std::int64_t>(std::clamp(at, 0.0, static_cast<double>(input_ - 1)));
  }

  double nearest(double at) const {
    const std::string_view rule = options_.nearest_mode;
    if (rule == "ceil" || (rule == "simple" && scale_ < 1)) return std::ceil(at);
    if (rule == "floor" || rule == "simple") return std::floor(at);
    return rule == "round_prefer_ceil" ? std::floor(at + 0.5) : std::ceil(at - 0.5);
  }

  const ResizeOptions& options_;
  int side_;
  std::int64_t input_;
  float scale_;
  bool crops_ = options_.coordinates == "tf_crop_and_resize";
  bool is_nearest_ = options_.mode == "nearest";
  bool is_cubic_ = options_.mode == "cubic";
};

Tensor check(const Tensor& input, const ResizeOptions& options) {
  require_floating(input, "input");
  require_at_least({input.size(-2), input.size(-1)}, "the input's sides", 1);
  require_at_least(options.size, "the result's sides", 0);
  return placeholder(with_sides(input, options.size[0], options.size[1]), input.dtype());
}

void run(const Tensor& output, const Tensor& input, const ResizeOptions& options) {
  const Axis axes[] = {{input, options, 0}, {input, options, 1}};
  resize::resample(input, output,
                   [&](int side, std::int64_t cell, resize::AddTap add_tap) { axes[side].add_taps(cell, add_tap); });
}

/// Of the last two dimensions. It is not registered, since only the importer calls it.
constexpr Operator kResize{{"resize", "input options", Gives::kFloating}, check, run};

/// What a node asks of one dimension.
struct Change {
  std::int64_t size;
  double scale = 1;
  double roi_start = 0;
  double roi_end = 1;

  bool operator==(const Change&) const = default;
};

std::vector<Change> changes_of(const NodeCall& node) {
  const Shape& shape = node[0].sizes();
  const bool is_old = node.opset < 11;
  const std::vector<double> scales = node.reals_at(is_old ? 1 : 2);
  const Shape sizes = node.integers_at("", 3);
  const bool crops = node.text("coordinate_transformation_mode", "") == "tf_crop_and_resize";
  const std::vector<double> roi = crops ? node.reals_at(1) : std::vector<double>();
  Shape axes = node.integers("axes");
  for (std::int64_t dim = 0; !node.has("axes") && dim < node[0].dim(); ++dim) axes.push_back(dim);
  const std::size_t count = axes.size();
  require(scales.size() + sizes.size() == count && (scales.empty() || sizes.empty()) &&
              roi.size() == (crops ? 2 * count : 0),
          "expected scales or sizes, and any roi, for ", count, " axes");

  const std::string_view policy = sizes.empty() ? "stretch" : node.text("keep_aspect_ratio_policy", "stretch");
  std::vector<Change> changes;
  for (const std::int64_t size : shape) changes.push_back({size});
  float common = policy == "not_larger" ? HUGE_VALF : 0;
  for (int pass = 0; pass < 2; ++pass) {
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t dim = checked_dim(shape, axes[index]);
      const auto cells = static_cast<float>(shape[dim]);
      float scale = sizes.empty() ? static_cast<float>(scales[index]) : static_cast<float>(sizes[index]) / cells;
      if (policy != "stretch")
        scale = common = policy == "not_larger" ? std::min(common, scale) : std::max(common, scale);
      require(scale > 0 && scale * cells < 0x1p31F, "expected a positive scale that gives a side below 2^31, got ",
              scale);
      const auto scaled = static_cast<std::int64_t>(policy == "stretch" ? scale * cells : std::round(scale * cells));
      changes[dim] = {policy == "stretch" && !sizes.empty() ? sizes[index] : scaled, scale, crops ? roi[index] : 0,
                      crops ? roi[count + index] : 1};
    }
  }
  return changes;
}

Tensor resize_planes(const Tensor& planes, const NodeCall& node, const Change& rows, const Change& columns) {
  const bool is_old = node.opset < 11;
  const std::string_view mode = node.text("mode", "nearest");
  const ResizeOptions options{
      std::string(mode == "bilinear" ? "linear" : mode),
      std::string(node.text("coordinate_transformation_mode", is_old ? "asymmetric" : "half_pixel")),
      std::string(node.text("nearest_mode", is_old ? "simple" : "round_prefer_floor")),
      node.real("cubic_coeff_a", -0.75F),
      node.integer("exclude_outside", 0) != 0,
      node.integer("antialias", 0) != 0,
      {rows.size, columns.size},
      {rows.scale, columns.scale},
      {rows.roi_start, columns.roi_start},
      {rows.roi_end, columns.roi_end},
  };
  Tensor result = kResize(planes, options);
  for (int side = 0; side < 2 && options.coordinates == "tf_crop_and_resize"; ++side) {
    const Axis axis(planes, options, side);
    const Tensor inside = empty(side == 0 ? Shape{rows.size, 1} : Shape{columns.size}, kBool);
    for (std::int64_t cell = 0; cell < inside.numel(); ++cell)
      elements<bool>(inside)[cell] = axis.has_value(axis.position(cell));
    result = where(inside, result, node.real("extrapolation_value", 0));
  }
  return result;
}

Tensor resized(NodeCall& node) {
  const std::vector<Change> changes = changes_of(node);
  // A scale too near 1 to change any size changes no value either, as in onnxruntime and PyTorch.
  const auto stays = [](const Change& change, std::int64_t size) { return change == Change{size, change.scale}; };
  if (std::ranges::equal(changes, node[0].sizes(), stays)) return node[0];
  Tensor result =
      is_floating_point(node[0].dtype()) ? node[0] : node[0].to(node[0].dtype() == kUInt8 ? kFloat32 : kFloat64);
  for (std::size_t dim = 0; dim < changes.size(); ++dim) {
    Shape shape = result.sizes();
    const Around around(shape, dim);
    if (dim + 2 == changes.size())
      return resize_planes(result, node, changes[dim], changes[dim + 1]).to(node[0].dtype());
    if (changes[dim] == Change{around.length}) continue;
    shape[dim] = changes[dim].size;
    result = resize_planes(result.view({around.outer, around.length, around.inner}), node, changes[dim], {around.inner})
                 .view(shape);
  }
  return result.to(node[0].dtype());
}

constexpr OperatorType kOperators[] = {
    {"Resize", "Tvvv",
     "antialias axes cubic_coeff_a exclude_outside extrapolation_value mode=nearest|linear|cubic "
     "coordinate_transformation_mode=half_pixel|half_pixel_symmetric|pytorch_half_pixel|align_corners|asymmetric|"
     "tf_half_pixel_for_nn|tf_crop_and_resize keep_aspect_ratio_policy=stretch|not_larger|not_smaller "
     "nearest_mode=round_prefer_floor|round_prefer_ceil|floor|ceil",
     resized},
    {"Upsample", "TV", "mode=nearest|linear|bilinear", resized},
};

}  // namespace

std::span<const OperatorType> resize_operators() { return kOperators; }

}  // namespace kernlet::onnx
