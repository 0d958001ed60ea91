// The file formats as operators, for JavaScript. A file's bytes are a uint8 tensor.
#include <kernlet/io/npy.h>
#include <kernlet/io/npz.h>
#include <kernlet/io/safetensors.h>
#include <kernlet/io/torch.h>

#include "base/operator.h"

namespace kernlet {
namespace {

/// Lists rather than objects, in which assigning to "__proto__" would not add a key.
struct Contents {
  std::vector<std::string> names;
  std::vector<Tensor> tensors;
  std::vector<std::string> keys;
  std::vector<std::string> values;

  static constexpr StructInfo kInfo{"Contents"};
  static void fields(auto&& field) {
    field("names", &Contents::names);
    field("tensors", &Contents::tensors);
    field("keys", &Contents::keys);
    field("values", &Contents::values);
  }
};

std::span<const std::uint8_t> span_of(const Tensor& bytes) {
  require_defined(bytes, "bytes");
  return {bytes.const_data_ptr<std::uint8_t>(), bytes.nbytes()};
}

Contents contents_of(const auto& file) {
  Contents contents;
  for (const auto& [name, tensor] : file.tensors) {
    contents.names.push_back(name);
    contents.tensors.push_back(tensor);
  }
  if constexpr (requires { file.metadata; }) {
    for (const auto& [key, value] : file.metadata) {
      contents.keys.push_back(key);
      contents.values.push_back(value);
    }
  }
  return contents;
}

Tensor open_npy(const Tensor& bytes) { return read_npy(span_of(bytes)); }
Tensor save_npy(const Tensor& input) { return tensor(write_npy(input)); }
Contents open_safetensors(const Tensor& bytes) { return contents_of(read_safetensors(span_of(bytes))); }
Contents open_torch(const Tensor& bytes) { return contents_of(read_torch(span_of(bytes))); }
Contents open_npz(const Tensor& bytes) { return contents_of(read_npz(span_of(bytes))); }

Tensor save_npz(const std::vector<std::string>& names, const std::vector<Tensor>& tensors) {
  require(names.size() == tensors.size(), "expected a name for each of ", tensors.size(), " tensors, got ",
          names.size());
  OrderedDict<std::string, Tensor> named;
  for (std::size_t at = 0; at < names.size(); ++at) named.insert(names[at], tensors[at]);
  return tensor(write_npz(named));
}

constexpr Operator kReadNpy{{"read_npy", "bytes", Gives::kOther}, open_npy};
constexpr Operator kWriteNpy{{"write_npy", "input", Gives::kOther}, save_npy};
constexpr Operator kReadSafetensors{{"read_safetensors", "bytes", Gives::kOther}, open_safetensors};
constexpr Operator kReadTorch{{"read_torch", "bytes", Gives::kOther}, open_torch};
constexpr Operator kReadNpz{{"read_npz", "bytes", Gives::kOther}, open_npz};
constexpr Operator kWriteNpz{{"write_npz", "names tensors", Gives::kOther}, save_npz};
const Registration kRegistration("io", {&kReadNpy, &kWriteNpy, &kReadSafetensors, &kReadTorch, &kReadNpz, &kWriteNpz});

}  // namespace
}  // namespace kernlet
