#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/callback.h"

namespace kernlet::runtime {

/// Hands out the items of a loop, in ranges that shrink so that the threads finish together.
class Ranges {
 public:
  Ranges(std::int64_t count, std::int64_t least, int threads) : count_(count), least_(least), threads_(threads) {}

  bool next(std::int64_t& begin, std::int64_t& end);

 private:
  std::atomic<std::int64_t> taken_ = 0;
  std::int64_t count_;
  std::int64_t least_;
  int threads_;
};

/// Runs `worker` once on each thread that the loop is worth, for loops that need scratch memory.
/// `item_nanoseconds` is a rough cost. No result may depend on where the ranges are cut.
void parallel_workers(std::int64_t count, double item_nanoseconds, Callback<Ranges&> worker);

/// Calls `body(begin, end)` on ranges that together cover [0, count).
void parallel_for(std::int64_t count, double item_nanoseconds, Callback<std::int64_t, std::int64_t> body);

/// The same over `count` elements cut into fixed blocks: `body(first element, length)`.
void parallel_blocks(std::int64_t count, std::int64_t block, double element_nanoseconds,
                     Callback<std::int64_t, std::int64_t> body);

}  // namespace kernlet::runtime
