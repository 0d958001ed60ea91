// Models made of modules: their keys, loading, holders and printing.
#include "support/calls.h"

namespace kernlet::test {
namespace {

using Keys = std::vector<std::string>;

struct BlockImpl : nn::Module {
  BlockImpl() : Module("Block") {
    conv = register_module("conv", nn::Conv2d(nn::Conv2dOptions(3, 8, 3).bias(false)));
    register_module("head", head);
    gain = register_parameter("gain", ones({1}));
    offset = register_buffer("offset", zeros({}));
  }
  Tensor forward(const Tensor& x) const { return head(conv(x)) * gain + offset; }

  nn::Conv2d conv{nullptr};
  nn::Sequential head{nn::BatchNorm2d(8), nn::ReLU(), nn::Conv2d(8, 2, 1)};
  Tensor gain;
  Tensor offset;
};
KERNLET_MODULE(Block);

StateDict drawn_for(const Block& block, const std::string& prefix = "") {
  Random random(1);
  StateDict tensors;
  for (const auto& [key, tensor] : block->state_dict())
    tensors.insert(prefix + key, random.reals(tensor.sizes(), 0.5, 2));
  return tensors;
}

StateDict without(const StateDict& tensors, const std::string& unwanted) {
  StateDict rest;
  for (const auto& [key, tensor] : tensors) {
    if (key != unwanted) rest.insert(key, tensor);
  }
  return rest;
}

TEST(StateDict, HasPyTorchsKeysInItsOrder) {
  const Block block;
  EXPECT_EQ(block->state_dict().keys(),
            (Keys{"gain", "offset", "conv.weight", "head.0.weight", "head.0.bias", "head.0.running_mean",
                  "head.0.running_var", "head.2.weight", "head.2.bias"}));
  EXPECT_EQ(block->named_buffers().keys(), (Keys{"offset", "head.0.running_mean", "head.0.running_var"}));
  EXPECT_EQ(block->named_parameters(false).keys(), Keys{"gain"});
  EXPECT_EQ(block->parameters().size(), 6U);
  EXPECT_EQ(block->named_children().keys(), (Keys{"conv", "head"}));
}

TEST(StateDict, ALoadCopiesAndConverts) {
  const Block block;
  StateDict tensors = drawn_for(block);
  const Tensors want = drawn_for(block).values();
  tensors["gain"] = tensors["gain"].to(kFloat64);
  tensors.insert("head.0.num_batches_tracked", zeros({}, kInt64));
  block->load_state_dict(tensors);
  tensors["conv.weight"].zero_();
  EXPECT_TRUE(all_identical(block->state_dict().values(), want));
  EXPECT_TRUE(identical(block->gain, want[0]));
}

TEST(StateDict, ALoadMayExchangeTheModulesOwnTensors) {
  const nn::GroupNorm norm(1, 2);
  norm->load_state_dict(StateDict{{"weight", norm->bias}, {"bias", norm->weight}});
  EXPECT_TRUE(all_identical(norm->parameters(), {zeros({2}), ones({2})}));
}

TEST(StateDict, ARefusalListsEveryFaultAndChangesNothing) {
  const Block block;
  Tensors before;
  for (const Tensor& tensor : block->state_dict().values()) before.push_back(tensor.clone());
  StateDict tensors = without(drawn_for(block), "offset");
  tensors.insert("extra", ones({1}));
  tensors["head.2.bias"] = ones({3});
  EXPECT_REFUSED(block->load_state_dict(tensors), "load_state_dict", "missing (1): \"offset\"",
                 "unexpected (1): \"extra\"", "\"head.2.bias\" is [3] for the module's [2]");
  EXPECT_REFUSED(block->load_state_dict(tensors, nn::LoadStateDictOptions().strict(false)), "load_state_dict", "[3]");
  tensors = drawn_for(block);
  tensors["head.2.bias"] = Tensor();
  EXPECT_REFUSED(block->load_state_dict(tensors), "load_state_dict", "head.2.bias");
  EXPECT_TRUE(all_identical(block->state_dict().values(), before));
}

TEST(StateDict, NamesThePrefixThatWouldFit) {
  const Block block;
  StateDict tensors = drawn_for(block, "model.module.");
  tensors.insert("optimizer.step", ones({}));
  for (const bool strict : {true, false})
    EXPECT_REFUSED(block->load_state_dict(tensors, nn::LoadStateDictOptions().strict(strict)), "load_state_dict",
                   "prefix \"model.module.\"");
  block->load_state_dict(tensors, nn::LoadStateDictOptions().prefix("model.module."));
  EXPECT_TRUE(all_identical(block->state_dict().values(), drawn_for(block).values()));
}

TEST(StateDict, ALoadThatIsNotStrictTellsWhatItLeftOut) {
  const Block block;
  StateDict tensors = without(drawn_for(block), "gain");
  tensors.insert("extra", ones({1}));
  const auto [missing, unexpected] = block->load_state_dict(tensors, nn::LoadStateDictOptions().strict(false));
  EXPECT_EQ(missing, Keys{"gain"});
  EXPECT_EQ(unexpected, Keys{"extra"});
  EXPECT_TRUE(all_identical({block->gain, block->offset}, {ones({1}), tensors["offset"]}));
}

/// `function` is the layer's, of a weight that nothing has packed.
template <class Layer>
void expect_every_write_seen(const std::function<Layer()>& make, const Tensor& x, const auto& function) {
  const std::function<void(Layer&, const Tensor&)> writes[] = {
      [](Layer& layer, const Tensor& value) { layer->load_state_dict(StateDict{{"weight", value}}); },
      [](Layer& layer, const Tensor& value) { layer->weight.copy_(value); },
      [](Layer& layer, const Tensor& value) {
        std::ranges::copy(value.data<float>(), layer->weight.template data_ptr<float>());
      },
      [](Layer& layer, const Tensor& value) { layer->weight = value.clone(); },
      [](Layer& layer, const Tensor& value) { layer.set_weight(value); },
      [](Layer& layer, const Tensor& value) { layer->weight.zero_() += value; },
      [](Layer& layer, const Tensor& value) {
        Tensor view = layer->weight.view(-1);
        view.zero_() += value.view(-1);
      },
      [](Layer& layer, const Tensor& value) {
        const Tensor planes = value.view({1, 1, -1});
        F::max_pool2d(planes, F::MaxPool2dFuncOptions(1).out(layer->weight.view(planes.sizes())));
      },
  };
  Random random(2);
  for (const auto& write : writes) {
    Layer layer = make();
    layer(x);
    EXPECT_TRUE(on_every_kernel([&] {
      // Packed for the kernel before, and then for this one.
      if (AssertionResult same = identical(layer(x), function(x, layer->weight.clone())); !same) return same;
      const Tensor value = random.reals(layer->weight.sizes(), -1, 1);
      write(layer, value);
      return identical(layer(x), function(x, value));
    })) << layer
        << ", write " << &write - writes;
  }
}

TEST(PackedWeights, AreNeverStale) {
  const Tensor x = Random(3).reals({1, 6, 9, 20}, -1, 1);
  using X = const Tensor&;
  expect_every_write_seen<nn::Conv2d>([] { return nn::Conv2d(nn::Conv2dOptions(6, 10, 3).bias(false)); }, x,
                                      [](X input, X weight) { return F::conv2d(input, weight); });
  expect_every_write_seen<nn::ConvTranspose2d>(
      [] { return nn::ConvTranspose2d(nn::ConvTranspose2dOptions(6, 10, 3).bias(false)); }, x,
      [](X input, X weight) { return F::conv_transpose2d(input, weight); });
  expect_every_write_seen<nn::Linear>([] { return nn::Linear(nn::LinearOptions(20, 37).bias(false)); }, x,
                                      [](X input, X weight) { return linear(input, weight); });
}

TEST(PackedWeights, FollowTheOptionsAndTheLayerThatUsesThem) {
  const Tensor x = Random(4).reals({1, 8, 9, 20}, -1, 1);
  const nn::Conv2d conv(nn::Conv2dOptions(8, 8, 3).bias(false));
  const nn::ConvTranspose2d tied(nn::ConvTranspose2dOptions(8, 8, 3).bias(false));
  tied->weight = conv->weight;
  const Tensor weight = conv->weight.clone();
  for (const int64_t step : {1, 2, 3, 1}) {
    conv->options.stride(step);
    EXPECT_TRUE(identical(conv(x), F::conv2d(x, weight, F::Conv2dFuncOptions().stride(step))));
    conv->options.stride(1).dilation(step);
    EXPECT_TRUE(identical(conv(x), F::conv2d(x, weight, F::Conv2dFuncOptions().dilation(step))));
    conv->options.dilation(1);
    EXPECT_TRUE(identical(tied(x), F::conv_transpose2d(x, weight)));
  }
}

TEST(Holders, ShareAModuleAndMayStartEmpty) {
  nn::Linear empty{nullptr};
  EXPECT_TRUE(empty.is_empty());
  EXPECT_REFUSED(empty(ones({2})), "ModuleHolder", "empty");
  EXPECT_REFUSED(nn::Module().register_module("layer", empty), "ModuleHolder", "empty");
  const nn::Linear layer(2, 3);
  empty = layer;
  EXPECT_EQ(empty.get(), layer.get());
  EXPECT_EQ(&empty.options, &layer->options);
}

TEST(Holders, AKeyIsTakenOnceAndHasNoDot) {
  const Block block;
  EXPECT_REFUSED(block->register_module("conv", nn::ReLU()), "register_module", "conv");
  EXPECT_REFUSED(block->register_parameter("gain", ones({1})), "register_parameter", "gain");
  EXPECT_REFUSED(block->register_buffer("a.b", ones({1})), "register_buffer", "a.b");
}

TEST(Sequential, RunsItsModulesInOrderUnderTheirKeys) {
  const Tensor x = Random(5).reals({1, 3, 5, 5}, -1, 1);
  const Block block;
  const nn::Sequential named({{"block", block}, {"squash", nn::Tanh()}});
  named->push_back(nn::Flatten());
  EXPECT_TRUE(identical(named(x), block(x).tanh().flatten(1)));
  EXPECT_EQ(named->named_children().keys(), (Keys{"block", "squash", "2"}));
  EXPECT_EQ(&named->at<BlockImpl>(0), block.get());
  EXPECT_EQ(nn::Sequential(named, nn::ReLU())->state_dict().keys()[0], "0.block.gain");
  EXPECT_TRUE(identical(nn::Sequential()(x), x));
}

TEST(ModuleList, HoldsModulesOfAnyType) {
  const nn::Linear layer(2, 3);
  const nn::ModuleList list(nn::ReLU(), layer);
  list->push_back(nn::PReLU());
  EXPECT_EQ(list->state_dict().keys(), (Keys{"1.weight", "1.bias", "2.weight"}));
  EXPECT_EQ(list[1]->as<nn::Linear>(), layer.get());
  EXPECT_EQ(list[0]->as<nn::Linear>(), nullptr);
}

TEST(Modules, PrintAsATree) {
  EXPECT_EQ(Block()->to_string(), R"(Block(
  (conv): kernlet::nn::Conv2d(3, 8, kernel_size=[3, 3], stride=[1, 1], bias=false)
  (head): kernlet::nn::Sequential(
    (0): kernlet::nn::BatchNorm2d(8, eps=1e-05, momentum=0.1, affine=true, track_running_stats=true)
    (1): kernlet::nn::ReLU()
    (2): kernlet::nn::Conv2d(8, 2, kernel_size=[1, 1], stride=[1, 1])
  )
))");
  EXPECT_EQ(nn::Linear(2, 3).to_string(), "kernlet::nn::Linear(in_features=2, out_features=3, bias=true)");
}

}  // namespace
}  // namespace kernlet::test
