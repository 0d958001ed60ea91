#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/reference.h"

namespace kernlet::reference {
namespace {

using std::int64_t;

template <class Code>
constexpr double kSteps = sizeof(Code) == 1 ? 255.0 : 4294967295.0;
template <class Code>
constexpr float kLowest = std::numeric_limits<Code>::min();
/// The largest float that is a code.
template <class Code>
constexpr float kHighest = sizeof(Code) == 1 ? 255.0F : 2147483520.0F;

template <class Code>
struct Decoder {
  float step, base;

  Decoder(float min, float max)
      : step(static_cast<float>((max - min) / kSteps<Code>)),
        base((min == max ? min : std::round(min / step) * step) - kLowest<Code> * step) {}

  float operator()(Code code) const { return std::fma(static_cast<float>(code), step, base); }
};

template <class Code>
struct Encoder {
  float scale, zero;

  Encoder(float min, float max)
      : scale(min == max ? 0 : static_cast<float>(kSteps<Code> / (max - min))),
        zero(std::round(min * scale) - kLowest<Code>) {}

  Code operator()(float value) const {
    const float code = std::round(value * scale) - zero;
    return static_cast<Code>(std::isnan(code) ? kLowest<Code> : std::clamp(code, kLowest<Code>, kHighest<Code>));
  }
};

template <class Code>
void join(int64_t axis, const std::vector<Tensor>& values, const std::vector<float>& mins,
          const std::vector<float>& maxes, const Quantized& result) {
  int64_t rows = 1;
  for (int64_t outer = 0; outer < axis; ++outer) rows *= result.output.size(outer);
  const int64_t out_row = result.output.numel() / rows;
  const Encoder<Code> encode(result.output_min, result.output_max);
  Code* out = result.output.data_ptr<Code>();
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Decoder<Code> decode(mins[k], maxes[k]);
    const bool same_range = mins[k] == result.output_min && maxes[k] == result.output_max;
    const int64_t in_row = values[k].numel() / rows;
    const Code* in = values[k].data_ptr<Code>();
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t i = 0; i < in_row; ++i, ++in) out[row * out_row + i] = same_range ? *in : encode(decode(*in));
    }
    out += in_row;
  }
}

template <class From, class To>
Tensor map(const Tensor& input, const auto& convert) {
  Tensor output = empty(input.sizes(), dtype_of<To>);
  std::ranges::transform(input.data<From>(), output.data_ptr<To>(), convert);
  return output;
}

}  // namespace

Quantized quantized_concat(int64_t concat_dim, const std::vector<Tensor>& values, const std::vector<float>& input_mins,
                           const std::vector<float>& input_maxes) {
  const DType dtype = values[0].dtype();
  Shape shape = values[0].sizes();
  shape[concat_dim] = 0;
  for (const Tensor& value : values) shape[concat_dim] += value.size(concat_dim);
  Quantized result{empty(shape, dtype), std::min(0.0F, std::ranges::min(input_mins)), std::ranges::max(input_maxes)};
  if (dtype == kInt32) {
    result.output_max = std::max(std::abs(result.output_min), std::abs(result.output_max));
    result.output_min = -result.output_max;
  }
  if (result.output.numel() == 0) return result;
  (dtype == kUInt8 ? join<std::uint8_t> : join<std::int32_t>)(concat_dim, values, input_mins, input_maxes, result);
  return result;
}

Quantized quantize(const Tensor& input, float min, float max, const QuantizeOptions& options) {
  const float low = std::min(0.0F, min);
  const float high = std::max({0.0F, max, std::fma(std::max({1.0F, std::abs(min), std::abs(max)}), 0.01F, low)});
  return {options.dtype() == kUInt8 ? map<float, std::uint8_t>(input, Encoder<std::uint8_t>(low, high))
                                    : map<float, std::int32_t>(input, Encoder<std::int32_t>(low, high)),
          low, high};
}

Tensor dequantize(const Tensor& input, float min, float max) {
  return input.dtype() == kUInt8 ? map<std::uint8_t, float>(input, Decoder<std::uint8_t>(min, max))
                                 : map<std::int32_t, float>(input, Decoder<std::int32_t>(min, max));
}

}  // namespace kernlet::reference
