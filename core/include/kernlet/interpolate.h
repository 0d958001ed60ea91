#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

namespace kernlet::nn::functional {

struct InterpolateFuncOptions {
  using mode_t = OneOf<kNearest, kNearestExact, kBilinear, kBicubic>;

  KERNLET_OPTION(std::optional<Pair>, size);
  KERNLET_OPTION(std::optional<RealPair>, scale_factor);
  KERNLET_OPTION(mode_t, mode, kNearest);
  KERNLET_OPTION(std::optional<bool>, align_corners);
  KERNLET_OPTION(bool, antialias, false);

  // Braces, and the vectors that libtorch asks for.
  auto& size(const std::int64_t (&sides)[2]) { return size(Pair(sides[0], sides[1])); }
  auto& size(const std::vector<std::int64_t>& sides) { return size(pair_of(sides)); }
  auto& scale_factor(const double (&factors)[2]) { return scale_factor(RealPair(factors[0], factors[1])); }
  auto& scale_factor(const std::vector<double>& factors) { return scale_factor(pair_of(factors)); }

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    using Self = InterpolateFuncOptions;
    field("size", &Self::size_, "Height and width of the result. Give this or a scale factor.");
    field("scale_factor", &Self::scale_factor_, "Multiplies the height and width, which are then rounded down.");
    field("mode", &Self::mode_, "How values between pixel centres are found.");
    field("align_corners", &Self::align_corners_,
          "Whether the corner pixels' centres line up, rather than their outer edges. For bilinear and bicubic.");
    field("antialias", &Self::antialias_,
          "Whether shrinking averages all the pixels it passes over, as Pillow does. For bilinear and bicubic.");
  }

 private:
  template <class T>
  static PairOf<T> pair_of(const std::vector<T>& values) {
    if (values.size() != 2) throw Error("InterpolateFuncOptions", "expected two values, for the height and the width");
    return {values[0], values[1]};
  }
};

/// Resizes a [N, C, H, W] input. The nearest modes also take uint8.
Tensor interpolate(const Tensor& input, const InterpolateFuncOptions& options);

}  // namespace kernlet::nn::functional
