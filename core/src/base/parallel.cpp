#include "base/parallel.h"

#include <kernlet/threads.h>

#include <algorithm>
#include <exception>
#include <numeric>
#include <utility>
#include <vector>

#include "base/arithmetic.h"
#include "base/checks.h"
#include "base/thread_pool/thread_pool.h"
#include "base/tuning.h"

namespace kernlet {
namespace {

std::atomic<int> thread_count = 1;

// Less work than this for each thread is done sooner than a thread is woken.
constexpr double kNanosecondsPerThread = 25'000;
constexpr double kNanosecondsPerRange = 4'000;

}  // namespace

void set_num_threads(int count) {
  if (count < 1 || count > kMaxThreads)
    throw Error("set_num_threads", text("expected 1 to ", kMaxThreads, " threads, got ", count));
  thread_count = prepare_thread_pool(count);
}

int get_num_threads() noexcept { return thread_count; }

bool Ranges::next(std::int64_t& begin, std::int64_t& end) {
  for (; kHasThreads && finished_ < shares_.size(); ++finished_) {
    Share& share = shares_[(own_ + finished_) % shares_.size()];
    begin = share.next.load(std::memory_order_relaxed);
    while (begin < share.end) {
      end = std::min(share.end, begin + std::max((share.end - begin) / 2, least_));
      if (share.next.compare_exchange_weak(begin, end, std::memory_order_relaxed)) return true;
    }
  }
  begin = 0;
  end = std::exchange(unshared_, 0);
  return end > 0;
}

void parallel_workers(std::int64_t count, double item_nanoseconds, Callback<Ranges&> worker) {
  if (count <= 0) return;
  const auto items = static_cast<double>(count);
  const double worthwhile = std::min(items, items * item_nanoseconds / kNanosecondsPerThread);
  const int threads = static_cast<int>(std::clamp<double>(worthwhile, 1, get_num_threads()));
  if (!kHasThreads || threads == 1) {
    Ranges all(count);
    worker(all);
    return;
  }

  std::vector<Ranges::Share> shares(threads);
  for (int rank = 0; rank < threads; ++rank) {
    shares[rank].next.store(count * rank / threads, std::memory_order_relaxed);
    shares[rank].end = count * (rank + 1) / threads;
  }
  const std::int64_t least = 1 + static_cast<std::int64_t>(kNanosecondsPerRange / item_nanoseconds);
  std::atomic_flag failed;
  std::exception_ptr failure;
  run_on_thread_pool(threads, [&](int rank) {
    try {
      Ranges ranges(shares, rank, least);
      worker(ranges);
    } catch (...) {
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void parallel_for(std::int64_t count, double item_nanoseconds, Callback<std::int64_t, std::int64_t> body) {
  parallel_workers(count, item_nanoseconds, [&](Ranges& ranges) {
    for (std::int64_t begin = 0, end = 0; ranges.next(begin, end);) body(begin, end);
  });
}

std::int64_t part_for_threads(std::int64_t count, std::int64_t most, std::int64_t repeats) {
  const std::int64_t threads = get_num_threads();
  const std::int64_t parts = ceil_div(count, most);
  const bool plenty = parts * repeats >= 8 * threads;
  return ceil_div(count, plenty ? parts : round_up(parts, threads / std::gcd(threads, repeats)));
}

void parallel_blocks(std::int64_t count, std::int64_t block, double element_nanoseconds,
                     Callback<std::int64_t, std::int64_t> body) {
  parallel_for(ceil_div(count, block), element_nanoseconds * static_cast<double>(block),
               [&](std::int64_t begin, std::int64_t end) {
                 for (std::int64_t i = begin; i < end; ++i) body(i * block, std::min(block, count - i * block));
               });
}

}  // namespace kernlet
