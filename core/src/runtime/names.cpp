#include <kernlet/dtype.h>
#include <kernlet/options.h>

#include "runtime/call.h"

namespace kernlet {
namespace {

template <class Enum>
std::string_view pick(Enum value, std::initializer_list<const char*> names) {
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names.begin()[index] : "unknown";
}

}  // namespace

std::string_view name_of(DType dtype) { return pick(dtype, {"float32", "float64", "int64", "int32", "uint8"}); }
std::string_view name_of(Interpolation mode) { return pick(mode, {"bilinear", "nearest", "bicubic", "nearest-exact"}); }
std::string_view name_of(PaddingMode mode) { return pick(mode, {"zeros", "border", "reflection"}); }
std::string_view name_of(Reduction reduction) { return pick(reduction, {"none", "mean", "sum"}); }

void detail::refuse_choice(std::string_view given, std::initializer_list<std::string_view> choices) {
  std::string list;
  for (const std::string_view choice : choices) list += runtime::text(list.empty() ? "" : ", ", choice);
  runtime::Call("options").refuse("expected one of ", list, ", got ", given);
}

}  // namespace kernlet
