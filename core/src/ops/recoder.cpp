#include "ops/recoder.h"

#include <cstring>

#include "runtime/instruction_set.h"

namespace kernlet::ops {

ByteRecoder::ByteRecoder(geometry::RealRange from, geometry::RealRange to) : kernels_(runtime::kernel_table().recode) {
  const geometry::Decoder<std::uint8_t> decode(from);
  const geometry::Encoder<std::uint8_t> encode(to);
  for (int code = 0; code < 256; ++code) table_[code] = encode(decode(static_cast<std::uint8_t>(code)));
  if (kernels_->by_nibbles != nullptr && fit_nibbles()) method_ = Method::kNibbles;
  if (kernels_->by_line != nullptr && fit_line(decode.step * encode.scale)) method_ = Method::kLine;
}

// Looks for `high` and `low` that leave every entry a remainder of 0 or 1. These are difference constraints, so
// tightening each side in turn finds them if they exist.
bool ByteRecoder::fit_nibbles() {
  std::array<std::int16_t, 16> high{};
  std::array<std::int16_t, 16> low{};
  for (int h = 0; h < 16; ++h) high[h] = table_[16 * h];
  bool settled = false;
  for (int round = 0; round < 16 && !settled; ++round) {
    low.fill(INT16_MAX);
    for (int h = 0; h < 16; ++h) {
      for (int l = 0; l < 16; ++l) low[l] = std::min(low[l], static_cast<std::int16_t>(table_[16 * h + l] - high[h]));
    }
    settled = true;
    for (int h = 0; h < 16; ++h) {
      std::int16_t least = high[h];
      for (int l = 0; l < 16; ++l) least = std::max(least, static_cast<std::int16_t>(table_[16 * h + l] - low[l] - 1));
      settled &= least == high[h];
      high[h] = least;
    }
  }
  if (!settled) return false;

  for (int h = 0; h < 16; ++h) {
    unsigned carries = 0;
    for (int l = 0; l < 16; ++l) carries |= static_cast<unsigned>(table_[16 * h + l] - high[h] - low[l]) << l;
    nibbles_.high[h] = static_cast<std::uint8_t>(high[h]);
    nibbles_.low[h] = static_cast<std::uint8_t>(low[h]);
    nibbles_.carries_low[h] = static_cast<std::uint8_t>(carries);
    nibbles_.carries_high[h] = static_cast<std::uint8_t>(carries >> 8);
  }
  return true;
}

bool ByteRecoder::fit_line(float slope) {
  // The middle of the intercepts that every entry allows.
  float least = -1e9F;
  float most = 1e9F;
  for (int code = 0; code < 256; ++code) {
    const float rest = static_cast<float>(table_[code]) - static_cast<float>(code) * slope;
    least = std::max(least, rest);
    most = std::min(most, rest + 1);
  }
  line_ = {.slope = slope, .intercept = (least + most) / 2};
  for (int code = 0; code < 256; ++code) {
    const float value = static_cast<float>(code) * line_.slope + line_.intercept;
    const auto wanted = static_cast<float>(table_[code]);
    if (!(value >= wanted && value < wanted + 1)) return false;
  }
  return true;
}

void ByteRecoder::recode_long_rows(const kernels::RecodeRows& rows) const {
  if (method_ == Method::kNibbles) {
    kernels_->by_nibbles(nibbles_, rows);
  } else {
    kernels_->by_line(line_, rows);
  }
}

void ByteRecoder::recode(const kernels::RecodeRows& rows) const {
  auto [source, target, count, length, pitch] = rows;
  if (method_ != Method::kTable && length >= kernels::kShortestRecodedRow) {
    recode_long_rows(rows);
    return;
  }
  // The source's short rows make one long one, which is recoded and then dealt out.
  constexpr std::ptrdiff_t kSpare = 4096;
  while (method_ != Method::kTable && length >= 8 && count * length >= kernels::kShortestRecodedRow) {
    std::uint8_t spare[kSpare];
    const std::ptrdiff_t part = std::min(count, kSpare / length);
    recode_long_rows({source, spare, 1, part * length, 0});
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

}  // namespace kernlet::ops
