#include "arguments.h"

#include <limits>
#include <random>

namespace kernlet::fuzz {

std::int64_t Arguments::integer() {
  const auto byte = static_cast<std::int64_t>(below(256));
  if (byte < 160) return 1 + byte % 4;
  if (byte < 232) return byte - 162;
  if (byte < 240) return 0;
  moderate_ = false;
  // Around a power of two, where sizes overflow.
  const std::uint64_t power = std::uint64_t{1} << below(64);
  const std::uint64_t near = power + below(5) - 2;
  return static_cast<std::int64_t>(flag() ? 0 - near : near);
}

double Arguments::real() {
  if (!rarely()) return (static_cast<double>(below(256)) - 64) / 16;
  moderate_ = false;
  using Limits = std::numeric_limits<float>;
  constexpr double kExtremes[] = {
      Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::denorm_min(), 0x1p24, 0x1p31, 0x1p63, 1e300, 0};
  const double extreme = bytes_.PickValueInArray(kExtremes);
  return flag() ? -extreme : extreme;
}

Shape Arguments::shape(std::size_t rank) {
  Shape drawn(rank);
  for (std::int64_t& side : drawn) side = integer();
  return drawn;
}

Shape Arguments::broadcast_to(Shape shape) {
  for (std::int64_t& side : shape) side = below(4) == 3 ? 1 : side;
  if (flag()) shape.erase(shape.begin(), shape.begin() + static_cast<std::ptrdiff_t>(below(shape.size() + 1)));
  return shape;
}

Tensor Arguments::images(std::int64_t channels, DType dtype) {
  Shape sizes{channels, integer(), integer()};
  if (!flag()) sizes.insert(sizes.begin(), integer());
  return tensor(sizes, dtype);
}

template <class T>
void Arguments::fill(std::span<T> values, std::int64_t limit) {
  if (values.empty()) return;
  std::minstd_rand random(below(256) + 1);
  const auto range = static_cast<std::uint64_t>(std::max<std::int64_t>(limit, 1));
  for (T& value : values) {
    if constexpr (std::is_floating_point_v<T>) {
      // Sixteenths, so that short sums of products are exact in any order.
      value = static_cast<T>(random() % 49) / 16 - T{1.5};
    } else {
      value = static_cast<T>(random() % range);
    }
  }
  for (std::size_t odd = below(4); odd > 0; --odd) {
    T& value = values[below(values.size())];
    if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(real());
    } else {
      value = static_cast<T>(integer());
    }
  }
}

Tensor Arguments::tensor(Shape shape, DType dtype, std::int64_t limit) {
  if (rarely()) {
    const std::size_t fault = below(5);
    if (fault == 0) return {};
    if (fault == 1) dtype = any_type();
    if (fault == 2) shape.insert(shape.begin(), below(kMaxRank + 1), 1);
    if (fault == 3 && !shape.empty()) shape.erase(shape.begin());
    if (fault == 4 && !shape.empty()) shape[below(shape.size())] = integer();
  }
  const std::size_t bytes = empty(shape, dtype).nbytes();
  if (bytes > 32 << 10) throw Error("fuzz", "this input would make the call slow");
  // The caller's memory has no padding and no vector alignment: ASan sees the first byte read past its end.
  const std::size_t offset = element_size(dtype);
  Tensor drawn = from_blob(buffers_.emplace_back(offset + bytes).data() + offset, shape, dtype);
  if (dtype == kFloat32) fill(drawn.data<float>(), limit);
  if (dtype == kFloat64) fill(drawn.data<double>(), limit);
  if (dtype == kInt64) fill(drawn.data<std::int64_t>(), limit);
  if (dtype == kInt32) fill(drawn.data<std::int32_t>(), limit);
  if (dtype == kUInt8) fill(drawn.data<std::uint8_t>(), limit);
  return drawn;
}

}  // namespace kernlet::fuzz
