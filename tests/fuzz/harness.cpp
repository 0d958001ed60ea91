#include "harness.h"

#include <cstdio>
#include <cstdlib>
#include <new>

namespace {

thread_local bool memory_is_limited = false;

std::size_t limited(std::size_t bytes) {
  if (memory_is_limited && bytes > kernlet::fuzz::kLargestAllocation) throw std::bad_alloc();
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

}  // namespace kernlet::fuzz
