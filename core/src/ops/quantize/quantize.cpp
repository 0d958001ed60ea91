#include "ops/quantize/quantize.h"

#include "base/parallel.h"

namespace kernlet::quantization {
namespace {

template <class From, class To, class Convert>
void convert_all(const Tensor& input, const Tensor& output, const Convert& convert) {
  const From* const source = elements<From>(input);
  To* const target = elements<To>(output);
  parallel_blocks(input.numel(), 1 << 14, 1, [&](std::int64_t first, std::int64_t count) {
    std::transform(source + first, source + first + count, target + first, convert);
  });
}

}  // namespace

void require_quantized(const Tensor& quantized, const char* name) {
  require_defined(quantized, name);
  require(quantized.dtype() == kUInt8 || quantized.dtype() == kInt32, "expected ", name,
          " to be quantized, uint8 for quint8 or int32 for qint32, got ", quantized.dtype(),
          "; quantize converts floats");
}

RealRange checked_range(float min, float max) {
  require(std::isfinite(min) && std::isfinite(max), "expected a range that is finite as float32, got [", min, ", ", max,
          "]");
  require(min <= max, "expected a range whose minimum is at most its maximum, got [", min, ", ", max, "]");
  return {min, max};
}

namespace {

Quantized check_quantize(const Tensor& input, float min, float max, const QuantizeOptions& options) {
  require_defined(input, "input");
  require(input.dtype() == kFloat32, "expected input to be float32, got ", input.dtype(),
          "; convert it with to('float32')");
  const RealRange range = quantize_range(checked_range(min, max));
  return {placeholder(input.sizes(), options.dtype()), range.min, range.max};
}

void run_quantize(const Quantized& result, const Tensor& input, float /*min*/, float /*max*/,
                  const QuantizeOptions& options) {
  const RealRange range{result.output_min, result.output_max};
  if (options.dtype() == kUInt8) {
    convert_all<float, std::uint8_t>(input, result.output, Quantizer<std::uint8_t>(range));
  } else {
    convert_all<float, std::int32_t>(input, result.output, Quantizer<std::int32_t>(range));
  }
}

Tensor check_dequantize(const Tensor& input, float /*min*/, float /*max*/) {
  require_quantized(input, "input");
  return placeholder(input.sizes(), kFloat32);
}

void run_dequantize(const Tensor& output, const Tensor& input, float min, float max) {
  const RealRange range{min, max};  // As given, even reversed, as in TensorFlow.
  if (input.dtype() == kUInt8) {
    convert_all<std::uint8_t, float>(input, output, Dequantizer<std::uint8_t>(range));
  } else {
    convert_all<std::int32_t, float>(input, output, Dequantizer<std::int32_t>(range));
  }
}

constexpr Operator kQuantize{{"quantize", "input min max options?", Gives::kChosen}, check_quantize, run_quantize};
constexpr Operator kDequantize{{"dequantize", "input min max", Gives::kFloat32}, check_dequantize, run_dequantize};
const Registration kRegistration("quantize", {&kQuantize, &kDequantize});

}  // namespace
}  // namespace kernlet::quantization

namespace kernlet {

Quantized quantize(const Tensor& input, float min, float max, const QuantizeOptions& options) {
  return quantization::kQuantize(input, min, max, options);
}

Tensor dequantize(const Tensor& input, float min, float max) { return quantization::kDequantize(input, min, max); }

}  // namespace kernlet
