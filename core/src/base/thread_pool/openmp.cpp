#include <omp.h>

#include "base/thread_pool/thread_pool.h"

namespace kernlet {

int prepare_thread_pool(int count) { return count; }

void run_on_thread_pool(int count, Callback<int> work) {
#pragma omp parallel num_threads(count)
  work(omp_get_thread_num());
}

}  // namespace kernlet
