#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "base/callback.h"

namespace kernlet {

#ifdef KERNLET_HAS_THREADS
inline constexpr bool kHasThreads = true;
#else
inline constexpr bool kHasThreads = false;
#endif

/// Hands one thread its items of a loop: first its own share, which is the same from call to call and so still in its
/// cache, and then what is left of the others'. The ranges shrink, so that the threads finish together.
class Ranges {
 public:
  struct Share {
    std::atomic<std::int64_t> next;
    std::int64_t end;
    /// Keeps the threads off each other's cache lines.
    std::int64_t padding[6];
  };

  /// For a thread that has the loop to itself.
  explicit Ranges(std::int64_t count) : unshared_(count) {}
  Ranges(std::span<Share> shares, std::size_t own, std::int64_t least) : shares_(shares), own_(own), least_(least) {}

  bool next(std::int64_t& begin, std::int64_t& end);

 private:
  std::int64_t unshared_ = 0;
  std::span<Share> shares_;
  std::size_t own_ = 0;
  std::size_t finished_ = 0;
  std::int64_t least_ = 0;
};

/// Runs `worker` once on each thread that the loop is worth, for loops that need scratch memory.
/// `item_nanoseconds` is a rough cost. No result may depend on where the ranges are cut.
void parallel_workers(std::int64_t count, double item_nanoseconds, Callback<Ranges&> worker);

/// Calls `body(begin, end)` on ranges that together cover [0, count).
void parallel_for(std::int64_t count, double item_nanoseconds, Callback<std::int64_t, std::int64_t> body);

/// The same over `count` elements cut into fixed blocks: `body(first element, length)`.
void parallel_blocks(std::int64_t count, std::int64_t block, double element_nanoseconds,
                     Callback<std::int64_t, std::int64_t> body);

/// How many of `count` things to take at a time, at most `most`, so that each thread gets as many parts.
/// Only for work whose result does not depend on the cut.
std::int64_t part_for_threads(std::int64_t count, std::int64_t most, std::int64_t repeats);

}  // namespace kernlet
