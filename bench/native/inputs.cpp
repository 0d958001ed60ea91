#include <cmath>
#include <numbers>

#include "workload.h"

namespace kernlet::bench {
namespace {

class Random {
 public:
  double uniform() {
    bits_ ^= bits_ << 13;
    bits_ ^= bits_ >> 17;
    bits_ ^= bits_ << 5;
    return (bits_ >> 8) * 0x1p-24;
  }
  double noise() { return 2 * (uniform() + uniform() + uniform()) - 3; }

 private:
  std::uint32_t bits_ = 0x2545f491;
};

template <class T = float>
Tensor generate(const Shape& shape, auto&& value) {
  Tensor result = empty(shape, dtype_of<T>);
  for (T& element : result.data<T>()) element = static_cast<T>(value());
  return result;
}

Tensor make_grid(const Shape& shape, const std::string& pattern, Random& random) {
  if (pattern == "random") return generate(shape, [&] { return 2.1 * random.uniform() - 1.05; });
  const bool rotate = pattern == "rotate";
  const double cos = std::cos(std::numbers::pi / 12);
  const double sin = std::sin(std::numbers::pi / 12);
  const auto height = static_cast<double>(shape[1]);
  const auto width = static_cast<double>(shape[2]);
  std::int64_t index = 0;
  return generate(shape, [&] {
    const std::int64_t point = index / 2;
    const bool vertical = index++ % 2 == 1;
    const double x = static_cast<double>(2 * (point % shape[2]) + 1) / width - 1;
    const double y = static_cast<double>(2 * (point / shape[2] % shape[1]) + 1) / height - 1;
    if (rotate) return vertical ? sin * x + cos * y : cos * x - sin * y;
    return vertical ? y + 7 / height * std::cos(5 * x - 2 * y) : x + 7 / width * std::sin(3 * x + 4 * y);
  });
}

}  // namespace

std::vector<Tensor> make_inputs(const Workload& workload) {
  Random random;
  const auto noise = [&] { return random.noise(); };
  const auto shape = [&](const char* key) { return workload.at(key).get<Shape>(); };
  const Workload& op = workload.at("op");

  std::vector<Tensor> inputs;
  if (op == "quantizedConcat") {
    for (const Shape& part : workload.at("values").get<std::vector<Shape>>()) {
      inputs.push_back(generate<std::uint8_t>(part, [&] { return 256 * random.uniform(); }));
    }
  } else if (op == "poissonNllLoss") {
    const bool logs = workload.at("options").at("logInput");
    const auto rate = [&] { return logs ? 2 * random.uniform() - 1 : 0.1 + 9.9 * random.uniform(); };
    inputs.push_back(generate(shape("input"), rate));
    inputs.push_back(generate(shape("input"), [&] { return std::floor(10 * random.uniform()); }));
  } else {
    inputs.push_back(generate(shape("input"), noise));
    if (op == "gridSample") inputs.push_back(make_grid(shape("grid"), workload.at("pattern"), random));
    if (op == "convTranspose2d") inputs.push_back(generate(shape("weight"), noise));
    if (workload.value("bias", false)) {
      inputs.push_back(generate({inputs[1].size(1) * workload.at("options").value("groups", 1)}, noise));
    }
  }
  return inputs;
}

}  // namespace kernlet::bench
