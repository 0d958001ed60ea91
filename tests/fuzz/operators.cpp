// Every operator, called through its declaration. Each kernel must give what the fallback gives.
#include <cmath>
#include <cstdio>
#include <map>

#include "call.h"
#include "harness.h"
#include "simd/dispatch.h"

namespace kernlet::fuzz {
namespace {

constexpr double kTolerance = 1e-3;

struct Subject {
  const AnyOperator* op;
  /// The operator that this one gives the gradients of, if any.
  const AnyOperator* forward = nullptr;
  std::int64_t tried = 0;
  std::int64_t answered = 0;
};

/// By name, so that the corpus does not depend on the order of linking.
struct Subjects : std::vector<Subject> {
  Subjects() {
    std::map<std::string, const AnyOperator*> by_name;
    for (const auto& [family, op] : Registration::all()) {
      // The parsers have a target of their own, and a graph's operators keep state from call to call.
      if (family != std::string_view("io") && family != std::string_view("onnx") && family != std::string_view("graph"))
        by_name[op->name] = op;
    }
    for (const auto& [name, op] : by_name)
      push_back({op, name.ends_with("_backward") ? by_name.at(name.substr(0, name.rfind('_'))) : nullptr});
  }
  ~Subjects() {
    for (const Subject& subject : *this) {
      if (subject.tried >= 20 && subject.answered * 10 < subject.tried)
        std::fprintf(stderr, "%s answered only %lld of %lld calls\n", subject.op->name,
                     static_cast<long long>(subject.answered), static_cast<long long>(subject.tried));
    }
  }
};

/// Every input is small, but a call may still multiply all of one with all of another, or fill a large result.
bool is_slow(const Call& call) {
  std::vector<std::int64_t> counts{1, 1};
  for (const Object& argument : call.arguments) {
    for (const Tensor& tensor : tensors_in(*argument)) counts.push_back(tensor.numel());
  }
  for (const Tensor& result : *call.results) {
    if (result.nbytes() > kLargestAllocation) return false;
    counts.push_back(result.numel());
  }
  std::ranges::sort(counts, std::greater());
  return counts[0] > 1 << 15 || counts[0] * counts[1] > 1 << 24;
}

bool agree(const Tensor& actual, const Tensor& expected) {
  const double tolerance = is_floating_point(actual.dtype()) ? kTolerance : 0;
  const Tensor wide_actual = actual.to(kFloat64), wide_expected = expected.to(kFloat64);
  const auto got = wide_actual.data<double>(), wanted = wide_expected.data<double>();
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] == wanted[i] || (std::isnan(got[i]) && std::isnan(wanted[i]))) continue;
    if (std::isfinite(wanted[i]) && std::abs(got[i] - wanted[i]) <= tolerance * (1 + std::abs(wanted[i]))) continue;
    std::fprintf(stderr, "element %zu of %zu is %.9g, expected %.9g\n", i, got.size(), got[i], wanted[i]);
    return false;
  }
  return true;
}

Tensors results_with(const AnyOperator& op, const Call& call, std::string_view instruction_set, Variant variant) {
  use_instruction_set(instruction_set);
  force_variant(variant);
  manual_seed(0);
  const Object answer(op.signature->result);
  op.call(call.list().data(), answer->value);
  Tensors results = tensors_in(*answer);
  // The next call may write to the same `out`.
  for (Tensor& result : results) result = result.clone();
  return results;
}

void compare_kernels(const AnyOperator& op, const Call& call, Variant variant) {
  const bool is_moderate = std::ranges::count(call.is_moderate, false) == 0;
  const std::vector<std::string_view> names = supported_instruction_sets();
  const Tensors expected = results_with(op, call, names.front(), Variant::kFallback);
  for (const std::string_view name : names) {
    const Tensors actual = results_with(op, call, name, variant);
    if (actual.size() != expected.size()) fail("wrong count of results");
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (actual[i].sizes() != expected[i].sizes() || actual[i].dtype() != expected[i].dtype())
        fail("wrong shape or type");
      if (is_moderate && !agree(actual[i], expected[i]))
        fail(text(op.name, " differs from its fallback with ", name).c_str());
    }
  }
}

void test(Subject& subject, Source& source) {
  const AnyOperator& op = *subject.op;
  const auto variant =
      source.flag() ? static_cast<Variant>(source.below(static_cast<int>(Variant::kCount))) : Variant::kCount;
  ++subject.tried;
  const Call call = draw_call(source, op, subject.forward);
  const auto& results = call.results;
  if (!results || is_slow(call)) return;
  // A drawn `out` hardly ever fits.
  if (const Tensor* out = op.signature->out(call.list().data());
      out != nullptr && !results->empty() && source.below(16) > 0) {
    const Tensor& result = results->front();
    const bool gives = source.flag() && result.numel() <= 1 << 15;
    *const_cast<Tensor*>(out) = gives ? source.tensor(result.sizes(), result.dtype()) : Tensor();
  }
  compare_kernels(op, call, variant);
  ++subject.answered;
}

}  // namespace
}  // namespace kernlet::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kernlet::fuzz;
  static Subjects subjects;
  run_guarded([&] {
    Source source(data, size);
    test(subjects[source.below(subjects.size())], source);
  });
  return 0;
}
