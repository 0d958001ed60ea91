#pragma once

#include <kernlet/gradient.h>

#include <utility>

#include "base/callback.h"

// The types of operators' arguments and results, described at run time. The bindings, the golden runner and the fuzzer
// each handle these few kinds once, and so handle every operator.
namespace kernlet {

struct Type {
  enum class Kind : std::uint8_t {
    kBoolean,
    kInteger,
    kSingle,
    kNumber,
    kText,
    kScalar,
    kTensor,
    kOperand,
    kShape,
    kIntegers,
    kPair,
    kOptionalPair,
    kRealPair,
    kPadding,
    kOnly,
    kChoice,
    kOptional,
    kList,
    kRecord,
    /// An `Object`, which stands for the value in it.
    kAny,
  };

  Kind kind;
  /// A copy of `model`, or the default if that is null.
  void* (*create)(const void* model);
  void (*destroy)(void* value);
};

/// A value of any of those types, which someone else owns.
struct Slot {
  const Type* type;
  void* value;

  template <class T>
  T& as() const {
    return *static_cast<T*>(value);
  }
};

/// Of a OneOf.
struct ChoiceType : Type {
  std::size_t count;
  std::string_view (*name)(std::size_t index);
  std::size_t (*chosen)(const void* value);
  void (*choose)(void* value, std::size_t index);
};

/// Of a vector, or of an optional, which has no item or one.
struct ListType : Type {
  const Type* item;
  std::size_t (*size)(const void* value);
  void (*resize)(void* value, std::size_t size);
  void* (*at)(void* value, std::size_t index);
};

struct Field {
  const char* name;
  const char* help;
  Slot slot;
};

/// Of a struct with `fields()`.
struct RecordType : Type {
  StructInfo info;
  void (*fields)(void* value, Callback<const Field&> visit);
};

// What `visit` gives for the kinds that stand for many C++ types.

struct Choice {
  std::string_view name() const { return type.name(type.chosen(value)); }
  void choose(std::size_t index) const { type.choose(value, index); }

  const ChoiceType& type;
  void* value;
};

struct List {
  std::size_t size() const { return type.size(value); }
  void resize(std::size_t size) const { type.resize(value, size); }
  Slot operator[](std::size_t index) const { return {type.item, type.at(value, index)}; }
  bool is_optional() const { return type.kind == Type::Kind::kOptional; }

  const ListType& type;
  void* value;
};

struct Record {
  void for_each_field(Callback<const Field&> visit) const { type.fields(value, visit); }

  const RecordType& type;
  void* value;
};

/// Owns a value of any described type.
class Object {
 public:
  /// Holds `Nothing`.
  Object();
  explicit Object(const Type* type, const void* model = nullptr) : slot_{type, type->create(model)} {}
  Object(const Object& other) : Object(other.slot_.type, other.slot_.value) {}
  Object(Object&& other) noexcept : slot_{other.slot_.type, std::exchange(other.slot_.value, nullptr)} {}
  Object& operator=(Object other) noexcept {
    std::swap(slot_, other.slot_);
    return *this;
  }
  ~Object() { slot_.type->destroy(slot_.value); }

  const Slot& operator*() const { return slot_; }
  const Slot* operator->() const { return &slot_; }

 private:
  Slot slot_;
};

/// Calls `visitor` with the slot's value, under its own type or as a Choice, a List or a Record.
template <class Visitor>
decltype(auto) visit(Slot slot, Visitor&& visitor) {  // NOLINT(misc-no-recursion): types nest only a few deep.
  while (slot.type->kind == Type::Kind::kAny) slot = *slot.as<Object>();
  switch (slot.type->kind) {
      // clang-format off
    case Type::Kind::kBoolean: return visitor(slot.as<bool>());
    case Type::Kind::kInteger: return visitor(slot.as<std::int64_t>());
    case Type::Kind::kSingle: return visitor(slot.as<float>());
    case Type::Kind::kNumber: return visitor(slot.as<double>());
    case Type::Kind::kText: return visitor(slot.as<std::string>());
    case Type::Kind::kScalar: return visitor(slot.as<Scalar>());
    case Type::Kind::kTensor: return visitor(slot.as<Tensor>());
    case Type::Kind::kOperand: return visitor(slot.as<TensorOrScalar>());
    case Type::Kind::kShape: return visitor(slot.as<Shape>());
    case Type::Kind::kIntegers: return visitor(slot.as<Integers>());
    case Type::Kind::kPair: return visitor(slot.as<Pair>());
    case Type::Kind::kOptionalPair: return visitor(slot.as<OptionalPair>());
    case Type::Kind::kRealPair: return visitor(slot.as<RealPair>());
    case Type::Kind::kPadding: return visitor(slot.as<ConvPadding>());
    case Type::Kind::kOnly: return visitor(slot.as<Only>());
    case Type::Kind::kChoice: return visitor(Choice{static_cast<const ChoiceType&>(*slot.type), slot.value});
    case Type::Kind::kOptional:
    case Type::Kind::kList: return visitor(List{static_cast<const ListType&>(*slot.type), slot.value});
    case Type::Kind::kRecord:
    case Type::Kind::kAny: break;
      // clang-format on
  }
  return visitor(Record{static_cast<const RecordType&>(*slot.type), slot.value});
}

/// The result of a function that has none.
struct Nothing {
  static constexpr StructInfo kInfo{"void"};
  static void fields(auto&& /*field*/) {}
};

/// An option as libtorch prints it. Empty for one with no value, and for a tensor.
std::string text_of(Slot slot);

/// Calls `visit` with each defined tensor in the slot, to any depth.
void for_each_tensor(Slot slot, Callback<Tensor&> visit);

template <class T>
constexpr Type plain_type(Type::Kind kind) {
  return {kind, [](const void* model) -> void* { return model ? new T(*static_cast<const T*>(model)) : new T(); },
          [](void* value) { delete static_cast<T*>(value); }};
}

template <class T>
struct Described;

template <class T>
inline constexpr const Type* type_of = &Described<std::remove_cvref_t<T>>::kType;

template <class T>
Slot slot_of(const T& value) {
  return {type_of<T>, const_cast<T*>(&value)};
}

#define KERNLET_DESCRIBE(T, kind)                                  \
  template <>                                                      \
  struct Described<T> {                                            \
    static constexpr Type kType = plain_type<T>(Type::Kind::kind); \
  }
KERNLET_DESCRIBE(bool, kBoolean);
KERNLET_DESCRIBE(std::int64_t, kInteger);
KERNLET_DESCRIBE(float, kSingle);
KERNLET_DESCRIBE(double, kNumber);
KERNLET_DESCRIBE(std::string, kText);
KERNLET_DESCRIBE(Scalar, kScalar);
KERNLET_DESCRIBE(Tensor, kTensor);
KERNLET_DESCRIBE(TensorOrScalar, kOperand);
KERNLET_DESCRIBE(Shape, kShape);
KERNLET_DESCRIBE(Integers, kIntegers);
KERNLET_DESCRIBE(Pair, kPair);
KERNLET_DESCRIBE(OptionalPair, kOptionalPair);
KERNLET_DESCRIBE(RealPair, kRealPair);
KERNLET_DESCRIBE(ConvPadding, kPadding);
KERNLET_DESCRIBE(Only, kOnly);
KERNLET_DESCRIBE(Object, kAny);
#undef KERNLET_DESCRIBE

template <auto... Choices>
struct Described<OneOf<Choices...>> {
  using T = OneOf<Choices...>;
  static constexpr ChoiceType kType{
      plain_type<T>(Type::Kind::kChoice),
      sizeof...(Choices),
      [](std::size_t index) { return name_of(T::kChoices[index]); },
      [](const void* value) -> std::size_t {
        return std::find(T::kChoices.begin(), T::kChoices.end(), *static_cast<const T*>(value)) - T::kChoices.begin();
      },
      [](void* value, std::size_t index) { *static_cast<T*>(value) = T::kChoices[index]; },
  };
};

template <class Item>
struct Described<std::optional<Item>> {
  using T = std::optional<Item>;
  static constexpr ListType kType{
      plain_type<T>(Type::Kind::kOptional),
      type_of<Item>,
      [](const void* value) -> std::size_t { return static_cast<const T*>(value)->has_value(); },
      [](void* value, std::size_t size) { *static_cast<T*>(value) = size > 0 ? T(std::in_place) : T(); },
      [](void* value, std::size_t /*index*/) -> void* { return &**static_cast<T*>(value); },
  };
};

template <class Item>
struct Described<std::vector<Item>> {
  using T = std::vector<Item>;
  static constexpr ListType kType{
      plain_type<T>(Type::Kind::kList),
      type_of<Item>,
      [](const void* value) { return static_cast<const T*>(value)->size(); },
      [](void* value, std::size_t size) { *static_cast<T*>(value) = T(size); },
      [](void* value, std::size_t index) -> void* { return static_cast<T*>(value)->data() + index; },
  };
};

template <class T>
  requires requires { T::kInfo; }
struct Described<T> {
  static constexpr RecordType kType{
      plain_type<T>(Type::Kind::kRecord),
      T::kInfo,
      [](void* value, Callback<const Field&> visit) {
        T::fields([&](const char* name, auto member, const char* help = "") {
          visit({name, help, slot_of(static_cast<T*>(value)->*member)});
        });
      },
  };
};

}  // namespace kernlet
