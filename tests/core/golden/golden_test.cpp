// Replays the calls recorded from PyTorch and TensorFlow. tests/golden/README.md describes the data.
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "golden/functions.h"
#include "support/compare.h"

namespace kernlet::test::golden {
namespace {

/// The live comparison points this at fresh data.
std::string folder() {
  const char* chosen = std::getenv("KERNLET_GOLDEN_DIR");
  return chosen != nullptr ? chosen : KERNLET_GOLDEN_DIR;
}

std::vector<std::string> data_files() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder())) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

std::string first_dtype(const Value& value) {
  if (value.is_tensor()) return value.at("dtype").as<std::string>();
  if (!value.is_list()) return "";
  for (const Value& element : value.elements()) {
    if (std::string dtype = first_dtype(element); !dtype.empty()) return dtype;
  }
  return "";
}

Results expected_results(const Value& result) {
  const auto as_tensor = [](const Value& part) {
    return part.is_tensor() ? part.as<Tensor>() : number(part.as<double>());
  };
  if (!result.is_record()) return {{"", as_tensor(result)}};
  Results all;
  for (const auto& [key, part] : result.members()) all[key] = as_tensor(part);
  return all;
}

class Golden : public ::testing::TestWithParam<std::string> {
 protected:
  static std::string call_of(const Value& golden) { return golden.at("call").as<std::string>(); }
  static std::string title_of(const Value& golden) {
    return call_of(golden) + "/" + golden.at("name").as<std::string>();
  }

  AssertionResult replay(const Value& golden, const Function& function) {
    const Value args = golden.at("args");
    if (golden.at("refused").as<bool>()) return refuses([&] { function(args); }, snake_case(call_of(golden)) + ": ");
    try {
      Results got = function(args);
      double& largest = errors[call_of(golden) + " " + first_dtype(args)];
      for (const auto& [key, want] : expected_results(golden.at("result"))) {
        AssertionResult result = close(got[key], want, golden.at("tolerance").as<double>());
        if (!result) return result << " " << key;
        largest = std::max(largest, largest_error(got[key], want));
      }
    } catch (const std::exception& error) {
      return ::testing::AssertionFailure() << error.what();
    }
    return ::testing::AssertionSuccess();
  }

  const std::vector<Value> cases = Value::read(folder() + "/" + GetParam()).at("cases").elements();
  std::map<std::string, double> errors;
};

TEST_P(Golden, Library) {
  ASSERT_FALSE(cases.empty());
  for (const Value& golden : cases) {
    if (golden.at("javascriptOnly").as<bool>()) continue;
    ASSERT_TRUE(bindings().contains(call_of(golden))) << "tests/core/golden has no binding for " << call_of(golden);
    const Function& function = bindings().at(call_of(golden)).library;
    EXPECT_TRUE(on_every_instruction_set([&] { return replay(golden, function); })) << title_of(golden);
  }
  for (const auto& [key, error] : errors) RecordProperty("error " + key, ::testing::PrintToString(error));
}

// The random-shape tests trust the naive reference, so it answers to the same data.
TEST_P(Golden, NaiveReference) {
  for (const Value& golden : cases) {
    const auto binding = bindings().find(call_of(golden));
    if (golden.at("refused").as<bool>() || binding == bindings().end() || !binding->second.reference) continue;
    EXPECT_TRUE(replay(golden, binding->second.reference)) << title_of(golden);
  }
}

INSTANTIATE_TEST_SUITE_P(, Golden, ::testing::ValuesIn(data_files()), [](const auto& file) { return file.param; });

}  // namespace
}  // namespace kernlet::test::golden
