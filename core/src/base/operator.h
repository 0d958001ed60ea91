#pragma once

#include "base/checks.h"
#include "base/reflection.h"
#include "base/shapes.h"
#include "base/storage.h"

// An operator is declared once, as a constant:
//
//   constexpr Operator kGridSample{{"grid_sample", "input grid options?", Gives::kFloating}, check, run};
//
// `check` takes the arguments, refuses bad ones, and returns the result with placeholders for its tensors. `run` takes
// that result, now with memory, and the same arguments. Neither keeps any state. A function that needs no kernel of its
// own, such as a view or a few other calls, has no `run`: its first function returns the finished result.
namespace kernlet {

namespace elementwise {
struct Expression;
}

/// The dtype of a result's tensors, for the TypeScript types and the manual. Indices are always int64.
enum class Gives : std::uint8_t {
  /// That of the first tensor.
  kSame,
  /// That too, and it must be a floating one.
  kFloating,
  /// That of all the operands, promoted.
  kPromoted,
  /// That too, but float32 in place of an integer type or bool.
  kPromotedToFloating,
  /// That of the first tensor, but int64 in place of an integer type or bool.
  kSum,
  /// The `dtype` option.
  kChosen,
  kBool,
  kInt64,
  kFloat32,
  kOther,
};

/// The addresses of a call's arguments, in order.
using ArgumentList = const void* const*;

struct Declaration {
  const char* name;
  /// Their names, with a "?" after those that may be left out.
  const char* parameters;
  Gives gives;
  /// How many leading dimensions of its tensors the operator treats one by one, given the first one's rank. The
  /// bindings can then make a large call in parts.
  std::int64_t (*separable_dims)(std::int64_t rank, ArgumentList arguments) = nullptr;
  /// The call as one elementwise formula, if it is one. A graph can then fuse it with its neighbours.
  std::optional<elementwise::Expression> (*lower)(ArgumentList arguments) = nullptr;
  /// Whether each call gives another result, so that a graph may not fold it.
  bool is_random = false;
};

/// Elementwise loops take blocks of this many, a multiple of what any kernel takes in a step. A call in parts cuts only
/// between blocks, so that each element is rounded as in a whole call.
inline constexpr std::int64_t kElementBlock = 3072;

constexpr std::int64_t each_image(std::int64_t /*rank*/, ArgumentList /*arguments*/) { return 1; }
constexpr std::int64_t each_plane(std::int64_t rank, ArgumentList /*arguments*/) { return rank - 2; }
constexpr std::int64_t each_element(std::int64_t rank, ArgumentList /*arguments*/) { return rank; }

/// An operator without its C++ types.
struct AnyOperator : Declaration {
  /// What depends on the types alone, and is shared by all operators that have them.
  struct Signature {
    std::span<const Type* const> parameters;
    const Type* result;
    void (*check)(const AnyOperator& self, ArgumentList arguments, void* result);
    void (*run)(const AnyOperator& self, ArgumentList arguments, const void* result);
    /// The `out` option, or null if there is no such option.
    const Tensor* (*out)(ArgumentList arguments);
  };

  /// Only checks, `out` too, and gives placeholders. The arguments may be placeholders themselves. It needs `has_run`.
  void describe(ArgumentList arguments, void* result) const;
  /// Every call comes through here: it checks, allocates or takes `out`, and runs.
  void call(ArgumentList arguments, void* result) const;

  const Signature* signature;
  bool has_run;
};

/// Calls `body` with the arguments under their own types.
template <class... Parameters>
decltype(auto) with_typed(ArgumentList list, const auto& body) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) -> decltype(auto) {
    return body(*static_cast<const std::remove_cvref_t<Parameters>*>(list[Index])...);
  }(std::index_sequence_for<Parameters...>());
}

template <class Result, class... Parameters>
class Operator : public AnyOperator {
 public:
  using Check = Result (*)(Parameters...);
  using Run = void (*)(const Result&, Parameters...);

  constexpr Operator(Declaration declaration, Result (*check)(Parameters...))
      : AnyOperator{declaration, &kSignature, false}, check_(check) {}
  constexpr Operator(Declaration declaration, Result (*check)(Parameters...), std::type_identity_t<Run> run)
      : AnyOperator{declaration, &kSignature, true}, check_(check), run_(run) {}

  Result operator()(const std::remove_cvref_t<Parameters>&... arguments) const {
    const void* const list[] = {&arguments..., nullptr};
    Result result{};
    call(list, &result);
    return result;
  }

 private:
  Check check_;
  Run run_ = nullptr;

  static const Tensor* out_of(ArgumentList list) {
    const Tensor* found = nullptr;
    [[maybe_unused]] const auto look_in = [&](const auto& argument) {
      if constexpr (requires { argument.out(); }) found = &argument.out();
    };
    with_typed<Parameters...>(list, [&](const auto&... arguments) { (look_in(arguments), ...); });
    return found;
  }

  static constexpr std::array<const Type*, sizeof...(Parameters)> kTypes{type_of<Parameters>...};
  static constexpr Signature kSignature{
      kTypes,
      type_of<Result>,
      [](const AnyOperator& self, ArgumentList list, void* result) {
        *static_cast<Result*>(result) = with_typed<Parameters...>(list, static_cast<const Operator&>(self).check_);
      },
      [](const AnyOperator& self, ArgumentList list, const void* result) {
        with_typed<Parameters...>(list, [&](const auto&... arguments) {
          static_cast<const Operator&>(self).run_(*static_cast<const Result*>(result), arguments...);
        });
      },
      out_of,
  };
};

/// Lists a file's operators for the bindings, the golden runner and the fuzzer, which find them by name.
class Registration {
 public:
  /// `family` is the name of the file's folder.
  Registration(const char* family, std::initializer_list<const AnyOperator*> operators);

  struct Entry {
    const char* family;
    const AnyOperator* op;
  };
  /// Those of every file that was linked in.
  static const std::vector<Entry>& all();
};

/// The arguments of a call that is put together at run time. Each starts as its type's default.
class Arguments {
 public:
  /// With copies of `models`, if there are any.
  explicit Arguments(const AnyOperator& op, ArgumentList models = nullptr);

  const AnyOperator& op() const { return *op_; }
  std::size_t size() const { return objects_.size(); }
  Slot operator[](std::size_t index) const { return *objects_[index]; }
  ArgumentList list() const { return list_.data(); }
  /// The name of a parameter, without its "?".
  std::string_view name(std::size_t index) const;
  bool is_optional(std::size_t index) const;

  Object call() const;

 private:
  const AnyOperator* op_;
  std::vector<Object> objects_;
  SmallVector<const void*, 8> list_;
};

}  // namespace kernlet
