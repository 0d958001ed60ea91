#pragma once

#include <kernlet/error.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

// An options struct declares each option with KERNLET_OPTION and lists it in `fields()` as
// (name, member, help). The JavaScript builders, plain-object reading and the schema all come from
// that list. `kPositional` counts the leading fields that the constructor takes, and `kRequired`
// those that have no default.

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define KERNLET_OPTION_OF(self, Type, name, ...)        \
 private:                                               \
  Type name##_{__VA_ARGS__};                            \
                                                        \
 public:                                                \
  const Type& name() const noexcept { return name##_; } \
  auto& name(Type value) {                              \
    name##_ = std::move(value);                         \
    return self;                                        \
  }                                                     \
  static_assert(true)
// NOLINTEND(bugprone-macro-parentheses)

/// A chaining setter, a getter and the default, in libtorch's style: (type, name, default).
#define KERNLET_OPTION(Type, ...) KERNLET_OPTION_OF(*this, Type, __VA_ARGS__, )
/// The same, in a base that several options structs share; `Self` names the derived struct.
#define KERNLET_SHARED_OPTION(Type, ...) KERNLET_OPTION_OF(static_cast<Self&>(*this), Type, __VA_ARGS__, )

namespace kernlet {

/// A height and a width. One value stands for both.
template <class T>
struct PairOf {
  constexpr PairOf(std::conditional_t<std::is_floating_point_v<T>, T, std::int64_t> both) : values{both, both} {}
  constexpr PairOf(T height, T width) : values{height, width} {}

  constexpr const T& operator[](std::size_t axis) const { return values[axis]; }
  bool operator==(const PairOf&) const = default;

  std::array<T, 2> values;
};

using Pair = PairOf<std::int64_t>;
using RealPair = PairOf<double>;
/// A pair whose sides may be `std::nullopt`.
using OptionalPair = PairOf<std::optional<std::int64_t>>;

enum class Interpolation : std::uint8_t { kBilinear, kNearest, kBicubic, kNearestExact };
enum class PaddingMode : std::uint8_t { kZeros, kBorder, kReflection };
enum class Reduction : std::uint8_t { kNone, kMean, kSum };
using enum Interpolation;
using enum PaddingMode;
using enum Reduction;

/// The name that Python and JavaScript use.
std::string_view name_of(Interpolation mode);
std::string_view name_of(PaddingMode mode);
std::string_view name_of(Reduction reduction);

namespace detail {
[[noreturn]] void refuse_choice(std::string_view given, std::initializer_list<std::string_view> choices);
}

/// The values of an enumeration that one option accepts.
template <auto... Choices>
class OneOf {
 public:
  using Enum = std::common_type_t<decltype(Choices)...>;
  static constexpr std::array<Enum, sizeof...(Choices)> kChoices{Choices...};

  constexpr OneOf(Enum value) : value_(value) {
    if (((value != Choices) && ...)) detail::refuse_choice(name_of(value), {name_of(Choices)...});
  }
  constexpr operator Enum() const noexcept { return value_; }

 private:
  Enum value_;
};

}  // namespace kernlet
