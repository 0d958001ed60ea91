// ResNet-18 (He et al., 2016), under torchvision's keys. It prints the five best classes of a [1, 3, H, W] picture:
//
//   resnet18 weights.pth picture.npy
#include <kernlet/kernlet.h>

#include <fstream>
#include <iostream>
#include <iterator>

namespace {

namespace nn = kernlet::nn;
namespace F = kernlet::nn::functional;
using kernlet::Tensor;

nn::Conv2d conv(std::int64_t inputs, std::int64_t outputs, std::int64_t side, std::int64_t stride = 1) {
  return nn::Conv2d(nn::Conv2dOptions(inputs, outputs, side).stride(stride).padding(side / 2).bias(false));
}

struct BasicBlockImpl : nn::Module {
  BasicBlockImpl(std::int64_t inputs, std::int64_t outputs, std::int64_t stride)
      : conv1(register_module("conv1", conv(inputs, outputs, 3, stride))),
        bn1(register_module("bn1", nn::BatchNorm2d(outputs))),
        conv2(register_module("conv2", conv(outputs, outputs, 3))),
        bn2(register_module("bn2", nn::BatchNorm2d(outputs))) {
    if (stride > 1) downsample = nn::Sequential(conv(inputs, outputs, 1, stride), nn::BatchNorm2d(outputs));
    register_module("downsample", downsample);
  }

  Tensor forward(const Tensor& x) const { return (bn2(conv2(bn1(conv1(x)).relu())) + downsample(x)).relu(); }

  nn::Conv2d conv1;
  nn::BatchNorm2d bn1;
  nn::Conv2d conv2;
  nn::BatchNorm2d bn2;
  nn::Sequential downsample;
};
KERNLET_MODULE(BasicBlock);

nn::Sequential stage(std::int64_t inputs, std::int64_t outputs, std::int64_t stride) {
  return nn::Sequential(BasicBlock(inputs, outputs, stride), BasicBlock(outputs, outputs, 1));
}

struct ResNet18 : nn::Module {
  ResNet18(std::int64_t classes, std::int64_t width)
      : conv1(register_module("conv1", conv(3, width, 7, 2))),
        bn1(register_module("bn1", nn::BatchNorm2d(width))),
        layer1(register_module("layer1", stage(width, width, 1))),
        layer2(register_module("layer2", stage(width, 2 * width, 2))),
        layer3(register_module("layer3", stage(2 * width, 4 * width, 2))),
        layer4(register_module("layer4", stage(4 * width, 8 * width, 2))),
        fc(register_module("fc", nn::Linear(8 * width, classes))) {}

  Tensor forward(Tensor x) const {
    x = F::max_pool2d(bn1(conv1(x)).relu(), F::MaxPool2dFuncOptions(3).stride(2).padding(1));
    x = layer4(layer3(layer2(layer1(x))));
    return fc(F::adaptive_avg_pool2d(x, F::AdaptiveAvgPool2dFuncOptions(1)).flatten(1));
  }

  nn::Conv2d conv1;
  nn::BatchNorm2d bn1;
  nn::Sequential layer1, layer2, layer3, layer4;
  nn::Linear fc;
};

std::vector<std::uint8_t> read_file(const char* path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::string("cannot open ") + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: resnet18 weights.pth picture.npy");
  const auto weights = kernlet::read_torch(read_file(argv[1])).tensors;
  ResNet18 model(weights["fc.weight"].size(0), weights["conv1.weight"].size(0));
  model.load_state_dict(weights);

  const auto [scores, classes] = model.forward(kernlet::read_npy(read_file(argv[2])))[0].topk(5);
  std::cout.precision(9);
  for (std::int64_t rank = 0; rank < scores.numel(); ++rank)
    std::cout << classes[rank].item<std::int64_t>() << ' ' << scores[rank].item<float>() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
