#pragma once

#include <kernlet/options.h>
#include <kernlet/tensor.h>

namespace kernlet {

/// Codes, and the real range they span. uint8 stands for TensorFlow's quint8, int32 for its qint32.
struct Quantized {
  Tensor output;
  float output_min;
  float output_max;
};

struct QuantizeOptions {
  using dtype_t = OneOf<kUInt8, kInt32>;

  KERNLET_OPTION(dtype_t, dtype, kUInt8);

  static constexpr int kPositional = 0;
  static constexpr int kRequired = 0;
  static void fields(auto&& field) {
    field("dtype", &QuantizeOptions::dtype_, "Type of the codes: uint8 for quint8, int32 for qint32.");
  }
};

/// TensorFlow's QuantizedConcat: joins `values` along `concat_dim`, recoded into one range that holds them all.
Quantized quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                           const std::vector<float>& input_mins, const std::vector<float>& input_maxes);

/// TensorFlow's QuantizeV2 in MIN_FIRST mode, of a float32 input. The range is widened to hold 0.
Quantized quantize(const Tensor& input, float min, float max, const QuantizeOptions& options = {});

/// TensorFlow's Dequantize in MIN_FIRST mode. The result is float32.
Tensor dequantize(const Tensor& input, float min, float max);

}  // namespace kernlet
