#pragma once

#include "base/callback.h"

// The threads behind parallel loops. The build picks one implementation from this folder.
namespace kernlet {

/// Gets ready for loops on `count` threads, and returns how many there can be.
int prepare_thread_pool(int count);

/// Runs `work(rank)`, which must not throw, on this thread with a rank of 0 and on at most `count - 1` others.
void run_on_thread_pool(int count, Callback<int> work);

}  // namespace kernlet
