#include "runtime/team/team.h"

namespace kernlet::runtime {

int prepare_team(int count) { return count; }

void run_on_team(int count, Callback<> work) {
#pragma omp parallel num_threads(count)
  work();
}

}  // namespace kernlet::runtime
