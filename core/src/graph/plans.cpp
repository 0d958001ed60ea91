#include "graph/plans.h"

#include <cstring>

#include "base/arithmetic.h"

namespace kernlet::graph {
namespace {

bool can_share(const Tensor& tensor) { return is_constant(tensor) && !Storage::of(tensor)->may_shed(); }

bool are_alike(const Tensor& a, const Tensor& b) { return a.dtype() == b.dtype() && a.sizes() == b.sizes(); }

/// Points a plan's values at memory for one run. Afterwards they are placeholders again, which tells them from
/// constants.
class Binding {
 public:
  Binding(const Plans::Plan& plan, const Tensors& inputs, const Tensors& outputs, const Tensor& arena) : plan_(plan) {
    for (std::size_t index = 0; index < inputs.size(); ++index)
      Storage::of(plan.graph.inputs[index])->borrow(bytes_of(inputs[index]));
    for (const auto& [value, home, offset] : plan.layout.places)
      value->borrow(bytes_of(home == Layout::kArena ? arena : outputs[home]) + offset);
  }
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding() {
    for (const Tensor& input : plan_.graph.inputs) Storage::of(input)->borrow(nullptr);
    for (const Layout::Place& place : plan_.layout.places) place.value->borrow(nullptr);
  }

 private:
  const Plans::Plan& plan_;
};

}  // namespace

Plans::Plan::Plan(Graph fused) : graph(std::move(fused)), layout(graph) {
  for (const auto& state : graph.states) states.push_back(state());
}

Plans::Plan* Plans::find(const Tensors& inputs) {
  Plan* found = nullptr;
  for (const std::unique_ptr<Plan>& plan : plans_) {
    if (plan != nullptr && std::ranges::equal(plan->graph.inputs, inputs, are_alike)) found = plan.get();
  }
  const auto holds = [](const auto& state, std::int64_t seen) { return state() == seen; };
  if (!*is_stale_ && (found == nullptr || std::ranges::equal(found->graph.states, found->states, holds))) return found;
  clear();
  return nullptr;
}

void Plans::clear() {
  plans_ = {};
  is_stale_ = std::make_shared<std::atomic<bool>>(false);
}

void Plans::share_constants(Graph& graph) const {
  std::multimap<std::size_t, Tensor> kept;
  std::set<Value> known;
  for (const std::unique_ptr<Plan>& plan : plans_) {
    for (const Node& node : plan != nullptr ? std::span(plan->graph.nodes) : std::span<Node>()) {
      for (const Tensor& tensor : node.reads) {
        if (can_share(tensor) && known.insert(Storage::of(tensor)).second) kept.emplace(tensor.nbytes(), tensor);
      }
    }
  }
  for (Node& node : graph.nodes) {
    Tensor* read = node.reads.data();
    for (std::size_t index = 0; index < node.call.size(); ++index) {
      for_each_tensor(node.call[index], [&](Tensor& tensor) {
        const bool is_new = can_share(tensor) && !known.contains(Storage::of(tensor));
        for (auto [other, end] = kept.equal_range(tensor.nbytes()); is_new && other != end; ++other) {
          if (std::memcmp(bytes_of(tensor), bytes_of(other->second), tensor.nbytes()) != 0) continue;
          // Assigning over the old one would tell every function that reads it to trace again.
          for (Tensor* own : {read, &tensor}) *own = Storage::with(std::move(*own), Storage::share(other->second));
          break;
        }
        ++read;
      });
    }
  }
}

std::size_t Plans::add(Graph graph) {
  remove_unused(graph);
  share_constants(graph);
  fuse(graph);
  auto plan = std::make_unique<Plan>(std::move(graph));
  plan->last_run = ++runs_;
  const auto age = [](const std::unique_ptr<Plan>& own) { return own != nullptr ? own->last_run : 0; };
  // JavaScript may trace again for inputs that it cannot tell to be alike.
  const auto is_its_twin = [&](const std::unique_ptr<Plan>& own) {
    return own != nullptr && std::ranges::equal(own->graph.inputs, plan->graph.inputs, are_alike);
  };
  auto place = std::ranges::find_if(plans_, is_its_twin);
  if (place == plans_.end()) place = std::ranges::min_element(plans_, {}, age);
  *place = std::move(plan);
  // The function's own assignments, and ours while planning, are no reason to trace again.
  *is_stale_ = false;
  return static_cast<std::size_t>(place - plans_.begin());
}

Tensors Plans::run(Plan& plan, const Tensors& inputs) {
  // In words, so that an arena may be as large as a tensor of any dtype.
  const std::int64_t words = ceil_div(plan.layout.arena_bytes, 8);
  if (!arena_.defined() || arena_.numel() < words) {
    arena_ = {};
    try {
      arena_ = empty({words}, kInt64);
    } catch (const Error&) {
      refuse("out of memory: the steps need ", plan.layout.arena_bytes, " bytes at once");
    }
  }
  for (const Tensor& input : inputs) {
    require_defined(input, "each input");
    require_values(input);
  }
  Tensors outputs;
  for (const Tensor& output : plan.graph.outputs) outputs.push_back(empty(output.sizes(), output.dtype()));
  const Binding binding(plan, inputs, outputs, arena_);
  for (const Node& node : plan.graph.nodes) {
    try {
      node.run();
    } catch (const Error& error) {
      refuse(node.call.op().name, ": ", error.reason());
    }
  }
  plan.last_run = ++runs_;
  // What the steps assign to their own variables is no reason to trace again.
  *is_stale_ = false;
  return outputs;
}

Tensors Plans::call(const Tensors& inputs, const detail::Traceable& function) {
  // Inside another trace, its calls become a part of that graph.
  if (Recorder::active != nullptr) return function(inputs);
  const std::scoped_lock lock(mutex_);
  Plan* plan = find(inputs);
  if (plan == nullptr) plan = plans_[add(trace(inputs, function, is_stale_))].get();
  return compute_as("compile", [&] { return run(*plan, inputs); });
}

}  // namespace kernlet::graph

namespace kernlet {

std::shared_ptr<graph::Plans> detail::new_plans() { return std::make_shared<graph::Plans>(); }

detail::Tensors detail::run_compiled(graph::Plans& plans, const Tensors& inputs, const Traceable& function) {
  return plans.call(inputs, function);
}

}  // namespace kernlet
