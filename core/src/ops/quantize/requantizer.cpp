#include "ops/quantize/requantizer.h"

#include <cstring>

#include "simd/dispatch.h"

namespace kernlet::quantization {

Requantizer::Requantizer(RealRange from, RealRange to) : kernels_(&dispatch<kernels::QuantizeKernels>()) {
  const Dequantizer<std::uint8_t> dequantize(from);
  const Quantizer<std::uint8_t> quantize(to);
  for (int q = 0; q < 256; ++q) table_[q] = quantize(dequantize(static_cast<std::uint8_t>(q)));
  if (!uses_kernels()) return;
  if (kernels_->by_nibbles != nullptr && kernels_->fit_nibbles(table_.data(), nibbles_)) method_ = Method::kNibbles;
  if (kernels_->by_line != nullptr && fit_line(dequantize.step * quantize.scale)) method_ = Method::kLine;
}

bool Requantizer::fit_line(float slope) {
  // The middle of the intercepts that every entry allows.
  float least = -1e9F;
  float most = 1e9F;
  for (int q = 0; q < 256; ++q) {
    const float rest = static_cast<float>(table_[q]) - static_cast<float>(q) * slope;
    least = std::max(least, rest);
    most = std::min(most, rest + 1);
  }
  line_ = {.slope = slope, .intercept = (least + most) / 2};
  for (int q = 0; q < 256; ++q) {
    const float value = static_cast<float>(q) * line_.slope + line_.intercept;
    const auto wanted = static_cast<float>(table_[q]);
    if (!(value >= wanted && value < wanted + 1)) return false;
  }
  return true;
}

void Requantizer::requantize_long_rows(const kernels::RequantizeRows& rows) const {
  if (method_ == Method::kNibbles) {
    kernels_->by_nibbles(nibbles_, rows);
  } else {
    kernels_->by_line(line_, rows);
  }
}

void Requantizer::requantize(const kernels::RequantizeRows& rows) const {
  auto [source, target, count, length, pitch] = rows;
  if (method_ != Method::kTable && length >= kernels::kShortestRequantizedRow) {
    requantize_long_rows(rows);
    return;
  }
  // The source's short rows make one long one, which is requantized and then dealt out.
  constexpr std::ptrdiff_t kSpare = 4096;
  while (method_ != Method::kTable && length >= 8 && count * length >= kernels::kShortestRequantizedRow) {
    std::uint8_t spare[kSpare];
    const std::ptrdiff_t part = std::min(count, kSpare / length);
    requantize_long_rows({source, spare, 1, part * length, 0});
    for (std::ptrdiff_t row = 0; row < part; ++row, target += pitch) {
      for (std::ptrdiff_t i = 0; i < length; i += 8) {
        const std::ptrdiff_t at = std::min(i, length - 8);
        std::memcpy(target + at, spare + row * length + at, 8);
      }
    }
    source += part * length;
    count -= part;
  }
  for (std::ptrdiff_t row = 0; row < count; ++row) {
    for (std::ptrdiff_t i = 0; i < length; ++i) target[row * pitch + i] = table_[source[row * length + i]];
  }
}

}  // namespace kernlet::quantization
