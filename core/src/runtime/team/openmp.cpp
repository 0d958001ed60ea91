#include <omp.h>

#include "runtime/team/team.h"

namespace kernlet::runtime {

int prepare_team(int count) { return count; }

void run_on_team(int count, Callback<int> work) {
#pragma omp parallel num_threads(count)
  work(omp_get_thread_num());
}

}  // namespace kernlet::runtime
