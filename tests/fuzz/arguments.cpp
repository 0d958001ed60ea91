#include "arguments.h"

#include <limits>
#include <numeric>

namespace kernlet::fuzz {
namespace {

/// A larger input would make the call slow.
constexpr double kMostElements = 8192;

double count_of(const Shape& shape) {
  double count = 1;
  for (const std::int64_t side : shape) count *= static_cast<double>(std::max<std::int64_t>(side, 1));
  return count;
}

}  // namespace

Source::Source(const std::uint8_t* data, std::size_t size)
    : bytes_(data, size),
      more_bytes_(std::accumulate(data, data + size, 1U, [](unsigned sum, unsigned byte) { return sum * 31 + byte; })) {
}

std::size_t Source::below(std::size_t limit) {
  return bytes_.remaining_bytes() > 0 ? bytes_.ConsumeIntegralInRange<std::size_t>(0, limit - 1)
                                      : more_bytes_() % limit;
}

std::int64_t Source::integer() {
  const auto byte = static_cast<std::int64_t>(below(256));
  if (byte < 150) return 1 + byte % 3;
  if (byte < 180) return 0;
  if (byte < 200) return -1 - byte % 4;
  if (byte < 244) return byte - 196;
  is_moderate_ = false;
  // Around a power of two, where sizes overflow.
  const std::uint64_t power = std::uint64_t{1} << below(64);
  const std::uint64_t near = power + below(5) - 2;
  return static_cast<std::int64_t>(flag() ? 0 - near : near);
}

std::int64_t Source::side() {
  if (rarely()) return 0;
  return 1 + static_cast<std::int64_t>(below(below(3) == 2 ? 70 : 4));
}

double Source::real() {
  if (below(256) < 240) return (static_cast<double>(below(256)) - 64) / 16;
  is_moderate_ = false;
  using Limits = std::numeric_limits<float>;
  constexpr double kExtremes[] = {
      Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::denorm_min(), 0x1p24, 0x1p31, 0x1p63, 1e300, 0};
  const double extreme = kExtremes[below(std::size(kExtremes))];
  return flag() ? -extreme : extreme;
}

Shape Source::related_shape() {
  Shape shape = model_.sizes();
  const std::size_t relation = shape.empty() ? 0 : below(8);
  if (relation == 0) {
    shape.resize(rarely() ? below(kMaxRank + 1) : flag() ? 3 + below(2) : below(6));
    for (std::int64_t& own : shape) own = side();
  } else if (relation == 1) {
    for (std::int64_t& own : shape) own = below(4) == 3 ? 1 : own;
    shape = shape.slice(below(shape.size() + 1));
  } else if (relation <= 3) {
    shape = {shape[below(shape.size())]};
  } else if (relation <= 6) {
    // Such as a weight, a grid or the other side of a product.
    const Shape sizes = shape;
    if (shape.size() == 3 && flag()) shape.insert(shape.begin(), 1);
    for (std::int64_t& own : shape) {
      const std::size_t change = below(8);
      if (change >= 3) own = change == 3 ? sizes[below(sizes.size())] : change == 4 ? side() : change - 4;
    }
  }
  return shape;
}

template <class T>
void Source::fill(std::span<T> values) {
  if (values.empty()) return;
  std::minstd_rand random(below(256) + 1);
  // Small integers can serve as indices.
  const std::size_t limit = std::is_same_v<T, bool> ? 2 : std::size_t{1} << (flag() ? 1 : below(9));
  for (T& value : values) {
    if constexpr (std::is_floating_point_v<T>) {
      // Sixteenths, so that short sums of products are exact in any order.
      value = static_cast<T>(random() % 49) / 16 - T{1.5};
    } else {
      value = static_cast<T>(random() % limit);
    }
  }
  for (std::size_t odd = below(4); odd > 0; --odd) {
    T& value = values[below(values.size())];
    value = std::is_floating_point_v<T> ? static_cast<T>(real()) : static_cast<T>(integer());
  }
}

Tensor Source::tensor(const Shape& shape, DType dtype) {
  // The caller's memory has no padding and no vector alignment: ASan sees the first byte read past its end.
  const std::size_t offset = element_size(dtype);
  const std::size_t bytes = placeholder(shape, dtype).nbytes();
  Tensor drawn = from_blob(buffers_.emplace_back(offset + bytes).data() + offset, shape, dtype);
  if (dtype == kBool) {
    fill(drawn.data<bool>());
  } else {
    with_element_type(dtype, [&]<class T>(T) { fill(drawn.data<T>()); });
  }
  return drawn;
}

Object Source::object(const Type* type, const Tensor& model) {
  model_ = model;
  Object drawn(type);
  draw(*drawn);
  return drawn;
}

void Source::draw(Slot slot) {
  visit(slot, [this](auto&& value) { this->set(value); });
}

void Source::set(Scalar& value) { value = rarely() ? Scalar(flag()) : flag() ? Scalar(real()) : Scalar(integer()); }

void Source::set(Tensor& value) {
  value = {};
  if (rarely()) return;
  Shape shape = related_shape();
  while (count_of(shape) > kMostElements) *std::ranges::max_element(shape) /= 2;
  // An empty tensor costs nothing, however long its other sides are.
  if (!shape.empty() && rarely()) {
    shape[below(shape.size())] = integer() & INT32_MAX;
    shape[below(shape.size())] = 0;
  }
  value = tensor(shape, below(3) == 2 ? AnyDType::kChoices[below(AnyDType::kChoices.size())] : model_.dtype());
  if (!model_.defined()) model_ = value;
}

void Source::set(TensorOrScalar& value) {
  value = {};
  value.is_scalar = below(4) == 3;
  value.is_scalar ? set(value.scalar) : set(value.tensor);
}

void Source::set(Shape& value) {
  const std::size_t kind = below(4);
  value = kind == 0 ? related_shape() : Shape(kind == 1 ? model_.sizes().size() : below(6));
  if (kind == 1) {
    // An order of the dimensions.
    std::iota(value.begin(), value.end(), 0);
    for (std::int64_t& entry : value) std::swap(entry, value[below(value.size())]);
  } else if (kind > 1) {
    for (std::int64_t& entry : value) entry = integer();
  }
}

void Source::set(Integers& value) {
  value = integer();
  if (flag()) return;
  value.is_list = true;
  set(value.values);
}

template <class T>
void Source::set(PairOf<T>& pair) {
  for (T& own : pair.values) set(own);
}

void Source::set(ConvPadding& value) {
  value = below(4) == 3 ? ConvPadding(flag() ? kSame : kValid) : ConvPadding{integer(), integer()};
}

void Source::set(Only& value) {
  value = flag() ? Only(AnyGradient::kChoices[below(AnyGradient::kChoices.size())]) : Only();
}

void Source::set(const List& list) {
  if (list.is_optional()) {
    list.resize(below(4) > 0 ? 1 : 0);
  } else {
    if (!list_size_ || below(4) == 3) list_size_ = below(5);
    list.resize(*list_size_);
  }
  for (std::size_t index = 0; index < list.size(); ++index) draw(list[index]);
}

void Source::set(const Record& record) {
  int index = 0;
  record.for_each_field([&](const Field& field) {
    if (index++ < record.type.info.required || flag()) draw(field.slot);
  });
}

}  // namespace kernlet::fuzz
