#include <cstring>
#include <optional>

#include "base/parallel.h"
#include "ops/quantize/quantize.h"
#include "ops/quantize/requantizer.h"

namespace kernlet::quantization {
namespace {

/// The output is written in blocks of about this many quantized values, all inputs to each while it is in the cache.
constexpr std::int64_t kBlock = kL1Cache / 2;
/// A table costs about as much as requantizing this many quantized values one by one.
constexpr std::int64_t kValuesWorthATable = 512;

/// One input, seen as rows that each fill a stretch of the output's rows.
template <class Q>
class Source {
 public:
  Source(const Tensor& quantized, std::int64_t rows, std::int64_t column, RealRange from, RealRange to)
      : quantized_(elements<Q>(quantized)),
        length_(quantized.numel() / rows),
        column_(column),
        copies_(from == to),
        dequantize_(from),
        quantize_(to) {
    if (std::is_same_v<Q, std::uint8_t> && !copies_ && quantized.numel() >= kValuesWorthATable)
      requantizer_.emplace(from, to);
  }

  std::int64_t end_column() const { return column_ + length_; }

  /// Writes its share of `rows` rows from `row` on, within the output's columns [begin, end).
  /// With several rows, those are all the columns.
  void write(Q* output, std::int64_t pitch, std::int64_t row, std::int64_t rows, std::int64_t begin,
             std::int64_t end) const {
    begin = std::max(begin, column_);
    const std::int64_t length = std::min(end, end_column()) - begin;
    if (length <= 0) return;
    const Q* source = quantized_ + row * length_ + begin - column_;
    Q* target = output + row * pitch + begin;
    if constexpr (std::is_same_v<Q, std::uint8_t>) {
      if (requantizer_) {
        requantizer_->requantize({source, target, offset(rows), offset(length), offset(pitch)});
        return;
      }
    }
    for (; rows > 0; --rows, source += length, target += pitch) {
      if (copies_) {
        std::copy_n(source, length, target);
      } else {
        std::transform(source, source + length, target, [this](Q q) { return quantize_(dequantize_(q)); });
      }
    }
  }

 private:
  const Q* quantized_;
  std::int64_t length_;
  std::int64_t column_;
  bool copies_;
  Dequantizer<Q> dequantize_;
  Quantizer<Q> quantize_;
  std::optional<Requantizer> requantizer_;
};

template <class Q>
void concatenate(std::int64_t concat_dim, const std::vector<Tensor>& values, const std::vector<float>& mins,
                 const std::vector<float>& maxes, RealRange range, const Tensor& output) {
  std::int64_t rows = 1;
  for (std::int64_t dim = 0; dim < concat_dim; ++dim) rows *= output.size(dim);
  const std::int64_t pitch = output.numel() / rows;
  std::vector<Source<Q>> sources;
  sources.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    sources.emplace_back(values[i], rows, i == 0 ? 0 : sources.back().end_column(), RealRange{mins[i], maxes[i]},
                         range);
  }

  Q* const quantized = elements<Q>(output);
  const std::int64_t block_rows = std::max<std::int64_t>(1, kBlock / pitch);
  const std::int64_t across = ceil_div(pitch, kBlock);
  const double cost = kBlock * (sizeof(Q) == 1 ? 0.05 : 2);
  parallel_for(ceil_div(rows, block_rows) * across, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t block = begin; block < end; ++block) {
      const std::int64_t row = block / across * block_rows;
      const std::int64_t column = block % across * kBlock;
      for (const Source<Q>& source : sources) {
        source.write(quantized, pitch, row, std::min(block_rows, rows - row), column, column + kBlock);
      }
    }
  });
}

Quantized check(std::int64_t concat_dim, const std::vector<Tensor>& values, const std::vector<float>& input_mins,
                const std::vector<float>& input_maxes) {
  require(!values.empty(), "expected at least one tensor in values, got none");
  require(input_mins.size() == values.size() && input_maxes.size() == values.size(),
          "expected one of input_mins and one of input_maxes for each of the ", values.size(), " values, got ",
          input_mins.size(), " and ", input_maxes.size());
  const Tensor& first = values.front();
  require_quantized(first, "values");
  require(first.dim() > 0, "expected values with at least one dimension, got a scalar");
  require(concat_dim >= 0 && concat_dim < first.dim(), "expected concat_dim from 0 to ", first.dim() - 1, " for shape ",
          first.sizes(), ", got ", concat_dim);

  Shape shape = first.sizes();
  shape[concat_dim] = 0;
  RealRange all{input_mins.front(), input_maxes.front()};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Tensor& value = values[i];
    require_quantized(value, "values");
    require(value.dtype() == first.dtype(), "expected values of one dtype, got ", first.dtype(), " and ",
            value.dtype());
    bool matches = value.dim() == first.dim();
    for (std::int64_t dim = 0; matches && dim < first.dim(); ++dim)
      matches = dim == concat_dim || value.size(dim) == shape[dim];
    require(matches, "expected shapes that differ only in dimension ", concat_dim, ", got ", first.sizes(), " and ",
            value.sizes());
    shape[concat_dim] += value.size(concat_dim);
    checked_numel(shape, first.dtype());
    const RealRange range = checked_range(input_mins[i], input_maxes[i]);
    all = {std::min(all.min, range.min), std::max(all.max, range.max)};
  }
  const RealRange range = concat_range(all, first.dtype() == kInt32);
  return {placeholder(std::move(shape), first.dtype()), range.min, range.max};
}

void run(const Quantized& result, std::int64_t concat_dim, const std::vector<Tensor>& values,
         const std::vector<float>& input_mins, const std::vector<float>& input_maxes) {
  (result.output.dtype() == kUInt8 ? concatenate<std::uint8_t>
                                   : concatenate<std::int32_t>)(concat_dim, values, input_mins, input_maxes,
                                                                {result.output_min, result.output_max}, result.output);
}

std::int64_t before_concat_dim(std::int64_t /*rank*/, ArgumentList arguments) {
  return *static_cast<const std::int64_t*>(arguments[0]);
}

constexpr Operator kQuantizedConcat{
    {"quantized_concat", "concat_dim values input_mins input_maxes", Gives::kSame, before_concat_dim}, check, run};
const Registration kRegistration("quantize", {&kQuantizedConcat});

}  // namespace
}  // namespace kernlet::quantization

namespace kernlet {

Quantized quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                           const std::vector<float>& input_mins, const std::vector<float>& input_maxes) {
  return quantization::kQuantizedConcat(concat_dim, values, input_mins, input_maxes);
}

}  // namespace kernlet
