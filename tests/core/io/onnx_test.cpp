// The models of tests/onnx/data, against onnxruntime's recorded answers. tests/js/onnx.test.mjs has the refusals.
#include <fstream>
#include <random>

#include "base/storage.h"
#include "support/heap.h"
#include "support/threads.h"

namespace kernlet::test {
namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<std::uint8_t>;

fs::path data_file(const std::string& name) { return fs::path(KERNLET_ONNX_DIR) / name; }

Bytes contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// `side` is "in" or "out".
OnnxModel::Tensors recorded(const std::string& name, int run, const std::string& side) {
  const std::string prefix = std::to_string(run) + " " + side + " ";
  OnnxModel::Tensors tensors;
  const Npz file = read_npz(contents(data_file(name + ".npz")));
  for (const auto& [key, tensor] : file.tensors) {
    if (key.starts_with(prefix)) tensors.insert(key.substr(prefix.size()), tensor);
  }
  return tensors;
}

AssertionResult matches(const OnnxModel& model, const std::string& name) {
  for (int run = 0; run == 0 || !recorded(name, run, "in").is_empty(); ++run) {
    const OnnxModel::Tensors got = model.run(recorded(name, run, "in"));
    const OnnxModel::Tensors want = recorded(name, run, "out");
    for (const auto& [key, tensor] : got) {
      if (AssertionResult result = close(tensor, want[key], 1e-4); !result)
        return result << " in " << name << ", " << key;
    }
  }
  return ::testing::AssertionSuccess();
}

TEST(Onnx, ModelsMatchOnnxruntime) {
  int count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(KERNLET_ONNX_DIR)) {
    if (entry.path().extension() != ".onnx") continue;
    ++count;
    // One model for all kernels, so that each unpacks the weights that the last one packed.
    const OnnxModel model = load_onnx(entry.path());
    EXPECT_TRUE(on_every_kernel([&] { return matches(model, entry.path().stem().string()); }));
  }
  EXPECT_GT(count, 10);
}

TEST(Onnx, TwoThreadsMatchOnnxruntime) {
  const ThreadCount two(2);
  EXPECT_TRUE(matches(load_onnx(data_file("flow.onnx")), "flow"));
}

TEST(Onnx, InspectAndCompileLeaveTheModelAsItWas) {
  const OnnxModel model = load_onnx(contents(data_file("squeeze-excite.onnx")));
  const OnnxModel::Tensors inputs = recorded("squeeze-excite", 0, "in");
  const Tensor want = recorded("squeeze-excite", 0, "out").values()[0];
  const std::vector<Step> unpacked = model.inspect(inputs);
  EXPECT_TRUE(matches(model, "squeeze-excite"));
  const std::vector<Step> steps = model.inspect(inputs);
  EXPECT_TRUE(all_identical(steps[0].inputs, unpacked[0].inputs));
  EXPECT_EQ(steps[0].input_names[0], "image");
  EXPECT_EQ(steps.back().name, model.outputs()[0].name);
  EXPECT_TRUE(close(steps.back().output, want, 1e-4));
  for (const Tensor& input : steps[0].inputs) input.copy_(zeros({}));

  const auto fast = compile([&](const Tensor& x) { return model.run({{"image", x / 2}}).values()[0]; });
  EXPECT_TRUE(close(fast(inputs["image"] * 2), want, 1e-4));
  EXPECT_TRUE(matches(model, "squeeze-excite"));
}

TEST(Onnx, APackedWeightIsNotKeptTwice) {
  const Tensor input = Random(1).reals({1, 32, 6, 6}, -1, 1);
  const Tensor values = Random(2).reals({32, 32, 3, 3}, -1, 1);
  const Tensor weight = values.clone();
  Storage& storage = *Storage::of(weight);
  storage.keep_packed();
  storage.may_shed(true);
  const auto strided = F::Conv2dFuncOptions().stride(2);
  EXPECT_TRUE(close(F::conv2d(input, weight, strided), F::conv2d(input, values, strided), 1e-5));
  EXPECT_EQ(storage.data(), nullptr);
  // Each of these needs another packing.
  EXPECT_TRUE(close(F::conv_transpose2d(input, weight), F::conv_transpose2d(input, values), 1e-5));
  EXPECT_TRUE(close(F::conv2d(input, weight), F::conv2d(input, values), 1e-5));
  storage.restore();
  EXPECT_TRUE(identical(weight, values));
}

TEST(Onnx, RunningOutOfMemoryLeavesTheModelUsable) {
  const OnnxModel model = load_onnx(data_file("squeeze-excite.onnx"));
  const Tensor large = zeros({1, 3, 256, 256});
  {
    const AllocationCap cap(1 << 16);
    EXPECT_REFUSED(model.run({{"image", large}}), "run", "out of memory");
  }
  EXPECT_TRUE(matches(model, "squeeze-excite"));
}

TEST(Onnx, DisposeFreesItWithItsLastCopy) {
  const int64_t before = memory_use().tensors;
  OnnxModel model = load_onnx(data_file("segmenter.onnx"));
  OnnxModel copy = model;
  model.dispose();
  EXPECT_REFUSED(model.inputs(), "OnnxModel", "disposed");
  EXPECT_TRUE(matches(copy, "segmenter"));
  copy.dispose();
  EXPECT_EQ(memory_use().tensors, before);
}

/// Has convnext's weights in `root`, and its model in a folder within that.
class OnnxFolder : public ::testing::Test {
 protected:
  static constexpr std::string_view kLocation = "convnext.onnx.data";

  OnnxFolder() {
    fs::create_directories(folder);
    fs::copy_file(data_file("convnext.onnx.data"), root / "weights");
  }
  ~OnnxFolder() override {
    std::error_code ignored;
    fs::remove_all(root, ignored);
  }

  /// With its weights at `location`, which more slashes make as long as the name that it replaces.
  OnnxModel load(std::string location) const {
    location.insert(location.find('/'), kLocation.size() - location.size(), '/');
    const Bytes bytes = contents(data_file("convnext.onnx"));
    std::string text(bytes.begin(), bytes.end());
    for (std::size_t at = 0; (at = text.find(kLocation, at)) != std::string::npos;)
      text.replace(at, kLocation.size(), location);
    std::ofstream(folder / "model.onnx", std::ios::binary) << text;
    return load_onnx(folder / "model.onnx");
  }

  fs::path root = fs::temp_directory_path() / ("kernlet-" + std::to_string(std::random_device()()));
  fs::path folder = root / "model";
};

TEST_F(OnnxFolder, ExternalDataMayLieBelowTheModel) {
  EXPECT_REFUSED(load("below/weights"), "load_onnx", "weights\" is missing");
  fs::create_directory(folder / "below");
  fs::copy_file(root / "weights", folder / "below/weights");
  EXPECT_TRUE(matches(load("below/weights"), "convnext"));
  EXPECT_REFUSED(load_onnx(root / "absent.onnx"), "load_onnx", "no file", "absent.onnx");
}

TEST_F(OnnxFolder, ExternalDataMayNotLeaveIt) {
  fs::create_symlink(root / "weights", folder / "link");
  fs::create_directory_symlink(root, folder / "up");
  fs::create_directory(root / "models");
  fs::copy_file(root / "weights", root / "models/w");
  for (const char* location : {"../weights", "/kernlet-absent", "./link", "up/weights", "../models/w", "no/../link"})
    EXPECT_REFUSED(load(location), "load_onnx", "outside the model's folder") << location;
}

}  // namespace
}  // namespace kernlet::test
