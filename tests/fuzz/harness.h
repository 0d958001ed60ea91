#pragma once

#include <functional>
#include <span>

#include "arguments.h"

namespace kernlet::fuzz {

using Results = std::vector<Tensor>;

inline constexpr double kExact = 0, kRounding = 1e-3;

/// Whether a convolution of these would take long enough to stall the fuzzer.
inline bool too_much_work(const Tensor& input, const Tensor& weight) {
  return input.numel() * weight.numel() > 1 << 21;
}

/// Stops the fuzzer, which saves the input.
[[noreturn]] void fail(const char* what);

/// Runs `body` with little memory. It may return, throw `Error` or run out of memory, and must leave no tensor behind.
void run_guarded(const std::function<void()>& body);

/// Runs the scenario that the first byte picks, guarded.
int run_one_of(std::span<void (*const)(Arguments&)> scenarios, const std::uint8_t* data, std::size_t size);

/// Calls `kernlet` on every instruction set. For moderate arguments, each must give what `reference` gives or, where
/// there is none, what the others give. Integers must be equal, floats within `tolerance * (1 + |expected|)`.
void check(const Arguments& arguments, double tolerance, const std::function<Results()>& kernlet,
           const std::function<Results()>& reference = {});

}  // namespace kernlet::fuzz
