// Kernlet, the naive reference and the machine's limits, answering the commands of lib/protocol.ts on standard input.
#include <kernlet/io/npy.h>
#include <kernlet/io/onnx.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>

#include "multiply_add.h"
#include "workload.h"

namespace kernlet::bench {
namespace {

using Json = nlohmann::json;

double milliseconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

Call prepare_limit(const std::string& form, double amount) {
  if (form == "multiply-add") {
    return [=] {
      multiply_add(amount, 0.5F);
      return std::vector<Tensor>();
    };
  }
  const Tensor from = empty({static_cast<std::int64_t>(amount / 2)}, kUInt8);
  std::memset(from.data_ptr(), 1, from.nbytes());
  return [from, to = from.clone()] {
    std::memcpy(to.data_ptr(), from.data_ptr(), from.nbytes());
    return std::vector<Tensor>();
  };
}

/// `files` are the model and its input. Gives the milliseconds that loading took.
double prepare_model(const std::vector<std::string>& files, Call& call) {
  std::ifstream file(files.at(1), std::ios::binary);
  const Tensor input = read_npy(std::vector<std::uint8_t>(std::istreambuf_iterator<char>(file), {}));
  const auto start = std::chrono::steady_clock::now();
  auto model = load_onnx(files.at(0));
  const double loading = milliseconds_since(start);
  call = [model, input]() mutable { return model.run({{model.inputs().front().name, input}}).values(); };
  return loading;
}

void save(const Call& call, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  for (const Tensor& result : call()) {
    const Tensor floats = result.to(kFloat32);
    file.write(static_cast<const char*>(floats.data_ptr()), static_cast<std::streamsize>(floats.nbytes()));
  }
}

double milliseconds(const Call& call, int calls) {
  const auto start = std::chrono::steady_clock::now();
  for (int done = 0; done < calls; ++done) call();
  return milliseconds_since(start);
}

Json answer(const Json& command, std::map<std::string, Call>& slots) {
  const std::string action = command.at("action");
  const std::string slot = command.value("slot", "");
  if (action == "time") return milliseconds(slots.at(slot), command.at("calls"));
  if (action == "start") set_num_threads(command.at("threads"));
  if (action == "prepare" && command.at("form") == "onnx") return prepare_model(command.at("files"), slots[slot]);
  if (action == "prepare") slots[slot] = prepare(command.at("workload"), command.at("form"));
  if (action == "limit") slots[slot] = prepare_limit(command.at("form"), command.at("amount"));
  if (action == "save") save(slots.at(slot), command.at("to"));
  if (action == "clear") slots.clear();
  return nullptr;
}

}  // namespace
}  // namespace kernlet::bench

int main() try {
  std::map<std::string, kernlet::bench::Call> slots;
  for (std::string line; std::getline(std::cin, line);) {
    std::cout << kernlet::bench::answer(nlohmann::json::parse(line), slots) << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
