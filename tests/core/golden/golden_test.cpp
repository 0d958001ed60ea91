// Replays the calls recorded from PyTorch and TensorFlow. tests/golden/README.md describes the data.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "golden/data_file.h"
#include "reference/reference.h"
#include "support/compare.h"

namespace kernlet::test::golden {
namespace {

using Function = std::function<Results(const Arguments&)>;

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

const std::vector<Case>& cases_in(const std::string& file) {
  static std::map<std::string, std::vector<Case>> read;
  if (!read.contains(file)) read[file] = read_cases(folder() + "/" + file);
  return read[file];
}

std::string first_dtype(const Arguments& arguments) {
  std::string name;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    for_each_tensor(arguments[index], [&](const Tensor& tensor) {
      if (name.empty()) name = name_of(tensor.dtype());
    });
  }
  return name;
}

/// Calls a function that has an operator's parameters.
template <class Result, class... Parameters>
Function calling(Result (*function)(Parameters...)) {
  return [=](const Arguments& arguments) -> Results {
    const Result result = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      if (((arguments[Index].type != type_of<Parameters>) || ...)) throw std::logic_error("other parameters");
      return function(arguments[Index].as<std::remove_cvref_t<Parameters>>()...);
    }(std::index_sequence_for<Parameters...>());
    if constexpr (std::is_same_v<Result, std::tuple<Tensor, Tensor>>) {
      return {{".output", std::get<0>(result)}, {".indices", std::get<1>(result)}};
    } else {
      return results_of(slot_of(result));
    }
  };
}

class Golden : public ::testing::TestWithParam<std::string> {
 protected:
  AssertionResult replay(const Case& golden, const Function& function) {
    if (!golden.results) return refuses([&] { function(golden.arguments); }, std::string(golden.op->name) + ": ");
    try {
      Results got = function(golden.arguments);
      double& largest = errors[camel_case(golden.op->name) + " " + first_dtype(golden.arguments)];
      for (const auto& [path, want] : *golden.results) {
        AssertionResult result = close(got[path], want, golden.tolerance);
        if (!result) return result << " in result" << path;
        largest = std::max(largest, largest_error(got[path], want));
      }
    } catch (const std::exception& error) {
      return ::testing::AssertionFailure() << error.what();
    }
    return ::testing::AssertionSuccess();
  }

  std::map<std::string, double> errors;
};

TEST_P(Golden, Library) {
  const Function library = [](const Arguments& arguments) { return results_of(*arguments.call()); };
  ASSERT_FALSE(cases_in(GetParam()).empty());
  for (const Case& golden : cases_in(GetParam()))
    EXPECT_TRUE(on_every_kernel([&] { return replay(golden, library); })) << golden.title;
  for (const auto& [key, error] : errors) RecordProperty("error " + key, ::testing::PrintToString(error));
}

// The random-shape tests trust the naive reference, so it answers to the same data.
TEST_P(Golden, NaiveReference) {
  const std::map<std::string, Function> functions{
      {"adaptive_max_pool2d", calling(reference::adaptive_max_pool2d)},
      {"adaptive_max_pool2d_with_indices", calling(reference::adaptive_max_pool2d_with_indices)},
      {"max_unpool2d", calling(reference::max_unpool2d)},
      {"conv_transpose2d", calling(reference::conv_transpose2d)},
      {"grid_sample", calling(reference::grid_sample)},
      {"affine_grid", calling(reference::affine_grid)},
      {"poisson_nll_loss", calling(reference::poisson_nll_loss)},
      {"quantized_concat", calling(reference::quantized_concat)},
      {"quantize", calling(reference::quantize)},
      {"dequantize", calling(reference::dequantize)},
  };
  for (const Case& golden : cases_in(GetParam())) {
    if (!golden.results || !functions.contains(golden.op->name)) continue;
    EXPECT_TRUE(replay(golden, functions.at(golden.op->name))) << golden.title;
  }
}

INSTANTIATE_TEST_SUITE_P(, Golden, ::testing::ValuesIn(data_files()), [](const auto& file) { return file.param; });

TEST(GoldenData, AnswersEveryOperator) {
  const std::set<std::string_view> tested_elsewhere{"graph", "io", "nn", "onnx"};
  // PyTorch draws other numbers.
  std::set<std::string_view> covered{"rand", "randn", "manual_seed"};
  for (const std::string& file : data_files()) {
    for (const Case& golden : cases_in(file)) {
      if (golden.results) covered.insert(golden.op->name);
    }
  }
  for (const auto& [family, op] : Registration::all()) {
    const std::string_view name = op->name;
    if (tested_elsewhere.contains(family) || name.starts_with("trace_")) continue;
    EXPECT_TRUE(covered.contains(name)) << "tests/golden/cases has no case for " << name;
  }
}

}  // namespace
}  // namespace kernlet::test::golden
