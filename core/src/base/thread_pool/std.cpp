// For toolchains without OpenMP: Emscripten, and Apple's clang.
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "base/thread_pool/thread_pool.h"

namespace kernlet {
namespace {

class ThreadPool {
 public:
  int grow(int count) {
    const std::scoped_lock lock(caller_);
    try {
      for (; workers_ + 1 < count; ++workers_) std::thread([this, rank = workers_ + 1] { work_as(rank); }).detach();
    } catch (const std::system_error&) {
      return workers_ + 1;
    }
    return count;
  }

  // The caller waits only for workers that have joined in, so one that is slow to start cannot block it.
  void run(int count, const Callback<int>& work) {
    const std::unique_lock lock(caller_, std::try_to_lock);
    if (!lock) {
      work(0);
      return;
    }
    wanted_ = count;
    work_ = &work;
    ++round_;
    if (sleepers_ > 0) {
      // Taking the lock orders this after a sleeper's last look at the round.
      {
        const std::scoped_lock sleep_lock(sleep_);
      }
      wake_.notify_all();
    }
    work(0);
    work_ = nullptr;
    while (busy_ > 0) pause();
  }

 private:
  // Calls come in bursts, and waking a sleeper costs more than many a whole
  static constexpr std::chrono::microseconds kStayAwake{500};

  static void pause() {
#ifndef __EMSCRIPTEN__
    std::this_thread::yield();
#endif
  }

  void await_round_after(unsigned seen, bool stay_awake) {
    const auto deadline = std::chrono::steady_clock::now() + kStayAwake;
    while (stay_awake && std::chrono::steady_clock::now() < deadline) {
      if (round_ != seen) return;
      pause();
    }
    std::unique_lock lock(sleep_);
    ++sleepers_;
    wake_.wait(lock, [&] { return round_ != seen; });
    --sleepers_;
  }

  [[noreturn]] void work_as(int rank) {
    for (unsigned seen = 0;;) {
      await_round_after(seen, rank < wanted_);
      seen = round_;
      ++busy_;
      if (const Callback<int>* work = work_; work != nullptr && rank < wanted_) (*work)(rank);
      --busy_;
    }
  }

  std::mutex caller_;
  int workers_ = 0;
  std::atomic<const Callback<int>*> work_ = nullptr;
  std::atomic<int> wanted_ = 0;
  std::atomic<int> busy_ = 0;
  std::atomic<unsigned> round_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::mutex sleep_;
  std::condition_variable wake_;
};

ThreadPool& thread_pool() {
  // Never destroyed: its workers outlive main().
  static ThreadPool* const instance = new ThreadPool;
  return *instance;
}

}  // namespace

int prepare_thread_pool(int count) { return thread_pool().grow(count); }

void run_on_thread_pool(int count, Callback<int> work) { thread_pool().run(count, work); }

}  // namespace kernlet
