#include "runtime/team/team.h"

namespace kernlet::runtime {

int prepare_team(int /*count*/) { return 1; }

void run_on_team(int /*count*/, Callback<int> work) { work(0); }

}  // namespace kernlet::runtime
