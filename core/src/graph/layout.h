#pragma once

#include "graph/graph.h"

namespace kernlet::graph {

/// Where each value that a node writes lies while a graph runs. Values that are never alive at once share memory.
struct Layout {
  /// Also lets the parts of a concatenation be written straight into it, for which it changes that node.
  explicit Layout(Graph& graph);

  static constexpr std::size_t kArena = SIZE_MAX;

  struct Place {
    Storage* value;
    /// The output that it lies in, or kArena.
    std::size_t home;
    std::int64_t offset;
  };

  std::vector<Place> places;
  std::int64_t arena_bytes = 0;
};

}  // namespace kernlet::graph
