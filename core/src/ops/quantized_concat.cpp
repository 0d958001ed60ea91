#include <cstring>
#include <optional>

#include "ops/quantization.h"
#include "ops/recoder.h"
#include "runtime/parallel.h"

namespace kernlet {

using geometry::offset;
using geometry::RealRange;
using runtime::Call;

namespace {

/// The output is written in blocks of about this many codes, all inputs to each while it is in the cache.
constexpr std::int64_t kBlock = 16 << 10;
/// A table costs about as much as recoding this many codes one by one.
constexpr std::int64_t kCodesWorthATable = 512;

/// One input, seen as rows that each fill a stretch of the output's rows.
template <class Code>
class Source {
 public:
  Source(const Tensor& codes, std::int64_t rows, std::int64_t column, RealRange from, RealRange to)
      : codes_(codes.data_ptr<Code>()),
        length_(codes.numel() / rows),
        column_(column),
        copies_(from == to),
        decode_(from),
        encode_(to) {
    if (std::is_same_v<Code, std::uint8_t> && !copies_ && codes.numel() >= kCodesWorthATable)
      recoder_.emplace(from, to);
  }

  std::int64_t end_column() const { return column_ + length_; }

  /// Writes its share of `rows` rows from `row` on, within the output's columns [begin, end).
  /// With several rows, those are all the columns.
  void write(Code* output, std::int64_t pitch, std::int64_t row, std::int64_t rows, std::int64_t begin,
             std::int64_t end) const {
    begin = std::max(begin, column_);
    const std::int64_t length = std::min(end, end_column()) - begin;
    if (length <= 0) return;
    const Code* source = codes_ + row * length_ + begin - column_;
    Code* target = output + row * pitch + begin;
    if constexpr (std::is_same_v<Code, std::uint8_t>) {
      if (recoder_) {
        recoder_->recode({source, target, offset(rows), offset(length), offset(pitch)});
        return;
      }
    }
    for (; rows > 0; --rows, source += length, target += pitch) {
      if (copies_) {
        std::copy_n(source, length, target);
      } else {
        std::transform(source, source + length, target, [this](Code code) { return encode_(decode_(code)); });
      }
    }
  }

 private:
  const Code* codes_;
  std::int64_t length_;
  std::int64_t column_;
  bool copies_;
  geometry::Decoder<Code> decode_;
  geometry::Encoder<Code> encode_;
  std::optional<ops::ByteRecoder> recoder_;
};

template <class Code>
void concatenate(std::int64_t concat_dim, const std::vector<Tensor>& values, const std::vector<float>& mins,
                 const std::vector<float>& maxes, RealRange range, const Tensor& output) {
  std::int64_t rows = 1;
  for (std::int64_t dim = 0; dim < concat_dim; ++dim) rows *= output.size(dim);
  const std::int64_t pitch = output.numel() / rows;
  std::vector<Source<Code>> sources;
  sources.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    sources.emplace_back(values[i], rows, i == 0 ? 0 : sources.back().end_column(), RealRange{mins[i], maxes[i]},
                         range);
  }

  Code* const codes = output.data_ptr<Code>();
  const std::int64_t block_rows = std::max<std::int64_t>(1, kBlock / pitch);
  const std::int64_t across = geometry::ceil_div(pitch, kBlock);
  const double cost = kBlock * (sizeof(Code) == 1 ? 0.05 : 2);
  runtime::parallel_for(geometry::ceil_div(rows, block_rows) * across, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t block = begin; block < end; ++block) {
      const std::int64_t row = block / across * block_rows;
      const std::int64_t column = block % across * kBlock;
      for (const Source<Code>& source : sources) {
        source.write(codes, pitch, row, std::min(block_rows, rows - row), column, column + kBlock);
      }
    }
  });
}

}  // namespace

ops::Concatenation ops::check_quantized_concat(const Call& call, std::int64_t concat_dim,
                                               const std::vector<Tensor>& values, const std::vector<float>& input_mins,
                                               const std::vector<float>& input_maxes) {
  call.require(!values.empty(), "expected at least one tensor in values, got none");
  call.require(input_mins.size() == values.size() && input_maxes.size() == values.size(),
               "expected one of input_mins and one of input_maxes for each of the ", values.size(), " values, got ",
               input_mins.size(), " and ", input_maxes.size());
  const Tensor& first = values.front();
  require_codes(call, first, "values");
  call.require(first.dim() > 0, "expected values with at least one dimension, got a scalar");
  call.require(concat_dim >= 0 && concat_dim < first.dim(), "expected concat_dim from 0 to ", first.dim() - 1,
               " for shape ", first.sizes(), ", got ", concat_dim);

  Shape shape = first.sizes();
  shape[concat_dim] = 0;
  RealRange all{input_mins.front(), input_maxes.front()};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Tensor& value = values[i];
    require_codes(call, value, "values");
    call.require(value.dtype() == first.dtype(), "expected values of one dtype, got ", first.dtype(), " and ",
                 value.dtype());
    bool matches = value.dim() == first.dim();
    for (std::int64_t dim = 0; matches && dim < first.dim(); ++dim)
      matches = dim == concat_dim || value.size(dim) == shape[dim];
    call.require(matches, "expected shapes that differ only in dimension ", concat_dim, ", got ", first.sizes(),
                 " and ", value.sizes());
    shape[concat_dim] += value.size(concat_dim);
    call.checked_numel(shape, first.dtype());
    const RealRange range = checked_range(call, input_mins[i], input_maxes[i]);
    all = {std::min(all.min, range.min), std::max(all.max, range.max)};
  }
  return {std::move(shape), geometry::concat_range(all, first.dtype() == kInt32)};
}

Quantized quantized_concat(std::int64_t concat_dim, const std::vector<Tensor>& values,
                           const std::vector<float>& input_mins, const std::vector<float>& input_maxes) {
  constexpr Call kCall("quantized_concat");
  auto [shape, range] = ops::check_quantized_concat(kCall, concat_dim, values, input_mins, input_maxes);
  Tensor output = kCall.empty(std::move(shape), values.front().dtype());
  if (output.numel() > 0) {
    (output.dtype() == kUInt8 ? concatenate<std::uint8_t> : concatenate<std::int32_t>)(concat_dim, values, input_mins,
                                                                                       input_maxes, range, output);
  }
  return {std::move(output), range.min, range.max};
}

}  // namespace kernlet
