#include "ops/trace.h"

#include "ops/quantize/range.h"

namespace kernlet::trace {
namespace {

using quantization::Dequantizer;
using quantization::Quantizer;
using quantization::RealRange;

template <class Q>
void add_steps(QuantizedConcat& trace, RealRange from, RealRange to) {
  const Dequantizer<Q> dequantizer(from);
  const Quantizer<Q> quantizer(to);
  trace.step = dequantizer.step;
  trace.base = dequantizer.base;
  trace.real = dequantizer(static_cast<Q>(trace.code));
  trace.copied = from == to;
  trace.scale = quantizer.scale;
  trace.offset = quantizer.offset;
}

QuantizedConcat explain(std::int64_t concat_dim, const std::vector<Tensor>& values,
                        const std::vector<float>& input_mins, const std::vector<float>& input_maxes,
                        std::int64_t index) {
  const auto [output, min, max] = kernlet::quantized_concat(concat_dim, values, input_mins, input_maxes);
  QuantizedConcat trace{};
  trace.value = traced_element(output, index);
  const std::int64_t joined_run = product(output.sizes(), concat_dim);
  std::int64_t along = index % joined_run;
  std::size_t input = 0;
  for (; along >= product(values[input].sizes(), concat_dim); ++input)
    along -= product(values[input].sizes(), concat_dim);
  trace.input = static_cast<std::int64_t>(input);
  trace.source = index / joined_run * product(values[input].sizes(), concat_dim) + along;
  trace.code = element(values[input], trace.source);
  const auto describe = output.dtype() == kUInt8 ? add_steps<std::uint8_t> : add_steps<std::int32_t>;
  describe(trace, {input_mins[input], input_maxes[input]}, {min, max});
  return trace;
}

constexpr Operator kQuantizedConcat{
    {"trace_quantized_concat", "concat_dim values input_mins input_maxes index", Gives::kOther}, explain};
const Registration kRegistration("quantize", {&kQuantizedConcat});

}  // namespace

QuantizedConcat quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                                 const std::vector<float>& input_mins, const std::vector<float>& input_maxes,
                                 std::int64_t index) {
  return kQuantizedConcat(concat_dim, values, input_mins, input_maxes, index);
}

}  // namespace kernlet::trace
