#pragma once

#include <kernlet/kernlet.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace kernlet::bench {

/// An entry of workloads.json.
using Workload = nlohmann::json;
using Call = std::function<std::vector<Tensor>()>;

/// The tensors that the operator takes, in its order, with the values that workloads.ts gives them.
std::vector<Tensor> make_inputs(const Workload& workload);

/// A call on seeded inputs. `form` is "function", "module" (a convolution's weight stays packed) or "reference".
Call prepare(const Workload& workload, const std::string& form);

}  // namespace kernlet::bench
