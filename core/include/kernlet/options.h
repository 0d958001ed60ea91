#pragma once

#include <kernlet/error.h>
#include <kernlet/tensor.h>

#include <array>

// An options struct declares each option with KERNLET_OPTION and lists it in `fields()` as (name, member, help). The
// JavaScript builders, their types, the schema, the golden runner and the fuzzer all read that list. `kInfo` says how
// the struct is made, and what JavaScript calls it. A result that is a struct lists its members in the same way.

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define KERNLET_OPTION_OF(self, Type, name, ...)        \
 private:                                               \
  Type name##_{__VA_ARGS__};                            \
                                                        \
 public:                                                \
  const Type& name() const noexcept { return name##_; } \
  Type& name() noexcept { return name##_; }             \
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

struct StructInfo {
  /// Of the builder class in JavaScript, or of the result's type. Options with no name have no builder.
  const char* name = nullptr;
  /// A second name of the same class.
  const char* alias = nullptr;
  /// How many of the first fields the constructor takes, and how many have no default.
  int positional = 0;
  int required = 0;
};

namespace detail {

inline constexpr const char* kOutHelp = "Takes the result, and is returned. It has the result's shape and type.";

[[noreturn]] void refuse_choice(std::string_view given, std::initializer_list<std::string_view> choices);
[[noreturn]] void refuse_pair(std::size_t count);

}  // namespace detail

// Or it would hide the one above.
namespace nn::detail {
using namespace kernlet::detail;  // NOLINT(google-build-using-namespace)
}

/// A height and a width. One value stands for both.
template <class T>
struct PairOf {
  constexpr PairOf() = default;
  constexpr PairOf(std::conditional_t<std::is_floating_point_v<T>, T, std::int64_t> both) : values{both, both} {}
  constexpr PairOf(T height, T width) : values{height, width} {}
  /// From a vector, an array or a shape of two values.
  template <class List>
    requires std::convertible_to<typename List::value_type, T> && requires(const List& list) { list.size(); }
  PairOf(const List& list) {
    if (list.size() != 2) detail::refuse_pair(list.size());
    values = {list[0], list[1]};
  }

  constexpr const T& operator[](std::size_t axis) const { return values[axis]; }
  // As libtorch's ExpandingArray.
  std::array<T, 2>& operator*() { return values; }
  const std::array<T, 2>& operator*() const { return values; }
  std::array<T, 2>* operator->() { return &values; }
  const std::array<T, 2>* operator->() const { return &values; }
  bool operator==(const PairOf&) const = default;

  std::array<T, 2> values{};
};

using Pair = PairOf<std::int64_t>;
using RealPair = PairOf<double>;
/// A pair whose sides may be `std::nullopt`.
using OptionalPair = PairOf<std::optional<std::int64_t>>;

enum class Interpolation : std::uint8_t { kBilinear, kNearest, kBicubic, kNearestExact, kArea };
enum class PaddingMode : std::uint8_t { kZeros, kBorder, kReflection, kConstant, kReflect, kReplicate, kCircular };
enum class PaddingRule : std::uint8_t { kSame, kValid };
enum class Reduction : std::uint8_t { kNone, kMean, kSum };
using enum Interpolation;
using enum PaddingMode;
using enum PaddingRule;
using enum Reduction;

// libtorch gives these as strings, which OneOf takes too.
enum class Approximation : std::uint8_t { kNone, kTanh };
enum class Indexing : std::uint8_t { kIj, kXy };
enum class RoundingMode : std::uint8_t { kTrunc, kFloor };

/// The name that Python and JavaScript use.
std::string_view name_of(Interpolation mode);
std::string_view name_of(PaddingMode mode);
std::string_view name_of(PaddingRule rule);
std::string_view name_of(Reduction reduction);
std::string_view name_of(Approximation approximation);
std::string_view name_of(Indexing indexing);
std::string_view name_of(RoundingMode mode);

/// The values of an enumeration that one option accepts.
template <auto... Choices>
class OneOf {
 public:
  using Enum = std::common_type_t<decltype(Choices)...>;
  static constexpr std::array<Enum, sizeof...(Choices)> kChoices{Choices...};

  constexpr OneOf() = default;
  constexpr OneOf(Enum value) : value_(value) {
    if (((value != Choices) && ...)) detail::refuse_choice(name_of(value), {name_of(Choices)...});
  }
  OneOf(const std::convertible_to<std::string_view> auto& name) {
    for (const Enum choice : kChoices) {
      value_ = choice;
      if (name_of(choice) == name) return;
    }
    detail::refuse_choice(name, {name_of(Choices)...});
  }
  constexpr operator Enum() const noexcept { return value_; }

 private:
  Enum value_ = kChoices[0];
};

/// A convolution's padding: a pair, or a rule that gives one.
struct ConvPadding : Pair {
  using Pair::Pair;
  ConvPadding(const Pair& cells) : Pair(cells) {}
  ConvPadding(PaddingRule given) : rule(given) {}

  std::optional<OneOf<kSame, kValid>> rule;
};

using AnyDType = OneOf<kFloat32, kFloat64, kInt64, kInt32, kUInt8, kBool>;

}  // namespace kernlet
