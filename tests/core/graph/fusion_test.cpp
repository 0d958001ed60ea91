// Compiled functions against the same calls made one by one.
#include "graph/layout.h"
#include "graph/random_function.h"
#include "graph/recording.h"
#include "support/threads.h"

namespace kernlet::test {
namespace {

/// A convolution's weight stays once it is compiled, so it may then take Winograd's algorithm.
constexpr double kTolerance = 1e-4;
constexpr std::uint64_t kSeeds = 300;

AssertionResult replays_as_it_runs(std::uint64_t seed, bool is_finite) {
  Random random(seed);
  const Shape shape{random.pick({1, 1, 2}), random.pick({1, 3, 4, 16}), random.integer(1, 20), random.integer(1, 24)};
  const RandomFunction function(seed, shape, is_finite);
  const auto fast = compile(function);
  // The second finds the first's values in its memory.
  for (int run = 0; run < 2; ++run) {
    const Tensor values = random.reals(shape, -1, 1);
    const Tensor input = is_finite ? values : random.sprinkle(values, {kNaN, kInf, -kInf}, 300);
    const Tensors want = function(input);
    const Tensors got = fast(input);
    for (std::size_t index = 0; index < want.size(); ++index) {
      if (AssertionResult result = close(got[index], want[index], kTolerance); !result)
        return result << " in output " << index << " of seed " << seed;
    }
  }
  return ::testing::AssertionSuccess();
}

TEST(Fusion, RandomFunctionsGiveTheirUnfusedResults) {
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed)
    EXPECT_TRUE(on_every_instruction_set([&] { return replays_as_it_runs(seed, seed % 2 == 0); }));
}

TEST(Fusion, EveryConvolutionKernelPadsAndFinishes) {
  for (std::uint64_t seed = 10000; seed < 10000 + kSeeds / 10; ++seed)
    EXPECT_TRUE(on_every_kernel([&] { return replays_as_it_runs(seed, seed % 2 == 0); }));
}

TEST(Fusion, TwoThreadsGiveTheUnfusedResults) {
  const ThreadCount two(2);
  for (std::uint64_t seed = 20000; seed < 20000 + kSeeds; ++seed) EXPECT_TRUE(replays_as_it_runs(seed, seed % 2 == 0));
}

graph::Graph fused(const Shape& shape, const std::function<Tensor(const Tensor&)>& function) {
  graph::Graph graph =
      graph::trace({zeros(shape)}, [&](const Tensors& inputs) { return Tensors{function(inputs[0])}; });
  graph::remove_unused(graph);
  graph::fuse(graph);
  return graph;
}

TEST(Fusion, APadAConvolutionAndAllThatFollowsAreOneStep) {
  const Tensor weight = ones({4, 4, 3, 3});
  const auto finish = [](const Tensor& y, const Tensor& x) { return relu(F::batch_norm(y, ones({4}), ones({4})) + x); };
  for (const PaddingMode mode : std::initializer_list<PaddingMode>{kConstant, kReflect, kReplicate, kCircular}) {
    const auto block = [&](const Tensor& x) {
      return finish(F::conv2d(F::pad(x, F::PadFuncOptions({1, 1, 2, 0}).mode(mode)), weight), x);
    };
    EXPECT_EQ(fused({1, 4, 8, 8}, block).nodes.size(), 1);
  }
  const auto transposed = [&](const Tensor& x) {
    return finish(F::conv_transpose2d(x, weight, F::ConvTranspose2dFuncOptions().padding(1)), x);
  };
  EXPECT_EQ(fused({1, 4, 8, 8}, transposed).nodes.size(), 1);
}

TEST(Fusion, AStridedDepthwiseLayerTakesAnyPadAndEpilogue) {
  Random random(1);
  const Tensor weight = random.reals({5, 1, 3, 3}, -1, 1);
  // Each of the four sides has a cell of padding or none, as in files that TensorFlow's models were converted to.
  for (int64_t sides = 0; sides < 16; ++sides) {
    for (const int64_t width : {3, 8, 19, 70}) {
      const auto block = [&](const Tensor& x) {
        const Tensor padded = F::pad(x, F::PadFuncOptions({sides & 1, sides >> 1 & 1, sides >> 2 & 1, sides >> 3}));
        const Tensor y = F::conv2d(padded, weight.to(x.dtype()), F::Conv2dFuncOptions().stride(2).groups(5));
        return width % 2 == 0 ? relu(y) : tanh(y);
      };
      const Tensor input = random.sprinkle(random.reals({2, 5, random.integer(3, 30), width}, -1, 1), {kNaN, kInf}, 60);
      const Tensor want = block(input.to(kFloat64)).to(kFloat32);
      ASSERT_TRUE(on_every_instruction_set([&] {
        const ForcedVariant forced(Variant::kConvDepthwiseStrided);
        const AssertionResult result = close(compile(block)(input), want, 1e-5);
        return forced_variant_was_taken() ? result : ::testing::AssertionFailure() << "it was not taken";
      })) << "sides "
          << sides << " of " << describe(input);
    }
  }
}

TEST(Fusion, AChainHasSixteenLinksAtMost) {
  for (const int links : {16, 17}) {
    const auto chain = [&](Tensor x) {
      for (int link = 0; link < links; ++link) x = sin(x);
      return x;
    };
    EXPECT_EQ(fused({100}, chain).nodes.size(), links == 16 ? 1 : 2);
  }
}

TEST(Fusion, AnAffineGridIsNeverMade) {
  const Tensor image = ones({1, 3, 32, 32});
  const auto warp = [&](const Tensor& theta) { return F::grid_sample(image, F::affine_grid(theta, image.sizes())); };
  EXPECT_EQ(fused({1, 2, 3}, warp).nodes.size(), 1);
}

TEST(Layout, NestedConcatenationsAreWrittenInPlace) {
  graph::Graph graph = fused({1, 4, 8, 8}, [](const Tensor& x) { return cat({cat({sin(x), cos(x)}, 1), exp(x)}, 1); });
  EXPECT_EQ(graph::Layout(graph).arena_bytes, 0);
}

/// The most bytes of intermediate results that any node needs at once.
int64_t largest_live_set(const graph::Graph& graph) {
  std::map<graph::Value, int64_t> live;
  int64_t most = 0;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    for (const Tensor& tensor : node->reads) {
      const bool is_input = Storage::of(tensor) == Storage::of(graph.inputs[0]);
      if (!is_input && !is_constant(tensor)) live[Storage::of(tensor)] = static_cast<int64_t>(tensor.nbytes());
    }
    int64_t bytes = 0;
    for (const auto& [value, own] : live) bytes += own;
    most = std::max(most, bytes);
    for (const Tensor& tensor : node->writes) live.erase(Storage::of(tensor));
  }
  return most;
}

TEST(Layout, ASumOfBranchesKeepsOneAliveAtATime) {
  graph::Graph graph = fused({1, 4, 16, 16}, [](const Tensor& x) {
    Tensor total = x;
    for (int branch = 0; branch < 12; ++branch) {
      const auto same_size = F::MaxPool2dFuncOptions(3).stride(1).padding(1);
      total = total + relu(branch % 2 == 0 ? F::max_pool2d(x, same_size) : F::conv2d(x, ones({4, 4, 1, 1})));
    }
    return total.sum();
  });
  // The total so far, a branch and the new total.
  EXPECT_LE(graph::Layout(graph).arena_bytes, 3 * 4096);
}

TEST(Layout, ActivationsStayNearTheLargestLiveSet) {
  const auto layer = [](const Tensor& x, int64_t width, int64_t stride = 1) {
    return relu(F::conv2d(x, ones({width, x.size(1), 3, 3}), F::Conv2dFuncOptions().padding(1).stride(stride)));
  };
  const std::function<Tensor(const Tensor&, int64_t)> level = [&](const Tensor& x, int64_t width) {
    Tensor skip = layer(layer(x, width), width);
    if (width == 32) return skip;
    const Tensor below = level(F::max_pool2d(skip, F::MaxPool2dFuncOptions(2)), 2 * width);
    const Tensor up =
        F::conv_transpose2d(below, ones({2 * width, width, 2, 2}), F::ConvTranspose2dFuncOptions().stride(2));
    return layer(layer(cat({skip, up}, 1), width), width);
  };
  const auto unet = [&](const Tensor& x) { return layer(level(x, 4), 1); };
  const auto bottlenecks = [&](Tensor x) {
    for (const int64_t width : {4, 8, 16}) {
      x = layer(x, width, 2);
      for (int block = 0; block < 2; ++block) x = x + layer(layer(layer(x, 6 * width), 6 * width), width);
    }
    return x.sum();
  };
  const auto dense = [&](Tensor x) {
    for (int block = 0; block < 5; ++block) x = cat({x, layer(layer(sin(x), 8), 4)}, 1);
    return layer(x, 1);
  };
  for (const auto& network : std::initializer_list<std::function<Tensor(const Tensor&)>>{unet, bottlenecks, dense}) {
    graph::Graph graph = fused({1, 3, 32, 32}, network);
    const int64_t least = largest_live_set(graph);
    EXPECT_LE(graph::Layout(graph).arena_bytes, least + least / 4);
  }
}

}  // namespace
}  // namespace kernlet::test
