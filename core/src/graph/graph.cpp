#include "graph/graph.h"

#include <set>

namespace kernlet::graph {

void Node::run() const {
  if (std::ranges::all_of(writes, [](const Tensor& tensor) { return tensor.numel() == 0; })) return;
  if (fused) return fused();
  call.op().signature->run(call.op(), call.list(), result->value);
}

void remove_unused(Graph& graph) {
  std::set<Value> needed;
  for (const Tensor& output : graph.outputs) needed.insert(Storage::of(output));
  std::vector<Node> kept;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (std::ranges::none_of(node->writes, [&](const Tensor& tensor) { return needed.contains(Storage::of(tensor)); }))
      continue;
    for (const Tensor& tensor : node->reads) needed.insert(Storage::of(tensor));
    kept.push_back(std::move(*node));
  }
  std::ranges::reverse(kept);
  graph.nodes = std::move(kept);
}

}  // namespace kernlet::graph
