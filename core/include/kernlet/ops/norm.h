#pragma once

#include <kernlet/options.h>

namespace kernlet::detail {

inline constexpr const char* kEpsHelp = "Added to the variance.";

/// The options that every normalisation has.
template <class Self>
struct NormOptions {
  static constexpr double kEps = 1e-5;

  KERNLET_SHARED_OPTION(Tensor, weight);
  KERNLET_SHARED_OPTION(Tensor, bias);
  KERNLET_SHARED_OPTION(double, eps, kEps);

 protected:
  static void norm_fields(auto&& field) {
    field("weight", &Self::weight_, "Scales the values once they are normalised.");
    field("bias", &Self::bias_, "Added last.");
    field("eps", &Self::eps_, kEpsHelp);
  }

 private:
  NormOptions() = default;
  friend Self;
};

}  // namespace kernlet::detail

namespace kernlet::nn::functional {

struct BatchNormFuncOptions : detail::NormOptions<BatchNormFuncOptions> {
  BatchNormFuncOptions() = default;

  KERNLET_OPTION(bool, training, false);
  KERNLET_OPTION(double, momentum, 0.1);

  static constexpr StructInfo kInfo{"BatchNormFuncOptions"};
  static void fields(auto&& field) {
    norm_fields(field);
    field("training", &BatchNormFuncOptions::training_, "Must be false.");
    field("momentum", &BatchNormFuncOptions::momentum_, "Has no effect outside training.");
  }
};

/// Normalises each channel of a `[N, C, ...]` input by stored statistics, as a model does in `eval()` mode.
Tensor batch_norm(const Tensor& input, const Tensor& running_mean, const Tensor& running_var,
                  const BatchNormFuncOptions& options = {});

struct InstanceNormFuncOptions : detail::NormOptions<InstanceNormFuncOptions> {
  InstanceNormFuncOptions() = default;

  static constexpr StructInfo kInfo{"InstanceNormFuncOptions"};
  static void fields(auto&& field) { norm_fields(field); }
};

/// Normalises each channel of each sample of `[N, C, ...]` by its own mean and variance.
Tensor instance_norm(const Tensor& input, const InstanceNormFuncOptions& options = {});

struct GroupNormFuncOptions : detail::NormOptions<GroupNormFuncOptions> {
  GroupNormFuncOptions() = default;
  GroupNormFuncOptions(std::int64_t num_groups) : num_groups_(num_groups) {}

  KERNLET_OPTION(std::int64_t, num_groups);

  static constexpr StructInfo kInfo{.name = "GroupNormFuncOptions", .positional = 1, .required = 1};
  static void fields(auto&& field) {
    field("num_groups", &GroupNormFuncOptions::num_groups_, "How many groups the channels are split into.");
    norm_fields(field);
  }
};

/// Normalises each group of channels of each sample of `[N, C, ...]`. The weight and bias are for each channel.
Tensor group_norm(const Tensor& input, const GroupNormFuncOptions& options);

struct LayerNormFuncOptions : detail::NormOptions<LayerNormFuncOptions> {
  LayerNormFuncOptions() = default;
  LayerNormFuncOptions(Integers normalized_shape) : normalized_shape_(std::move(normalized_shape)) {}
  LayerNormFuncOptions(std::initializer_list<std::int64_t> normalized_shape) : normalized_shape_(normalized_shape) {}

  KERNLET_OPTION(Integers, normalized_shape);

  static constexpr StructInfo kInfo{.name = "LayerNormFuncOptions", .positional = 1, .required = 1};
  static void fields(auto&& field) {
    field("normalized_shape", &LayerNormFuncOptions::normalized_shape_, "The input's last sizes.");
    norm_fields(field);
  }
};

/// Normalises over the last dimensions, which are `normalized_shape`, as the weight and bias are.
Tensor layer_norm(const Tensor& input, const LayerNormFuncOptions& options);

struct NormalizeFuncOptions {
  KERNLET_OPTION(double, p, 2.0);
  KERNLET_OPTION(Integers, dim, Integers(1));
  KERNLET_OPTION(double, eps, 1e-12);

  static constexpr StructInfo kInfo{"NormalizeFuncOptions"};
  static void fields(auto&& field) {
    field("p", &NormalizeFuncOptions::p_, "The exponent of the norm.");
    field("dim", &NormalizeFuncOptions::dim_, "The dimension along which each vector lies.");
    field("eps", &NormalizeFuncOptions::eps_, "The least that a vector is divided by.");
  }
};

/// Divides each vector along `dim` by its norm.
Tensor normalize(const Tensor& input, const NormalizeFuncOptions& options = {});

}  // namespace kernlet::nn::functional
