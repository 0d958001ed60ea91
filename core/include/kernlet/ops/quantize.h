#pragma once

#include <kernlet/options.h>

namespace kernlet {

/// Quantized values, and the real range they span. uint8 stands for TensorFlow's quint8, int32 for its qint32.
struct Quantized {
  Tensor output;
  float output_min = 0;
  float output_max = 0;

  static constexpr StructInfo kInfo{"Quantized"};
  static void fields(auto&& field) {
    field("output", &Quantized::output);
    field("output_min", &Quantized::output_min);
    field("output_max", &Quantized::output_max);
  }
};

struct QuantizeOptions {
  using dtype_t = OneOf<kUInt8, kInt32>;

  KERNLET_OPTION(dtype_t, dtype, kUInt8);

  static constexpr StructInfo kInfo{"QuantizeOptions"};
  static void fields(auto&& field) {
    field("dtype", &QuantizeOptions::dtype_, "Type of the quantized values: uint8 for quint8, int32 for qint32.");
  }
};

/// TensorFlow's QuantizedConcat: joins `values`, all uint8 or all int32, along `concat_dim`, requantized into one range
/// that holds them all. `input_mins` and `input_maxes` give the real range of each.
Quantized quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                           const std::vector<float>& input_mins, const std::vector<float>& input_maxes);

/// TensorFlow's QuantizeV2 in MIN_FIRST mode, of a float32 input. The range is widened to hold 0.
Quantized quantize(const Tensor& input, float min, float max, const QuantizeOptions& options = {});

/// TensorFlow's Dequantize in MIN_FIRST mode, of uint8 or int32 values that span `min` to `max`. It gives float32.
Tensor dequantize(const Tensor& input, float min, float max);

}  // namespace kernlet
