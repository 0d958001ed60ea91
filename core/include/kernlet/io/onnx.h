#pragma once

#include <kernlet/compile.h>

#include <filesystem>

namespace kernlet {

/// Of a file's nodes, leaving out its constants; and of its tensors, inputs and outputs together.
inline constexpr std::int64_t kMaxOnnxNodes = 20'000;
inline constexpr std::int64_t kMaxOnnxValues = 200'000;
/// The limit of protobuf itself. Weights in external files do not count.
inline constexpr std::int64_t kMaxOnnxBytes = (1LL << 31) - 1;

namespace onnx {

struct Dimension {
  /// Empty if the size is free.
  std::optional<std::int64_t> size;
  /// Of a free size, if it has one.
  std::string name;
};

/// One of a model's inputs or outputs.
struct ValueInfo {
  std::string name;
  /// Empty if the file does not give even the rank.
  std::optional<std::vector<Dimension>> shape;
  DType dtype = kFloat32;
};

/// The bytes of the files that hold a model's weights, by the names that the model gives them.
using ExternalData = std::map<std::string, std::span<const std::uint8_t>>;

class Session;

}  // namespace onnx

/// A loaded ONNX file. Copies share it, and calls from several threads take turns.
class OnnxModel {
 public:
  using Tensors = OrderedDict<std::string, Tensor>;

  explicit OnnxModel(std::shared_ptr<onnx::Session> session) : session_(std::move(session)) {}

  const std::vector<onnx::ValueInfo>& inputs() const;
  const std::vector<onnx::ValueInfo>& outputs() const;

  /// Both are keyed by the file's names. It is planned once for each set of input shapes, as by `compile`.
  Tensors run(const Tensors& inputs) const;
  /// Runs unfused. A step that gives one of the file's values has that value's name.
  std::vector<Step> inspect(const Tensors& inputs) const;

  /// Lets go of the model, which is freed with its last copy.
  void dispose() { session_ = nullptr; }

 private:
  onnx::Session& session() const;

  std::shared_ptr<onnx::Session> session_;
};

/// Reads opsets from 9 on. If it refuses a file, it lists everything in it that is not supported. It keeps no pointer
/// to `bytes`.
OnnxModel load_onnx(std::span<const std::uint8_t> bytes, const onnx::ExternalData& external_data = {});

/// The same from a file. Its external data must lie in its folder, or below that.
OnnxModel load_onnx(const std::filesystem::path& path);

}  // namespace kernlet
