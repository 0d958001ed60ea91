#pragma once

#include <mutex>

namespace kernlet {

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
// This binary cannot have a second thread, and std::mutex would bring the text of every errno into the download.
struct Mutex {
  void lock() {}
  void unlock() {}
};
#else
using Mutex = std::mutex;
#endif

}  // namespace kernlet
