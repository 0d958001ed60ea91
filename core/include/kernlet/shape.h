#pragma once

#include <kernlet/small_vector.h>

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace kernlet {

inline constexpr std::int64_t kMaxRank = 16;

/// Sizes, or any short list of integers. It is used like a `std::vector<int64_t>`, and converts to and from one.
class Shape : public SmallVector<std::int64_t, 6> {
 public:
  using SmallVector::SmallVector;
  Shape();
  Shape(std::initializer_list<std::int64_t> values);
  // A template, so that braces never mean a vector.
  template <std::same_as<std::vector<std::int64_t>> Vector>
  Shape(const Vector& values) : SmallVector(values.begin(), values.end()) {}
  // Out of line: nearly every function copies shapes.
  Shape(const Shape& other);
  Shape(Shape&& other) noexcept;
  Shape& operator=(const Shape& other);
  Shape& operator=(Shape&& other) noexcept;
  ~Shape();

  std::vector<std::int64_t> vec() const { return {begin(), end()}; }
  operator std::vector<std::int64_t>() const { return vec(); }

  /// Throws if there is no such entry.
  std::int64_t at(std::size_t index) const;
  /// `count` entries from `first` on, or all the rest.
  Shape slice(std::size_t first, std::size_t count) const;
  Shape slice(std::size_t first) const { return slice(first, size() - first); }

  bool operator==(const Shape& other) const { return SmallVector::operator==(other); }
};

/// libtorch's name for such a list.
using IntArrayRef = Shape;

/// As "[1, 3, 224, 224]".
std::string to_string(const Shape& shape);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const Shape& shape) {
  return stream << to_string(shape);
}

/// One integer or a list of them, such as the dimensions of a reduction.
struct Integers {
  Integers() = default;
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  Integers(T value) : values{static_cast<std::int64_t>(value)}, is_list(false) {}
  Integers(std::initializer_list<std::int64_t> list) : values(list) {}
  Integers(Shape list) : values(std::move(list)) {}
  Integers(const std::vector<std::int64_t>& list) : values(list) {}

  Shape values;
  bool is_list = true;
};

}  // namespace kernlet
