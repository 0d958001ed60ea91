#pragma once

#include <kernlet/nn/layer_list.h>
#include <kernlet/nn/layer_options.h>
#include <kernlet/nn/module.h>

namespace kernlet::nn {

// A layer's tensors, which are members of its class. One that the options leave out is undefined.

struct NoTensors {
  static constexpr StructInfo kInfo{};
  static void fields(auto&& /*field*/) {}
};

struct Weight {
  Tensor weight;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) { field("weight", &Weight::weight); }
};

struct WeightAndBias {
  Tensor weight;
  Tensor bias;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("weight", &WeightAndBias::weight);
    field("bias", &WeightAndBias::bias);
  }
};

struct RunningStatistics {
  Tensor weight;
  Tensor bias;
  Tensor running_mean;
  Tensor running_var;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("weight", &RunningStatistics::weight);
    field("bias", &RunningStatistics::bias);
    field("running_mean", &RunningStatistics::running_mean);
    field("running_var", &RunningStatistics::running_var);
  }
};

namespace detail {

enum class LayerName : std::uint8_t {
#define KERNLET_NAME(Name, ...) Name,
  KERNLET_LAYERS(KERNLET_NAME)
#undef KERNLET_NAME
};

// The layers differ only in their types, so these take the addresses of the options and the tensors.
void start_layer(LayerName layer, const void* options, void* tensors);
std::string describe_layer(LayerName layer, const void* options);
/// `second` is the indices of MaxUnpool2d or the target of a loss.
Tensor forward_layer(LayerName layer, const Tensor& input, const Tensor& second, const void* options,
                     const void* tensors);

/// Lets a compiled function notice that a layer has been replaced, or given other options or a tensor that it lacked.
class Watched {
 public:
  Watched() = default;
  Watched(const Watched& /*other*/) {}
  // NOLINTNEXTLINE(*-self-assignment, cert-oop54-cpp): it is no part of a layer's value.
  Watched& operator=(const Watched& /*other*/) { return *this; }
  ~Watched() = default;

  void note_use(LayerName layer, const void* tensors, std::span<const std::byte> options) const;

 private:
  std::shared_ptr<char> lifetime_ = std::make_shared<char>();
};

Tensor forward_to_size(const Tensor& input, const ConvTranspose2dOptions& options, const WeightAndBias& tensors,
                       const std::optional<Shape>& output_size);
/// A copy of `value`, once it is known to fit in the place of the layer's `current` tensor.
Tensor replacement(LayerName layer, const char* name, const Tensor& current, const Tensor& value);

template <LayerName Name, class OptionsType, class Tensors>
class LayerImpl : public Module, public Tensors {
  template <class... Types>
  static constexpr bool kHasOptions = (std::same_as<OptionsType, Types> || ...);

 public:
  using Options = OptionsType;
  static constexpr LayerName kName = Name;

  LayerImpl()
    requires(Options::kInfo.required == 0)
      : LayerImpl(Options()) {}
  explicit LayerImpl(const Options& initial) : options(initial) {
    start_layer(Name, &options, static_cast<Tensors*>(this));
  }
  /// From the arguments of the options' constructor.
  template <class First, class... Rest>
    requires(!std::same_as<First, Options> && std::constructible_from<Options, const First&, const Rest&...>)
  explicit LayerImpl(const First& first, const Rest&... rest) : LayerImpl(Options(first, rest...)) {}

  Tensor forward(const Tensor& input) const
    requires(!kHasOptions<MaxUnpool2dOptions, PoissonNLLLossOptions>)
  {
    note_use();
    return forward_layer(Name, input, {}, &options, static_cast<const Tensors*>(this));
  }

  /// `output_size` picks one of the sizes that the stride leaves open, in place of `output_padding`.
  Tensor forward(const Tensor& input, const std::optional<Shape>& output_size) const
    requires kHasOptions<ConvTranspose2dOptions>
  {
    note_use();
    return forward_to_size(input, options, *this, output_size);
  }

  /// An `output_size` given here overrides the module's.
  Tensor forward(const Tensor& input, const Tensor& indices, const std::optional<Shape>& output_size = {}) const
    requires kHasOptions<MaxUnpool2dOptions>
  {
    note_use();
    Options own = options;
    if (output_size) own.output_size(output_size);
    return forward_layer(Name, input, indices, &own, nullptr);
  }

  Tensor forward(const Tensor& input, const Tensor& target) const
    requires kHasOptions<PoissonNLLLossOptions>
  {
    note_use();
    return forward_layer(Name, input, target, &options, nullptr);
  }

  std::tuple<Tensor, Tensor> forward_with_indices(const Tensor& input) const
    requires kHasOptions<AdaptiveMaxPool2dOptions, MaxPool2dOptions>
  {
    note_use();
    if constexpr (kHasOptions<MaxPool2dOptions>) {
      return functional::max_pool2d_with_indices(input, options);
    } else {
      return functional::adaptive_max_pool2d_with_indices(input, options);
    }
  }

  Options options;

 protected:
  void visit_tensors(const Visitor& visit) const override {
    Tensors::fields([&](std::string_view key, auto member) {
      if ((this->*member).defined()) visit(std::string(key), this->*member, key.starts_with("running_"));
    });
    Module::visit_tensors(visit);
  }
  std::string describe() const override { return describe_layer(Name, &options); }

 private:
  void note_use() const {
    watched_.note_use(Name, static_cast<const Tensors*>(this), std::as_bytes(std::span(&options, 1)));
  }

  Watched watched_;
};

/// A layer's holder, which also reaches the layer with a dot.
template <class Contained>
class Layer final : public ModuleHolder<Contained> {
  using Base = ModuleHolder<Contained>;
  using Options = typename Contained::Options;

 public:
  using Base::Base;
  Layer()
    requires std::default_initializable<Contained>
  = default;
  // These let braces stand for a pair.
  explicit Layer(const Pair& kernel_size)
    requires std::constructible_from<Options, Pair>
      : Base(Options(kernel_size)) {}
  explicit Layer(const OptionalPair& output_size)
    requires std::constructible_from<Options, OptionalPair>
      : Base(Options(output_size)) {}
  Layer(std::int64_t in_channels, std::int64_t out_channels, const Pair& kernel_size)
    requires(Options::kInfo.positional == 3)
      : Base(Options(in_channels, out_channels, kernel_size)) {}

  Layer(const Layer&) = default;
  ~Layer() = default;
  /// `options` is a reference, which only a new object can point elsewhere.
  Layer& operator=(Layer other) {  // NOLINT(performance-unnecessary-value-param): `other` may be this.
    std::destroy_at(this);
    return *std::construct_at(this, other);
  }

  template <class... Arguments>
  Tensor forward(const Arguments&... arguments) const {
    return (*this)->forward(arguments...);
  }
  std::tuple<Tensor, Tensor> forward_with_indices(const Tensor& input) const {
    return (*this)->forward_with_indices(input);
  }
  std::string to_string() const { return (*this)->to_string(); }

  const Tensor& weight() const { return (*this)->weight; }
  const Tensor& bias() const { return (*this)->bias; }
  /// Copies a float32 or float64 tensor of the weight's shape.
  void set_weight(const Tensor& value) { (*this)->weight = replacement(Contained::kName, "weight", weight(), value); }
  /// The same. An undefined tensor removes the bias.
  void set_bias(const Tensor& value) { (*this)->bias = replacement(Contained::kName, "bias", bias(), value); }

  Options& options = this->is_empty() ? unused_options() : (*this)->options;

 private:
  static Options& unused_options() {
    static Options unused;
    return unused;
  }
};

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): these are names of classes.
#define KERNLET_DECLARE(Name, Options, Tensors, ...)                               \
  using Name##Impl = detail::LayerImpl<detail::LayerName::Name, Options, Tensors>; \
  using Name = detail::Layer<Name##Impl>;
// NOLINTEND(bugprone-macro-parentheses)
KERNLET_LAYERS(KERNLET_DECLARE)
#undef KERNLET_DECLARE

}  // namespace kernlet::nn
