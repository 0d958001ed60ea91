#include <kernlet/tensor.h>

#include "base/shapes.h"
#include "base/storage.h"
#include "base/text.h"

namespace kernlet {
namespace {

constexpr std::int64_t kMostShownWhole = 200;
constexpr std::int64_t kShownAtEachEnd = 3;
/// Bounds the text of a tensor with many short dimensions.
constexpr std::size_t kMostCharacters = 20'000;
constexpr std::string_view kOpening = "tensor(";

// NOLINTNEXTLINE(misc-no-recursion): one level for each dimension.
void print(const Tensor& tensor, std::size_t dim, std::int64_t first, std::string& result) {
  const Shape& shape = tensor.sizes();
  if (dim == shape.size()) {
    const Scalar value = element_of(tensor, first);
    result += value.is_integer() ? text(value.integer()) : text(value.real());
    return;
  }
  if (result.size() > kMostCharacters) {
    result += "...";
    return;
  }
  const std::string separator = dim + 1 < shape.size() ? ",\n" + std::string(kOpening.size() + dim + 1, ' ') : ", ";
  const bool is_cut = tensor.numel() > kMostShownWhole && shape[dim] > 2 * kShownAtEachEnd;
  result += '[';
  for (std::int64_t index = 0; index < shape[dim]; ++index) {
    if (index > 0) result += separator;
    if (is_cut && index == kShownAtEachEnd) {
      result += "..." + separator;
      index = shape[dim] - kShownAtEachEnd;
    }
    print(tensor, dim + 1, first + index * product(shape, dim + 1), result);
  }
  result += ']';
}

}  // namespace

std::string to_string(const Tensor& tensor) {
  if (!tensor.defined()) return "tensor(undefined)";
  std::string result(kOpening);
  if (bytes_of(tensor) == nullptr || tensor.numel() == 0) {
    result += tensor.numel() == 0 ? "[]" : "...";
  } else {
    print(tensor, 0, 0, result);
  }
  return text(result, ", shape=", tensor.sizes(), ", dtype=", tensor.dtype(), ")");
}

}  // namespace kernlet
