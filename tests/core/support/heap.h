#pragma once

#include <cstddef>
#include <functional>

// heap.cpp replaces operator new for the whole test program. Aligned blocks, which is what tensors and scratch memory
// are, come filled with NaN, so an output that is not written cannot pass on what an earlier call left there.
namespace kernlet::test {

/// The most bytes that `call` held at once. It runs on a new thread, so memory that threads keep is counted too.
std::size_t peak_bytes(const std::function<void()>& call);

/// While this lives, a request for more than `bytes` throws `std::bad_alloc`.
class AllocationCap {
 public:
  explicit AllocationCap(std::size_t bytes);
  ~AllocationCap();
  AllocationCap(const AllocationCap&) = delete;
  AllocationCap& operator=(const AllocationCap&) = delete;
};

}  // namespace kernlet::test
