#include "ops/trace.h"

#include "base/broadcast.h"
#include "ops/loss/poisson_terms.h"

namespace kernlet::trace {
namespace {

namespace F = nn::functional;
using loss::PoissonTerms;

PoissonNllLoss explain(const Tensor& input, const Tensor& target, std::int64_t index,
                       const F::PoissonNLLLossFuncOptions& options) {
  const Tensor losses = F::poisson_nll_loss(input, target, F::PoissonNLLLossFuncOptions(options).reduction(kNone));
  PoissonNllLoss trace{};
  trace.value = traced_element(losses, index);
  trace.source = Broadcast(input.sizes(), losses.sizes()).source_of(index);
  trace.target_source = Broadcast(target.sizes(), losses.sizes()).source_of(index);
  trace.input = element(input, trace.source);
  trace.target = element(target, trace.target_source);
  with_floating_type(input.dtype(), [&]<class T>(T) {
    const auto terms_at = [&](double count) {
      return PoissonTerms<T>(static_cast<T>(trace.input), static_cast<T>(count), options.log_input(), options.full(),
                             static_cast<T>(options.eps()));
    };
    const PoissonTerms<T> terms = terms_at(trace.target);
    trace.rate = terms.rate;
    trace.log_rate = terms_at(1).likelihood;
    trace.stirling = terms.stirling;
  });
  return trace;
}

constexpr Operator kPoissonNllLoss{{"trace_poisson_nll_loss", "input target index options?", Gives::kOther}, explain};
const Registration kRegistration("loss", {&kPoissonNllLoss});

}  // namespace

PoissonNllLoss poisson_nll_loss(const Tensor& input, const Tensor& target, std::int64_t index,
                                const F::PoissonNLLLossFuncOptions& options) {
  return kPoissonNllLoss(input, target, index, options);
}

}  // namespace kernlet::trace
