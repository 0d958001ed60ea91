#pragma once

#include <kernlet/compile.h>

#include <map>

#include "base/operator.h"

// A graph's values are placeholders. Each is known by its storage, so a view of a value is that value.
namespace kernlet::graph {

using detail::Tensors;
using Value = const Storage*;

struct Node {
  /// The call as it was recorded.
  Arguments call;
  Object result;
  Tensors reads;
  Tensors writes;
  /// If it is set, it runs in place of the call.
  std::function<void()> fused = {};
  /// Whether each element of its result needs only the same element of its inputs, so that it may overwrite one.
  bool is_elementwise = false;

  bool is(std::string_view name) const { return !fused && call.op().name == name; }
  void run() const;
};

struct Graph {
  Tensors inputs;
  /// In the order in which they run.
  std::vector<Node> nodes;
  /// Each is the whole result of a node, and no two are the same.
  Tensors outputs;
  std::map<Value, std::string> names;
  /// See Recorder::watch.
  std::vector<std::function<std::int64_t()>> states;
};

/// Removes the nodes that no output needs.
void remove_unused(Graph& graph);

/// Merges nodes that can share a pass over memory.
void fuse(Graph& graph);

}  // namespace kernlet::graph
