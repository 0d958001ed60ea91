#include "ops/quantization.h"

#include "runtime/parallel.h"

namespace kernlet {

using geometry::RealRange;
using runtime::Call;

namespace {

template <class From, class To, class Convert>
void convert_all(const Tensor& input, const Tensor& output, const Convert& convert) {
  const From* const source = input.data_ptr<From>();
  To* const target = output.data_ptr<To>();
  runtime::parallel_blocks(input.numel(), 1 << 14, 1, [&](std::int64_t first, std::int64_t count) {
    std::transform(source + first, source + first + count, target + first, convert);
  });
}

}  // namespace

void ops::require_codes(const Call& call, const Tensor& codes, const char* name) {
  call.require_defined(codes, name);
  call.require(codes.dtype() == kUInt8 || codes.dtype() == kInt32, "expected ", name,
               " to hold codes, uint8 for quint8 or int32 for qint32, got ", codes.dtype(),
               "; quantize makes them from floats");
}

RealRange ops::checked_range(const Call& call, float min, float max) {
  call.require(std::isfinite(min) && std::isfinite(max), "expected a range that is finite as float32, got [", min, ", ",
               max, "]");
  call.require(min <= max, "expected a range whose minimum is at most its maximum, got [", min, ", ", max, "]");
  return {min, max};
}

Quantized quantize(const Tensor& input, float min, float max, const QuantizeOptions& options) {
  constexpr Call kCall("quantize");
  kCall.require_defined(input, "input");
  kCall.require(input.dtype() == kFloat32, "expected input to be float32, got ", input.dtype(),
                "; convert it with to('float32')");
  const RealRange range = geometry::quantize_range(ops::checked_range(kCall, min, max));
  const Tensor output = kCall.empty(input.sizes(), options.dtype());
  if (output.dtype() == kUInt8) {
    convert_all<float, std::uint8_t>(input, output, geometry::Encoder<std::uint8_t>(range));
  } else {
    convert_all<float, std::int32_t>(input, output, geometry::Encoder<std::int32_t>(range));
  }
  return {output, range.min, range.max};
}

Tensor dequantize(const Tensor& input, float min, float max) {
  constexpr Call kCall("dequantize");
  ops::require_codes(kCall, input, "input");
  const RealRange range{min, max};  // As given, even reversed, as in TensorFlow.
  Tensor output = kCall.empty(input.sizes(), kFloat32);
  if (input.dtype() == kUInt8) {
    convert_all<std::uint8_t, float>(input, output, geometry::Decoder<std::uint8_t>(range));
  } else {
    convert_all<std::int32_t, float>(input, output, geometry::Decoder<std::int32_t>(range));
  }
  return output;
}

}  // namespace kernlet
