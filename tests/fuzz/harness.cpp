#include "harness.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "runtime/instruction_set.h"

namespace {

// Small, so that a request for a huge result takes the out-of-memory path instead of seconds.
constexpr std::size_t kLargestAllocation = 1 << 20;
thread_local bool memory_is_limited = false;

std::size_t limited(std::size_t bytes) {
  if (memory_is_limited && bytes > kLargestAllocation) throw std::bad_alloc();
  return bytes;
}

}  // namespace

// The linker's --wrap sends operator new and new[] here; ASan's own still do the allocating.
extern "C" {
void* __real__Znwm(std::size_t bytes);
void* __real__Znam(std::size_t bytes);
void* __wrap__Znwm(std::size_t bytes) { return __real__Znwm(limited(bytes)); }
void* __wrap__Znam(std::size_t bytes) { return __real__Znam(limited(bytes)); }
}

namespace kernlet::fuzz {
namespace {

bool close(double actual, double expected, double tolerance) {
  if (!std::isfinite(expected)) return std::isnan(expected) ? std::isnan(actual) : actual == expected;
  return std::abs(actual - expected) <= tolerance * (1 + std::abs(expected));
}

void compare(const Tensor& actual, const Tensor& expected, double tolerance) {
  if (actual.sizes() != expected.sizes() || actual.dtype() != expected.dtype()) fail("wrong shape or type");
  if (!actual.defined()) return;
  if (actual.dtype() != kFloat32 && actual.dtype() != kFloat64) tolerance = 0;
  const Tensor wide_actual = actual.to(kFloat64), wide_expected = expected.to(kFloat64);
  const auto got = wide_actual.data<double>(), wanted = wide_expected.data<double>();
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (got[i] == wanted[i] || close(got[i], wanted[i], tolerance)) continue;
    std::fprintf(stderr, "element %zu of %zu is %.9g, expected %.9g\n", i, got.size(), got[i], wanted[i]);
    fail("wrong value");
  }
}

}  // namespace

void fail(const char* what) {
  std::fprintf(stderr, "kernlet: %s\n", what);
  std::abort();
}

void run_guarded(const std::function<void()>& body) {
  memory_is_limited = true;
  try {
    body();
  } catch (const Error& error) {
    if (*error.reason() == '\0') fail("a refusal gives no reason");
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): no room for scratch memory is a fair outcome.
  }
  memory_is_limited = false;
  if (memory_use().tensors != 0) fail("a tensor outlived the call");
}

int run_one_of(std::span<void (*const)(Arguments&)> scenarios, const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  run_guarded([&] {
    Arguments arguments(data + 1, size - 1);
    scenarios[data[0] % scenarios.size()](arguments);
  });
  return 0;
}

void check(const Arguments& arguments, double tolerance, const std::function<Results()>& kernlet,
           const std::function<Results()>& reference) {
  Results expected;
  for (const std::string_view name : runtime::supported_instruction_sets()) {
    runtime::use_instruction_set(name);
    const Results actual = kernlet();
    if (!arguments.moderate() || actual[0].numel() > 1 << 14) continue;
    if (expected.empty()) expected = reference && actual[0].numel() > 0 ? reference() : actual;
    for (std::size_t i = 0; i < actual.size(); ++i) compare(actual[i], expected[i], tolerance);
  }
}

}  // namespace kernlet::fuzz
