// Inference code as people write it for libtorch, with only the namespace and the macro renamed.
#include <gtest/gtest.h>
#include <kernlet/kernlet.h>

#include <sstream>

namespace {

namespace torch = kernlet;
namespace nn = torch::nn;
namespace F = torch::nn::functional;
using Sizes = std::vector<int64_t>;

struct Digits : nn::Module {
  Digits() : conv1(nn::Conv2dOptions(1, 4, 5)), fc1(576, 10) {
    register_module("conv1", conv1);
    register_module("drop", drop);
    register_module("fc1", fc1);
  }
  torch::Tensor forward(torch::Tensor x) {
    x = torch::relu(torch::max_pool2d(drop->forward(conv1->forward(x)), 2));
    x = torch::dropout(x.view({x.size(0), -1}), 0.5, is_training());
    return torch::log_softmax(fc1->forward(x), 1);
  }

  nn::Conv2d conv1;
  nn::Dropout2d drop;
  nn::Linear fc1;
};

struct ResidualImpl : nn::Module {
  ResidualImpl(int64_t in, int64_t out, int64_t stride = 1)
      : conv(register_module("conv", nn::Conv2d(nn::Conv2dOptions(in, out, 3).stride(stride).padding(1).bias(false)))),
        norm(register_module("norm", nn::BatchNorm2d(out))) {
    if (stride != 1 || in != out) {
      shortcut = nn::Sequential(nn::Conv2d(nn::Conv2dOptions(in, out, 1).stride(stride)), nn::BatchNorm2d(out));
      register_module("shortcut", shortcut);
    }
  }
  torch::Tensor forward(const torch::Tensor& x) {
    auto y = norm(conv(x));
    y += shortcut.is_empty() ? x : shortcut->forward(x);
    return F::leaky_relu(y, F::LeakyReLUFuncOptions().negative_slope(0.1));
  }

  nn::Conv2d conv{nullptr};
  nn::BatchNorm2d norm{nullptr};
  nn::Sequential shortcut{nullptr};
};
KERNLET_MODULE(Residual);

struct AttentionImpl : nn::Module {
  explicit AttentionImpl(int64_t width) {
    norm = register_module("norm", nn::LayerNorm(nn::LayerNormOptions({width})));
    qkv = register_module("qkv", nn::Linear(nn::LinearOptions(width, 3 * width).bias(false)));
  }
  torch::Tensor forward(const torch::Tensor& x) {
    const auto length = x.size(1);
    auto parts = qkv(norm(x)).reshape({x.size(0), length, 3, 2, -1}).permute({2, 0, 3, 1, 4}).unbind(0);
    auto scores = torch::matmul(parts[0], parts[1].transpose(-2, -1)) / 2.0;
    auto steps = torch::arange(length, torch::kLong);
    scores = scores.masked_fill(steps.unsqueeze(0) > steps.unsqueeze(1), -1e9);
    return F::softmax(scores, F::SoftmaxFuncOptions(-1)).matmul(parts[2]).transpose(1, 2).contiguous().view_as(x);
  }

  nn::LayerNorm norm{nullptr};
  nn::Linear qkv{nullptr};
};
KERNLET_MODULE(Attention);

TEST(LibtorchStyle, AClassifier) {
  torch::InferenceMode guard;
  torch::Device device(torch::kCPU);
  auto net = std::make_shared<Digits>();
  net->to(device);
  net->eval();
  auto output = net->forward(torch::rand({2, 1, 28, 28}).to(device));
  EXPECT_TRUE(torch::allclose(output.exp().sum(1), torch::ones({2})));
  auto [scores, labels] = output.topk(3, 1, true, true);
  EXPECT_TRUE(labels.select(1, 0).equal(output.argmax(1)));
  EXPECT_EQ(scores[1][0].item<float>(), std::get<0>(torch::max(output, 1))[1].item<float>());
  int64_t count = 0;
  for (const auto& pair : net->named_parameters()) count += pair.key().ends_with("bias") ? pair.value().numel() : 0;
  EXPECT_EQ(count, 14);
}

TEST(LibtorchStyle, AnEncoderAndADecoder) {
  torch::NoGradGuard no_grad;
  nn::ModuleList stages;
  stages->push_back(Residual(3, 8, 2));
  stages->push_back(Residual(8, 8));
  auto x = torch::randn({1, 3, 16, 12});
  for (const auto& stage : *stages) x = stage->as<Residual>()->forward(x);
  nn::Sequential up(nn::Upsample(nn::UpsampleOptions().scale_factor(std::vector<double>({2, 2})).mode(torch::kNearest)),
                    nn::ReflectionPad2d(1), nn::Conv2d(8, 4, 3), nn::PixelShuffle(2), nn::Sigmoid());
  auto y = up->forward(x);
  EXPECT_EQ(y.sizes().vec(), (Sizes{1, 1, 32, 24}));
  y = F::interpolate(
      y, F::InterpolateFuncOptions().size(Sizes{x.size(2), x.size(3)}).mode(torch::kBilinear).align_corners(false));
  y = F::pad(torch::cat({x, y}, 1), F::PadFuncOptions({0, 1, 0, 1}).mode(torch::kReplicate));
  EXPECT_TRUE(torch::max_pool2d(y, 3, 2, 1).sizes() == torch::IntArrayRef({1, 9, 5, 4}));
}

TEST(LibtorchStyle, CausalAttention) {
  Attention attention(8);
  auto x = torch::randn({2, 5, 8});
  EXPECT_TRUE(torch::allclose(attention(x).slice(1, 0, 3), attention(x.narrow(1, 0, 3)), 1e-4, 1e-5));
}

TEST(LibtorchStyle, AnImageInAndOut) {
  std::vector<uint8_t> pixels{0, 51, 102, 153, 204, 255};
  auto image = torch::from_blob(pixels.data(), {1, 2, 3}, torch::TensorOptions().dtype(torch::kUInt8));
  auto x = image.permute({2, 0, 1}).toType(torch::kFloat).unsqueeze(0);
  auto mean = torch::tensor({0.4, 0.5, 0.6}, torch::kFloat).view({1, 3, 1, 1});
  x.div_(255).sub_(mean);
  EXPECT_NEAR(x[0][1][0][1].item<double>(), 0.3, 1e-6);
  auto bytes =
      (x + mean).squeeze(0).detach().mul(255).round().clamp(0, 255).to(torch::kCPU, torch::kByte).permute({1, 2, 0});
  EXPECT_EQ(std::vector<uint8_t>(bytes.data_ptr<uint8_t>(), bytes.data_ptr<uint8_t>() + bytes.numel()), pixels);
}

TEST(LibtorchStyle, MasksAndDetections) {
  auto scores = torch::tensor({0.9F, 0.2F, 0.6F, 0.99F});
  auto keep = (scores > 0.5) & ~(scores >= 0.95);
  auto boxes = torch::arange(8).reshape({4, 2}).index_select(0, keep.nonzero().view(-1));
  EXPECT_TRUE(torch::equal(boxes, torch::tensor({0.F, 1.F, 4.F, 5.F}).view({2, 2})));
  EXPECT_EQ(keep.sum().item<int>(), 2);
  EXPECT_TRUE(keep.any().item<bool>() && !keep.all().item<bool>() && (keep | (scores != 0.6)).all().item<bool>());
  EXPECT_EQ(std::get<1>((~keep).max(0)).item<int64_t>(), 1);
  EXPECT_EQ((keep * true).dtype(), torch::kBool);
  EXPECT_THROW(scores & keep, torch::Error);
  EXPECT_EQ(torch::mm(boxes, torch::eye(2, boxes.options())).flip(1).type_as(keep).sum().item<int>(), 3);
  EXPECT_EQ(torch::bmm(boxes.unsqueeze(1), boxes.unsqueeze(2)).reshape(-1)[1].item<float>(), 41);
}

TEST(LibtorchStyle, WritesInPlaceReachEveryTensorThatSharesTheElements) {
  float values[] = {1, 2, 3, 4};
  auto borrowed = torch::from_blob(values, {4});
  borrowed *= 2;
  EXPECT_EQ(values[3], 8);
  auto owner = torch::empty({4}, borrowed.options());
  auto view = owner.view({2, 2});
  owner.fill_(3).add_(borrowed, 2).clamp_(0, 16).mul_(2);
  EXPECT_TRUE(view.equal(torch::tensor({14.F, 22.F, 30.F, 32.F}).view({2, 2})));
  auto counts = torch::ones({2}, torch::kInt);
  EXPECT_THROW(counts /= 2, torch::Error);
  EXPECT_THROW(counts += torch::ones({2, 2}, torch::kInt), torch::Error);
}

TEST(LibtorchStyle, Printing) {
  std::ostringstream stream;
  auto x = torch::tensor({1.5F, -2.F}).view({1, 2});
  stream << x.sizes() << ' ' << x.dtype() << ' ' << x;
  EXPECT_TRUE(stream.str().starts_with("[1, 2] float32 ") && stream.str().find("1.5") != std::string::npos)
      << stream.str();
}

TEST(LibtorchStyle, PreprocessingAndAccess) {
  std::uint8_t pixels[] = {0, 255, 51, 102, 204, 255};
  auto x =
      torch::from_blob(pixels, {1, 2, 3}, torch::kByte).permute({2, 0, 1}).to(torch::kFloat).div_(255).unsqueeze_(0);
  const auto cells = x.accessor<float, 4>();
  EXPECT_EQ(cells[0][1][0][1], 0.8F);
  cells[0][0][0][0] = -2;
  EXPECT_EQ(x.min().item().toFloat(), -2);
  EXPECT_EQ(x.relu_().min().item().toInt(), 0);
  EXPECT_EQ(std::tuple(x.ndimension(), x.stride(1), x.stride(-1)), std::tuple(4, 2, 1));

  const auto matrix = torch::tensor({{1.F, 2.F}, {2.F, 4.F}});
  EXPECT_EQ(matrix.norm().item<float>(), 5);
  EXPECT_NEAR(matrix.var(1)[1].item<float>(), 2, 1e-6);
  EXPECT_EQ(matrix.split_with_sizes({2}).size(), 1U);
  EXPECT_FALSE(matrix.isnan().any().item().toBool());
  EXPECT_TRUE(torch::tensor(3.0).equal(matrix.new_full({}, 3)));
  EXPECT_EQ(torch::zeros_like(matrix, torch::dtype(torch::kLong)).dtype(), torch::tensor(3).dtype());

  nn::Linear linear(2, 1);
  linear->weight.data().fill_(-1);
  linear->bias.data().fill_(4);
  EXPECT_TRUE(
      nn::Sequential(linear, nn::Functional(torch::relu))->forward(matrix).equal(torch::tensor({1.F, 0.F}, {2, 1})));
}

// What would mean something else here must not compile.
template <class Options>
concept HasInplace = requires(Options options) { options.inplace(true); };
static_assert(!HasInplace<nn::ReLUImpl::Options> && !HasInplace<nn::LeakyReLUOptions> && !HasInplace<nn::ELUOptions> &&
              !HasInplace<nn::DropoutOptions>);
static_assert(!std::constructible_from<nn::ReLU, bool> && !std::constructible_from<nn::ReLU6, bool> &&
              !std::constructible_from<nn::SELU, bool> && !std::constructible_from<nn::LeakyReLU, bool>);

template <class T>
concept WritesThroughAnIndex = requires(T x) { x[0] = x; } || requires(T x) { x[0] += x; } || requires(T x) {
  x[0].copy_(x);
} || requires(T x) { x[0].sub_(1); } || requires(T x) { x[0].zero_(); };
static_assert(!WritesThroughAnIndex<torch::Tensor>);
// One number would be taken for the rank of a shape.
static_assert(!std::convertible_to<int, torch::Shape>);

}  // namespace
