// The workloads under Google Benchmark, each beside the naive reference.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>

#include "workload.h"

namespace kernlet::bench {
namespace {

class SpeedUpReporter : public benchmark::ConsoleReporter {
 public:
  SpeedUpReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      double& best = best_.try_emplace(run.run_name.function_name, INFINITY).first->second;
      best = std::min(best, run.GetAdjustedRealTime());
    }
  }

  void print_speed_ups(const Workload& workloads) const {
    double log_sum = 0;
    int rows = 0;
    std::printf("\n%-20s %12s %12s %9s\n", "workload", "Kernlet ms", "reference ms", "speed-up");
    for (const Workload& workload : workloads) {
      const std::string name = workload.at("name");
      const auto ours = best_.find(name + "/function");
      const auto naive = best_.find(name + "/reference");
      if (ours == best_.end() || naive == best_.end()) continue;
      const double speed_up = naive->second / ours->second;
      std::printf("%-20s %12.3f %12.3f %8.1fx\n", name.c_str(), ours->second, naive->second, speed_up);
      log_sum += std::log(speed_up);
      ++rows;
    }
    if (rows > 0) std::printf("%-46s %8.1fx\n", "geometric mean", std::exp(log_sum / rows));
  }

 private:
  std::map<std::string, double> best_;
};

void register_workload(const Workload& workload, const std::string& form) {
  const auto body = [=](benchmark::State& state) {
    const Call call = prepare(workload, form);
    while (state.KeepRunning()) call();
  };
  const std::string name = workload.at("name").get<std::string>() + "/" + form;
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond)->UseRealTime();
}

}  // namespace
}  // namespace kernlet::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  const auto workloads = nlohmann::json::parse(std::ifstream(KERNLET_WORKLOADS));
  for (const auto& workload : workloads) {
    for (const char* form : {"function", "reference"}) kernlet::bench::register_workload(workload, form);
  }
  kernlet::bench::SpeedUpReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  reporter.print_speed_ups(workloads);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
