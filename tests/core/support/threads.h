#pragma once

#include "support/calls.h"

namespace kernlet::test {

/// Sets the library's thread count until the end of the scope.
class ThreadCount {
 public:
  explicit ThreadCount(int count) { set_num_threads(count); }
  ~ThreadCount() { set_num_threads(previous_); }
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;

 private:
  int previous_ = get_num_threads();
};

/// `run` gives the same bits on 1, 2, 3 and 7 threads, with each instruction set.
inline AssertionResult same_for_any_thread_count(const std::function<Tensors()>& run) {
  return on_every_instruction_set([&] {
    const ThreadCount one(1);
    const Tensors want = run();
    for (const int count : {2, 3, 7}) {
      const ThreadCount many(count);
      if (AssertionResult result = all_identical(run(), want); !result) return result << " on " << count << " threads";
    }
    return ::testing::AssertionSuccess();
  });
}

}  // namespace kernlet::test
