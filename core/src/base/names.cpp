#include <kernlet/gradient.h>

#include "base/checks.h"

namespace kernlet {
namespace {

template <class Enum>
std::string_view pick(Enum value, std::initializer_list<const char*> names) {
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names.begin()[index] : "unknown";
}

}  // namespace

std::string_view name_of(DType dtype) { return pick(dtype, {"float32", "float64", "int64", "int32", "uint8", "bool"}); }
std::string_view name_of(Interpolation mode) {
  return pick(mode, {"bilinear", "nearest", "bicubic", "nearest-exact", "area"});
}
std::string_view name_of(PaddingMode mode) {
  return pick(mode, {"zeros", "border", "reflection", "constant", "reflect", "replicate", "circular"});
}
std::string_view name_of(PaddingRule rule) { return pick(rule, {"same", "valid"}); }
std::string_view name_of(Reduction reduction) { return pick(reduction, {"none", "mean", "sum"}); }
std::string_view name_of(Approximation approximation) { return pick(approximation, {"none", "tanh"}); }
std::string_view name_of(Indexing indexing) { return pick(indexing, {"ij", "xy"}); }
std::string_view name_of(RoundingMode mode) { return pick(mode, {"trunc", "floor"}); }
std::string_view name_of(Gradient gradient) {
  return pick(gradient, {"input", "weight", "bias", "grid", "theta", "target"});
}

void detail::refuse_choice(std::string_view given, std::initializer_list<std::string_view> choices) {
  std::string list;
  for (const std::string_view choice : choices) list += text(list.empty() ? "" : ", ", choice);
  throw Error("options", text("expected one of ", list, ", got ", given));
}

void detail::refuse_pair(std::size_t count) {
  throw Error("options", text("expected two values, for the height and the width, got ", count));
}

}  // namespace kernlet
