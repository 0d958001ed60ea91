#pragma once

#include <kernlet/gradient.h>

namespace kernlet::nn::functional {

struct InterpolateFuncOptions {
  using mode_t = OneOf<kNearest, kNearestExact, kBilinear, kBicubic, kArea>;

  KERNLET_OPTION(std::optional<Pair>, size);
  KERNLET_OPTION(std::optional<RealPair>, scale_factor);
  KERNLET_OPTION(mode_t, mode, kNearest);
  KERNLET_OPTION(std::optional<bool>, align_corners);
  KERNLET_OPTION(bool, antialias, false);
  KERNLET_OPTION(std::optional<bool>, recompute_scale_factor);
  KERNLET_OPTION(Tensor, out);

  // Braces alone would not reach through the optionals.
  auto& size(const std::int64_t (&sides)[2]) { return size(Pair(sides[0], sides[1])); }
  auto& scale_factor(const double (&factors)[2]) { return scale_factor(RealPair(factors[0], factors[1])); }

  static constexpr StructInfo kInfo{"InterpolateFuncOptions", "UpsampleOptions"};
  static void fields(auto&& field) {
    using Self = InterpolateFuncOptions;
    field("size", &Self::size_, "Height and width of the result. Give this or a scale factor.");
    field("scale_factor", &Self::scale_factor_, "Multiplies the height and width, which are then rounded down.");
    field("mode", &Self::mode_, "How values between pixel centres are found.");
    field("align_corners", &Self::align_corners_,
          "Whether the corner pixels' centres line up, rather than their outer edges. For bilinear and bicubic.");
    field("antialias", &Self::antialias_,
          "Whether shrinking averages all the pixels it passes over, as Pillow does. For bilinear and bicubic.");
    field("recompute_scale_factor", &Self::recompute_scale_factor_,
          "Whether the scale factor only gives the size, from which the scale is then worked out.");
    field("out", &Self::out_, detail::kOutHelp);
  }
};

/// Resizes `[N, C, H, W]`. Every mode but area also takes uint8.
Tensor interpolate(const Tensor& input, const InterpolateFuncOptions& options);

/// The gradient of `interpolate`.
InputGradients interpolate_backward(const Tensor& grad_output, const Tensor& input,
                                    const InterpolateFuncOptions& options, Only only = {});

}  // namespace kernlet::nn::functional
