#pragma once

#include "runtime/callback.h"

// The threads behind parallel loops. The build picks one implementation from this folder.
namespace kernlet::runtime {

/// Gets ready for teams of `count` threads, and returns how many there can be.
int prepare_team(int count);

/// Runs `work(rank)`, which must not throw, on this thread with a rank of 0 and on at most `count - 1` others.
void run_on_team(int count, Callback<int> work);

}  // namespace kernlet::runtime
