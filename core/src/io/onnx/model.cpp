// C++'s way to a session.
#include <fstream>

#include "io/onnx/session.h"

namespace kernlet {
namespace {

namespace fs = std::filesystem;

std::optional<std::vector<std::uint8_t>> read_file(const fs::path& path, std::uintmax_t most_bytes) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) return {};
  require(size <= most_bytes, "expected a file of at most ", most_bytes, " bytes, got ", size);
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(size));
  std::ifstream file(path, std::ios::binary);
  require(file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)).good(),
          "could not read ", in_quotes(path.string()));
  return bytes;
}

/// Where `name` leads, with every link followed. A file from elsewhere could otherwise have any file read as weights.
fs::path path_within(const fs::path& folder, const std::string& name) {
  std::error_code error;
  // Links after a folder that does not exist are not followed, so "missing/../link" must lose its ".." first.
  fs::path path = fs::weakly_canonical((folder / name).lexically_normal(), error);
  const bool is_within =
      !error && name.find('\0') == std::string::npos && std::ranges::mismatch(folder, path).in1 == folder.end();
  require(is_within, "the external file ", in_quotes(name), " lies outside the model's folder");
  return path;
}

}  // namespace

onnx::Session& OnnxModel::session() const {
  if (session_ == nullptr) throw Error("OnnxModel", "the model has been disposed");
  return *session_;
}

const std::vector<onnx::ValueInfo>& OnnxModel::inputs() const { return session().inputs(); }
const std::vector<onnx::ValueInfo>& OnnxModel::outputs() const { return session().outputs(); }

OnnxModel::Tensors OnnxModel::run(const Tensors& inputs) const {
  const std::vector<Tensor> results = compute_as("run", [&] { return session().run(inputs); });
  Tensors named;
  for (std::size_t index = 0; index < results.size(); ++index) named.insert(outputs()[index].name, results[index]);
  return named;
}

std::vector<Step> OnnxModel::inspect(const Tensors& inputs) const {
  return compute_as("inspect", [&] { return graph::with_options_as_text(session().inspect(inputs)); });
}

OnnxModel load_onnx(std::span<const std::uint8_t> bytes, const onnx::ExternalData& external_data) {
  return OnnxModel(compute_as("load_onnx", [&] { return onnx::new_session(bytes, external_data); }));
}

OnnxModel load_onnx(const fs::path& path) {
  return OnnxModel(compute_as("load_onnx", [&] {
    const auto bytes = read_file(path, kMaxOnnxBytes);
    require(bytes.has_value(), "there is no file ", in_quotes(path.string()));
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
    std::map<fs::path, std::optional<std::vector<std::uint8_t>>> files;
    return std::make_shared<onnx::Session>(*bytes, [&](const std::string& name) -> std::optional<onnx::Bytes> {
      const auto [file, is_new] = files.try_emplace(path_within(folder, name));
      if (is_new) file->second = read_file(file->first, kMaxTensorBytes);
      return file->second;
    });
  }));
}

}  // namespace kernlet
