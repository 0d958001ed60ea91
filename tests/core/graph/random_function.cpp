#include "graph/random_function.h"

namespace kernlet::test {

RandomFunction::RandomFunction(std::uint64_t seed, const Shape& shape, bool is_finite)
    : random_(seed), is_finite_(is_finite), values_{zeros(shape)} {
  for (int64_t count = random_.integer(2, 14); count > 0; --count) {
    const std::size_t at = any_value();
    const int64_t kind = values_[at].numel() > 20'000 ? 0 : random_.integer(0, 11);
    if (kind < 5) add_elementwise(at);
    if (kind == 5 || kind == 6) add_convolution(at);
    if (kind == 7) {
      add_pad(at);
      add_convolution(values_.size() - 1);
    }
    if (kind == 8 || kind == 9) add_cat(at);
    if (kind == 10) add_sampling(at);
    if (kind == 11)
      add([=](const Tensors& v) { return v[at].view({v[at].size(0), -1, v[at].size(3), v[at].size(2)}); });
    if (random_.one_in(5)) outputs_.push_back(any_value());
  }
  outputs_.push_back(values_.size() - 1);
}

Tensors RandomFunction::operator()(const Tensor& input) const {
  Tensors values{input};
  for (const Step& step : steps_) values.push_back(step(values));
  Tensors results;
  for (const std::size_t index : outputs_) results.push_back(values[index]);
  return results;
}

Tensor RandomFunction::weight(const Shape& shape) {
  const Tensor values = random_.reals(shape, -0.5, 0.5);
  return !is_finite_ && random_.one_in(6) ? random_.sprinkle(values, {kNaN, kInf, -kInf}, 20) : values;
}

std::size_t RandomFunction::any_value() {
  return random_.one_in(4) ? static_cast<std::size_t>(random_.integer(0, std::ssize(values_) - 1)) : values_.size() - 1;
}

std::size_t RandomFunction::value_like(std::size_t model, std::optional<std::size_t> free_dim) {
  for (;;) {
    const auto index = static_cast<std::size_t>(random_.integer(0, std::ssize(values_) - 1));
    Shape shape = values_[index].sizes();
    if (free_dim) shape[*free_dim] = values_[model].sizes()[*free_dim];
    if (shape == values_[model].sizes()) return index;
  }
}

void RandomFunction::add(const Step& step) {
  values_.push_back(step(values_));
  steps_.push_back(step);
}

void RandomFunction::add_elementwise(std::size_t at) {
  const std::size_t other = value_like(at);
  Shape spread = values_[at].sizes();
  const Tensor channels = weight({spread[1]});
  const Tensor variance = random_.reals({spread[1]}, 0.5, 2);
  for (int64_t& size : spread) size = random_.one_in(2) ? 1 : size;
  const Tensor constant = weight(spread);
  const int64_t dim = random_.integer(0, 3);
  add(random_.pick<Step>({
      [=](const Tensors& v) { return relu(v[at]); },
      [=](const Tensors& v) { return sigmoid(v[at]) * v[at]; },
      [=](const Tensors& v) { return clamp(v[at] * 2 + 0.25, -1, 1); },
      [=](const Tensors& v) { return prelu(v[at], channels); },
      [=](const Tensors& v) { return v[at] + v[other]; },
      [=](const Tensors& v) { return maximum(v[other], tanh(v[at])); },
      [=](const Tensors& v) { return constant - v[at]; },
      [=](const Tensors& v) { return v[at] * sigmoid(v[other].narrow(dim, 0, 1)); },
      [=](const Tensors& v) { return where(gt(constant, 0), v[at], v[other]); },
      [=](const Tensors& v) { return neg(abs(v[at]).flatten()).view(v[at].sizes()); },
      [=](const Tensors& v) { return (v[at].to(kFloat64) + v[other]).to(kFloat32); },
      [=](const Tensors& v) {
        return F::batch_norm(v[at], channels, variance, F::BatchNormFuncOptions().weight(variance).bias(channels));
      },
      [=](const Tensors& v) {
        Tensor x = v[at];
        for (int link = 0; link < 11; ++link) x = x * 0.5 + v[other];
        return x;
      },
  }));
}

void RandomFunction::add_convolution(std::size_t at) {
  const int64_t channels = values_[at].size(1);
  const int64_t groups = random_.pick<int64_t>({1, 1, channels, channels % 2 == 0 ? 2 : 1});
  const int64_t outputs = random_.one_in(2) ? channels : groups * random_.integer(1, groups > 2 ? 2 : 9);
  const int64_t side = random_.pick({1, 2, 3, 3, 3, 5});
  const int64_t stride = random_.pick({1, 1, 2, 3});
  const Tensor bias = random_.one_in(3) ? Tensor() : weight({outputs});
  if (random_.one_in(4)) {
    const Tensor kernel = weight({channels, outputs / groups, side, side});
    const auto options =
        F::ConvTranspose2dFuncOptions().bias(bias).stride(stride).groups(groups).padding((side - 1) / 2);
    return add([=](const Tensors& v) { return F::conv_transpose2d(v[at], kernel, options); });
  }
  const Tensor kernel = weight({outputs, channels / groups, side, side});
  const int64_t dilation = random_.pick({1, 1, 1, 2});
  const bool fits = std::min(values_[at].size(2), values_[at].size(3)) > dilation * (side - 1);
  const int64_t padding = fits && random_.one_in(2) ? 0 : dilation * (side / 2);
  const auto options =
      F::Conv2dFuncOptions().bias(bias).stride(stride).dilation(dilation).groups(groups).padding(padding);
  add([=](const Tensors& v) { return F::conv2d(v[at], kernel, options); });
}

void RandomFunction::add_pad(std::size_t at) {
  const PaddingMode mode = random_.pick<PaddingMode>({kConstant, kReflect, kReplicate, kCircular});
  Shape cells;
  for (const int64_t dim : {3, 3, 2, 2})
    cells.push_back(random_.integer(0, std::min<int64_t>(values_[at].size(dim) - 1, 3)));
  auto options = F::PadFuncOptions(cells).mode(mode);
  if (mode == kConstant && random_.one_in(4)) options.value(1);
  add([=](const Tensors& v) { return F::pad(v[at], options); });
}

void RandomFunction::add_cat(std::size_t at) {
  const auto dim = random_.pick<std::size_t>({0, 1, 1, 1, 2});
  std::vector<std::size_t> parts{value_like(at, dim), at};
  if (random_.one_in(3)) parts.push_back(value_like(at, dim));
  add([=](const Tensors& v) {
    Tensors tensors;
    for (const std::size_t part : parts) tensors.push_back(v[part]);
    return cat(tensors, static_cast<int64_t>(dim));
  });
}

void RandomFunction::add_sampling(std::size_t at) {
  const Shape size{values_[at].size(0), values_[at].size(1), random_.integer(1, 9), random_.integer(1, 40)};
  const Tensor theta = random_.reals({size[0], 2, 3}, -1, 1);
  const std::vector<F::GridSampleFuncOptions> all = every_grid_option();
  const F::GridSampleFuncOptions& options = all[static_cast<std::size_t>(random_.integer(0, std::ssize(all) - 1))];
  const bool align_corners = random_.one_in(2);
  add([=](const Tensors& v) {
    // It must depend on the input, or the grid would be a constant.
    const Tensor moved = theta + gt(v[0].flatten().narrow(0, 0, 1), 0).to(kFloat32) / 4;
    return F::grid_sample(v[at], F::affine_grid(moved, size, align_corners), options);
  });
}

}  // namespace kernlet::test
