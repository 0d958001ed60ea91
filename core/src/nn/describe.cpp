#include "nn/layer.h"

namespace kernlet::nn {
namespace {

std::string text_of_field(const Type* type, const void* options, std::string_view name) {
  std::string result;
  Record{static_cast<const RecordType&>(*type), const_cast<void*>(options)}.for_each_field([&](const Field& field) {
    if (field.name == name) result = text_of(field.slot);
  });
  return result;
}

}  // namespace

std::string describe(const LayerType& layer, const void* options) {
  const Object defaults(layer.options);
  std::string listed;
  for (std::string_view rest = layer.printed; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
    const std::string_view key = word.substr(0, word.find_first_of("=?"));
    std::string value = text_of_field(layer.options, options, key);
    // A pooling's stride is its kernel size, unless it is given.
    if (value.empty() && key == "stride") value = text_of_field(layer.options, options, "kernel_size");
    if (value.empty() || (word.ends_with('?') && value == text_of_field(layer.options, defaults->value, key))) continue;
    listed += text(listed.empty() ? "" : ", ", key == word ? std::string() : text(key, "="), value);
  }
  return text("kernlet::nn::", layer.name, "(", listed, ")");
}

}  // namespace kernlet::nn
