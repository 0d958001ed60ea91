// A fused node takes the place of the last of its parts, where all their inputs are ready. The others are then unused.
#include <kernlet/ops/shape.h>

#include "graph/graph.h"
#include "ops/conv/checks.h"
#include "ops/elementwise/chain.h"
#include "ops/sample/affine_grid.h"
#include "ops/sample/kernels/kernels.h"
#include "simd/dispatch.h"

namespace kernlet::graph {
namespace {

namespace F = nn::functional;
using elementwise::Chain;
using elementwise::Expression;

constexpr std::size_t kNone = SIZE_MAX;

bool is_float32(const Tensor& tensor) { return tensor.dtype() == kFloat32; }

class Fuser {
 public:
  explicit Fuser(Graph& graph) : nodes_(graph.nodes), formulas_(nodes_.size()), chain_of_(nodes_.size(), kNone) {
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      const Node& node = nodes_[index];
      for (const Tensor& tensor : node.writes) uses_[Storage::of(tensor)].writer = index;
      for (const Tensor& tensor : node.reads) uses_[Storage::of(tensor)].readers.emplace_back(index, tensor.sizes());
      if (node.call.op().lower != nullptr && std::ranges::all_of(node.reads, is_float32) && is_float32(node.writes[0]))
        formulas_[index] = node.call.op().lower(node.call.list());
    }
    for (const Tensor& output : graph.outputs) uses_[Storage::of(output)].is_output = true;
  }

  void fuse_all() {
    // From the end, so that a node's readers have found their chain before it.
    std::map<std::size_t, std::vector<std::size_t>> chains;
    for (std::size_t index = nodes_.size(); index-- > 0;) {
      if (!formulas_[index]) continue;
      const std::size_t last = chain_reading(index);
      chain_of_[index] =
          last != kNone && chains[last].size() < Chain::kMostLinks && can_wait(index, last) ? last : index;
      chains[chain_of_[index]].push_back(index);
    }
    for (auto& [last, links] : chains) {
      std::ranges::reverse(links);
      fuse_chain(links);
    }
    for (Node& node : nodes_) {
      if (is_convolution(node)) fuse_convolution(node, node, std::nullopt);
      if (node.is("grid_sample")) fuse_sampling(node);
    }
  }

 private:
  struct Uses {
    std::size_t writer = kNone;
    /// With the shape that each reads it in.
    std::vector<std::pair<std::size_t, Shape>> readers;
    bool is_output = false;
  };

  static bool is_convolution(const Node& node) {
    return (node.is("conv2d") || node.is("conv_transpose2d")) && is_float32(node.writes[0]);
  }

  /// The last node of the chain that alone reads a node's result, and has its shape.
  std::size_t chain_reading(std::size_t index) {
    const Tensor& result = nodes_[index].writes[0];
    const Uses& uses = uses_[Storage::of(result)];
    if (uses.is_output || uses.readers.empty()) return kNone;
    const std::size_t last = chain_of_[uses.readers[0].first];
    for (const auto& [reader, shape] : uses.readers) {
      if (chain_of_[reader] != last || shape != result.sizes()) return kNone;
    }
    return last != kNone && nodes_[last].writes[0].sizes() == result.sizes() ? last : kNone;
  }

  /// A link runs with the last one of its chain. If other nodes run before that, its inputs stay alive through them in
  /// place of its result, which must take no more memory: a sum of many branches would otherwise hold them all.
  bool can_wait(std::size_t index, std::size_t last) {
    const auto is_link = [&](std::size_t own) { return own == last; };
    if (std::all_of(&chain_of_[index + 1], &chain_of_[last], is_link)) return true;
    std::size_t bytes = 0;
    for (const Tensor& tensor : nodes_[index].reads) {
      const Uses& uses = uses_[Storage::of(tensor)];
      if (uses.writer != kNone && uses.readers.back().first < last) bytes += tensor.nbytes();
    }
    return bytes < 2 * nodes_[index].writes[0].nbytes();
  }

  /// The node that gives `tensor` in this shape, if it is a call of `name`.
  const Node* writer_of(const Tensor& tensor, std::string_view name) {
    const std::size_t writer = uses_[Storage::of(tensor)].writer;
    const bool fits = writer != kNone && nodes_[writer].is(name) && nodes_[writer].writes[0].sizes() == tensor.sizes();
    return fits ? &nodes_[writer] : nullptr;
  }

  void fuse_chain(const std::vector<std::size_t>& links) {
    // One of the convolutions that only this chain reads takes it as its epilogue, and so runs later. The last of them
    // keeps its input alive for the least extra time.
    std::size_t producer = kNone;
    for (const std::size_t link : links) {
      for (const Tensor& tensor : nodes_[link].reads) {
        const std::size_t writer = uses_[Storage::of(tensor)].writer;
        if (writer == kNone || !is_convolution(nodes_[writer]) || chain_reading(writer) != links.back()) continue;
        producer = producer == kNone ? writer : std::max(producer, writer);
      }
    }
    Node& last = nodes_[links.back()];
    Chain chain(last.writes[0].sizes(), producer != kNone ? Storage::of(nodes_[producer].writes[0]) : nullptr);
    for (const std::size_t link : links) chain.add(*formulas_[link], nodes_[link].writes[0]);
    if (producer != kNone) return fuse_convolution(nodes_[producer], last, std::move(chain));
    last.reads = chain.inputs();
    last.is_elementwise = true;
    last.fused = [chain = std::move(chain), output = last.writes[0]] { chain.evaluate(output); };
  }

  /// Takes the input of a pad in place of its result, if the convolution can make the new cells as it reads.
  conv::Padding skip_padding(Tensor& input) {
    const Node* const pad = writer_of(input, "pad");
    if (pad == nullptr) return {};
    Shape cells = pad->call[1].as<Shape>();
    const auto& options = pad->call[2].as<F::PadFuncOptions>();
    cells.resize(std::max<std::size_t>(cells.size(), 4));
    const bool pads_planes = std::all_of(cells.begin() + 4, cells.end(), [](std::int64_t count) { return count == 0; });
    if (!pads_planes || std::ranges::min(cells) < 0 || options.value().real() != 0 || pad->reads[0].numel() == 0)
      return {};
    input = pad->reads[0];
    return {{cells[2], cells[0]}, options.mode()};
  }

  void fuse_convolution(const Node& convolution, Node& target, std::optional<Chain> epilogue) {
    Tensor input = convolution.reads[0];
    const Tensor weight = convolution.reads[1];
    const Tensor bias = convolution.reads.size() > 2 ? convolution.reads[2] : Tensor();
    const Slot options = convolution.call[2];
    const conv::Convolution work =
        convolution.is("conv2d") ? conv::convolution_of(input, weight, options.as<F::Conv2dFuncOptions>())
                                 : conv::convolution_of(input, weight, options.as<F::ConvTranspose2dFuncOptions>());
    const conv::Padding padding = skip_padding(input);
    if (uses_[Storage::of(weight)].writer == kNone && bytes_of(weight) != nullptr) Storage::of(weight)->keep_packed();

    Tensors reads = epilogue ? epilogue->inputs() : Tensors();
    reads.insert(reads.end(), {input, weight});
    if (bias.defined()) reads.push_back(bias);
    target.reads = std::move(reads);
    std::optional<kernels::Bounds> bounds;
    if (const auto clamp = epilogue ? epilogue->bounds() : std::nullopt) bounds = {clamp->first, clamp->second};
    target.fused = [=, epilogue = std::move(epilogue), output = target.writes[0]] {
      const auto finish = [&](std::int64_t first, std::int64_t count) { epilogue->apply(output, first, count); };
      const Callback<std::int64_t, std::int64_t> callback(finish);
      conv::convolve(work, {input, weight, bias, output, padding, epilogue ? &callback : nullptr, bounds});
    };
  }

  void fuse_sampling(Node& node) {
    const Tensor input = node.reads[0];
    const Tensor grid = node.reads[1];
    const Node* const affine = writer_of(grid, "affine_grid");
    if (affine == nullptr || !is_float32(grid) || grid.dim() != 4 || grid.size(2) < kernels::kFewestSamplePoints)
      return;
    const Tensor theta = affine->reads[0];
    const bool align_corners = affine->call[1].as<F::AffineGridFuncOptions>().align_corners();
    node.reads = {input, theta};
    node.fused = [=, options = node.call[2].as<F::GridSampleFuncOptions>(), output = node.writes[0]] {
      sample::sample_affinely(output, input, theta, align_corners, grid, options);
    };
  }

  std::vector<Node>& nodes_;
  std::map<Value, Uses> uses_;
  /// For each node that is a float32 formula: that, and the last node of its chain.
  std::vector<std::optional<Expression>> formulas_;
  std::vector<std::size_t> chain_of_;
};

}  // namespace

void fuse(Graph& graph) {
  if (!uses_kernels()) return;
  Fuser(graph).fuse_all();
  remove_unused(graph);
}

}  // namespace kernlet::graph
