#pragma once

#include <kernlet/kernlet.h>

#include <functional>

namespace kernlet::fuzz {

/// Small, so that a request for a huge result takes the out-of-memory path instead of seconds.
inline constexpr std::size_t kLargestAllocation = 1 << 20;

/// Stops the fuzzer, which saves the input.
[[noreturn]] void fail(const char* what);

/// Runs `body` with little memory. It may return, throw `Error` or run out of memory, and must leave no tensor behind.
void run_guarded(const std::function<void()>& body);

}  // namespace kernlet::fuzz
