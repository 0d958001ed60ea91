#include "base/thread_pool/thread_pool.h"

namespace kernlet {

int prepare_thread_pool(int /*count*/) { return 1; }

void run_on_thread_pool(int /*count*/, Callback<int> work) { work(0); }

}  // namespace kernlet
