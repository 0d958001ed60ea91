#include "ops/loss/kernels/kernels.h"
#include "simd/math.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// loss::PoissonSlopes, for a count that is a multiple of the lanes.
[[gnu::noinline]] void poisson_vectors(const PoissonGradientBlock& block) {
  const auto [inputs, targets, grads, grad_input, grad_target, count, uniform_grad, eps, log_input, full] = block;
  const Floats one(1.0F);
  for (ptrdiff_t i = 0; i < count; i += kLanes) {
    const Floats x = load(inputs + i);
    const Floats t = load(targets + i);
    const Floats grad = grads != nullptr ? load(grads + i) : Floats(uniform_grad);
    const Floats rate = x + Floats(eps);
    if (grad_input != nullptr) store(grad_input + i, log_input ? grad * exp(x) - grad * t : grad - grad * t / rate);
    if (grad_target == nullptr) continue;
    Floats slope = -grad * (log_input ? x : log(rate));
    if (full) {
      const Floats stirling = log_of_normal(t) + multiply_add(t, Floats(0.0F), Floats(0.5F)) / t;
      slope += ((grad * stirling) & ones_where(~(t <= one))) | ones_where(t < Floats(0.0F));
    }
    store(grad_target + i, slope);
  }
}

}  // namespace

void poisson_backward(const PoissonGradientBlock& whole) {
  PoissonGradientBlock block = whole;
  const ptrdiff_t rest = whole.count % kLanes;
  const ptrdiff_t done = block.count -= rest;
  poisson_vectors(block);
  if (rest == 0) return;

  float lanes[5][kLanes] = {};
  const auto copy = [rest](float* target, const float* source) {
    __builtin_memcpy(target, source, static_cast<std::size_t>(rest) * sizeof(float));
    return target;
  };
  block.input = copy(lanes[0], whole.input + done);
  block.target = copy(lanes[1], whole.target + done);
  if (whole.grad_output != nullptr) block.grad_output = copy(lanes[2], whole.grad_output + done);
  block.grad_input = lanes[3];
  block.grad_target = lanes[4];
  block.count = kLanes;
  poisson_vectors(block);
  if (whole.grad_input != nullptr) copy(whole.grad_input + done, lanes[3]);
  if (whole.grad_target != nullptr) copy(whole.grad_target + done, lanes[4]);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
