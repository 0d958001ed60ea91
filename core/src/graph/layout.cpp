#include "graph/layout.h"

#include <cstring>

#include "base/arithmetic.h"

namespace kernlet::graph {
namespace {

/// A value's bytes, over the nodes from its writer to its last reader.
struct Lifetime {
  Storage* value;
  std::int64_t bytes;
  std::size_t first;
  std::size_t last;
  std::size_t home = Layout::kArena;
  /// The value that it is a part of, or that overwrites it.
  Lifetime* parent = nullptr;
  /// Within its parent, and in the end within its home.
  std::int64_t offset = 0;
  /// The last node that reads a part of it as a value of its own.
  std::size_t last_of_parts = 0;

  bool is_free() const { return parent == nullptr && home == Layout::kArena; }
  void put_in(Lifetime& whole, std::int64_t at) {
    parent = &whole;
    offset = at;
    whole.last_of_parts = std::max({whole.last_of_parts, last, last_of_parts});
  }
};

using Lifetimes = std::map<Value, Lifetime>;

Lifetime* find(Lifetimes& lifetimes, const Tensor& tensor) {
  const auto found = lifetimes.find(Storage::of(tensor));
  return found != lifetimes.end() ? &found->second : nullptr;
}

void overwrite_an_input(const Node& node, std::size_t index, Lifetimes& lifetimes) {
  Lifetime& result = *find(lifetimes, node.writes[0]);
  for (const Tensor& tensor : node.reads) {
    Lifetime* const input = find(lifetimes, tensor);
    if (input == nullptr || !input->is_free() || input->bytes != result.bytes) continue;
    if (input->last == index && input->last_of_parts < index) return input->put_in(result, 0);
  }
}

void join_in_place(Node& node, Lifetimes& lifetimes) {
  const Tensor whole = node.writes[0];
  const std::int64_t dim = node.call[1].as<std::optional<std::int64_t>>().value_or(0);
  const auto has_its_dtype = [&](const Tensor& part) { return part.dtype() == whole.dtype(); };
  // Otherwise the parts do not lie end to end.
  if (whole.numel() == 0 || product(whole.sizes(), 0, checked_dim(whole.sizes(), dim)) != 1 ||
      !std::ranges::all_of(node.reads, has_its_dtype))
    return;
  std::int64_t offset = 0;
  for (const Tensor& tensor : node.reads) {
    Lifetime* const part = find(lifetimes, tensor);
    if (part != nullptr && part->is_free()) part->put_in(*find(lifetimes, whole), offset);
    offset += static_cast<std::int64_t>(tensor.nbytes());
  }
  node.fused = [whole, parts = node.reads] {
    std::byte* target = bytes_of(whole);
    for (const Tensor& part : parts) {
      if (bytes_of(part) != target && part.numel() > 0) std::memcpy(target, bytes_of(part), part.nbytes());
      target += part.nbytes();
    }
  };
}

/// The lowest offset for values that move together, at which none meets a placed one. Those are in the order of their
/// offsets, so that few passes are needed.
std::int64_t lowest_offset(const std::vector<Lifetime*>& group, const std::vector<Lifetime*>& placed) {
  std::int64_t offset = 0;
  for (std::int64_t tried = -1; std::exchange(tried, offset) != offset;) {
    for (const Lifetime* other : placed) {
      for (const Lifetime* own : group) {
        const std::int64_t clear = other->offset + other->bytes - own->offset;
        const bool meets = offset < clear && offset + own->offset + own->bytes > other->offset;
        if (meets && own->first <= other->last && other->first <= own->last) offset = round_up(clear, kCacheLine);
      }
    }
  }
  return offset;
}

}  // namespace

Layout::Layout(Graph& graph) {
  Lifetimes lifetimes;
  // In the order of their nodes, so that the layout does not depend on addresses.
  std::vector<Lifetime*> all;
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    for (const Tensor& tensor : graph.nodes[index].reads) {
      if (Lifetime* const read = find(lifetimes, tensor)) read->last = index;
    }
    for (const Tensor& tensor : graph.nodes[index].writes) {
      Storage* const value = Storage::of(tensor);
      all.push_back(&(lifetimes[value] = {value, static_cast<std::int64_t>(tensor.nbytes()), index, index}));
    }
  }
  for (std::size_t index = 0; index < graph.outputs.size(); ++index)
    find(lifetimes, graph.outputs[index])->home = index;
  for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
    Node& node = graph.nodes[index];
    if (node.is_elementwise) overwrite_an_input(node, index, lifetimes);
    if (node.is("cat")) join_in_place(node, lifetimes);
  }

  // A parent comes after its parts. The largest groups are placed first, and the small ones fill their gaps.
  std::multimap<std::int64_t, std::vector<Lifetime*>> groups;
  std::map<const Lifetime*, std::vector<Lifetime*>*> group_of;
  for (auto own = all.rbegin(); own != all.rend(); ++own) {
    Lifetime& lifetime = **own;
    if (lifetime.parent != nullptr) {
      lifetime.offset += lifetime.parent->offset;
      lifetime.home = lifetime.parent->home;
    }
    if (lifetime.home != kArena) continue;
    auto* const group = lifetime.parent != nullptr ? group_of[lifetime.parent]
                                                   : &groups.emplace(-lifetime.bytes, std::vector<Lifetime*>())->second;
    (group_of[&lifetime] = group)->push_back(&lifetime);
  }
  std::vector<Lifetime*> placed;
  for (const auto& [size, group] : groups) {
    const std::int64_t offset = lowest_offset(group, placed);
    for (Lifetime* own : group) {
      own->offset += offset;
      placed.insert(std::ranges::upper_bound(placed, own->offset, {}, &Lifetime::offset), own);
    }
    arena_bytes = std::max(arena_bytes, offset - size);
  }
  for (const Lifetime* own : all) places.push_back({own->value, own->home, own->offset});
}

}  // namespace kernlet::graph
