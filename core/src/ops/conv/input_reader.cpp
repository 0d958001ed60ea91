#include "ops/conv/input_reader.h"

#include "simd/dispatch.h"

namespace kernlet::conv {

Span clip(std::int64_t origin, std::int64_t stride, std::int64_t count, std::int64_t size) {
  const std::int64_t first = std::clamp<std::int64_t>(ceil_div(-origin, stride), 0, count);
  return {first, std::clamp(ceil_div(size - origin, stride), first, count) - first};
}

InputReader::InputReader(const Convolution& conv, const Operands& operands)
    : kernels_(dispatch<kernels::ConvKernels>()),
      cells_(elements<float>(operands.input)),
      sides_(operands.input.size(-2), operands.input.size(-1)),
      padded_sides_(conv.input_rows(), conv.input_columns()),
      padding_(operands.padding) {}

InputReader::Window InputReader::window(const Line& rows, const Line& columns) const {
  Window window{{rows, columns}, {}, {}};
  for (int side = 0; side < 2; ++side) {
    const auto [origin, stride, count] = window.lines[side];
    window.real[side] = clip(origin - padding_.before[side], stride, count, sides_[side]);
    window.written[side] =
        padding_.mode == kConstant ? window.real[side] : clip(origin, stride, count, padded_sides_[side]);
  }
  return window;
}

std::int64_t InputReader::source_of(const Window& window, int side, std::int64_t index) const {
  const std::int64_t cell = window.lines[side].origin + index * window.lines[side].stride - padding_.before[side];
  const std::int64_t last = sides_[side] - 1;
  if (cell >= 0 && cell <= last) return cell;
  if (padding_.mode == kReflect) return cell < 0 ? -cell : 2 * last - cell;
  return padding_.mode == kReplicate ? std::clamp<std::int64_t>(cell, 0, last) : floor_mod(cell, last + 1);
}

void InputReader::copy_padding(const Window& window, const float* plane, float* target, std::int64_t pitch) const {
  const auto& [rows, columns] = window.written;
  const auto& [real_rows, real_columns] = window.real;
  const std::int64_t stride = window.lines[1].stride;
  for (std::int64_t y = rows.first; y < rows.first + rows.count; ++y) {
    const float* const source = plane + source_of(window, 0, y) * sides_[1];
    float* const row = target + y * pitch;
    for (std::int64_t x = columns.first; x < columns.first + columns.count; ++x) {
      if (x != real_columns.first || real_columns.count == 0) {
        row[x] = source[source_of(window, 1, x)];
        continue;
      }
      if (y < real_rows.first || y >= real_rows.first + real_rows.count)
        kernels_.copy({source + source_of(window, 1, x),
                       row + x,
                       {0, 0, offset(stride)},
                       {0, 0, 1},
                       1,
                       1,
                       offset(real_columns.count)});
      x += real_columns.count - 1;
    }
  }
}

void InputReader::copy(const Window& window, Span planes, std::int64_t apart, float* target,
                       const kernels::Steps& steps) const {
  const auto& [rows, columns] = window.real;
  const std::int64_t plane = sides_[0] * sides_[1];
  const float* const first = cells_ + planes.first * plane;
  if (rows.count > 0 && columns.count > 0) {
    kernels_.copy({
        .source = first + source_of(window, 0, rows.first) * sides_[1] + source_of(window, 1, columns.first),
        .target = target + rows.first * steps.row + columns.first,
        .source_steps = {offset(apart * plane), offset(rows.count > 1 ? window.lines[0].stride * sides_[1] : 0),
                         offset(window.lines[1].stride)},
        .target_steps = steps,
        .images = offset(planes.count),
        .rows = offset(rows.count),
        .columns = offset(columns.count),
        .next_source = offset(plane),
    });
  }
  if (padding_.mode == kConstant) return;
  for (std::int64_t image = 0; image < planes.count; ++image)
    copy_padding(window, first + image * apart * plane, target + image * steps.image, steps.row);
}

}  // namespace kernlet::conv
