#include "base/reflection.h"

#include "base/text.h"

namespace kernlet {

Object::Object() : Object(type_of<Nothing>) {}

std::string text_of(Slot slot) {  // NOLINT(misc-no-recursion): as below.
  return visit(slot, []<class T>(const T& value) -> std::string {
    if constexpr (std::is_same_v<T, bool>) {
      return value ? "true" : "false";
    } else if constexpr (std::is_same_v<T, Integers>) {
      return value.is_list ? text(value.values) : text(value.values[0]);
    } else if constexpr (std::is_same_v<T, ConvPadding>) {
      return value.rule ? text("'", name_of(*value.rule), "'") : text(static_cast<const Pair&>(value));
    } else if constexpr (std::is_same_v<T, OptionalPair>) {
      const auto side = [&](int axis) { return value[axis] ? text(*value[axis]) : "None"; };
      return text("[", side(0), ", ", side(1), "]");
    } else if constexpr (std::is_same_v<T, RealPair>) {
      return text("[", value[0], ", ", value[1], "]");
    } else if constexpr (std::is_same_v<T, Choice>) {
      return text(value.name());
    } else if constexpr (std::is_same_v<T, List>) {
      std::string items;
      for (std::size_t index = 0; index < value.size(); ++index)
        items += text(index > 0 ? ", " : "", text_of(value[index]));
      return value.is_optional() ? items : text("[", items, "]");
    } else if constexpr (std::is_same_v<T, Scalar>) {
      return text(value.real());
    } else if constexpr (std::is_same_v<T, TensorOrScalar>) {
      return value.is_scalar ? text(value.scalar.real()) : "";
    } else if constexpr (std::is_convertible_v<const T&, TextPart>) {
      return text(value);
    } else {
      return "";
    }
  });
}

// NOLINTNEXTLINE(misc-no-recursion): types nest only a few deep.
void for_each_tensor(Slot slot, Callback<Tensor&> visit_tensor) {
  visit(slot, [&]<class T>(T&& value) {
    if constexpr (std::is_same_v<T, Tensor&>) {
      if (value.defined()) visit_tensor(value);
    } else if constexpr (std::is_same_v<T, TensorOrScalar&>) {
      for_each_tensor(slot_of(value.tensor), visit_tensor);
    } else if constexpr (std::is_same_v<T, List>) {
      for (std::size_t index = 0; index < value.size(); ++index) for_each_tensor(value[index], visit_tensor);
    } else if constexpr (std::is_same_v<T, Record>) {
      value.for_each_field([&](const Field& field) { for_each_tensor(field.slot, visit_tensor); });
    }
  });
}

}  // namespace kernlet
