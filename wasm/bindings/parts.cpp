#include <kernlet/threads.h>

#include "base/arithmetic.h"
#include "base/tuning.h"
#include "call.h"
#include "host.h"

namespace kernlet::js {
namespace {

/// Of operands and results together, for each thread. Shorter copies into a new array are slower per byte.
constexpr std::int64_t kPartBytes = kLastLevelCache / 4;
/// Each operand has a cost of its own in every part.
constexpr std::int64_t kPartBytesPerOperand = kPartBytes / 16;

/// The entries of the leading dimensions that all the tensors have.
class Rows {
 public:
  Rows(const Shape& shape, std::size_t dims) : sizes_(shape.slice(0, dims)), rank_(shape.size()) {}

  std::int64_t count() const { return product(sizes_, 0); }
  bool are_those_of(const Shape& shape) const {
    return shape.size() == rank_ && shape.slice(0, sizes_.size()) == sizes_;
  }
  std::int64_t length(const Shape& shape) const { return product(shape, sizes_.size()); }

  /// A part keeps the rank, and has all its rows in the first dimension.
  Shape part_of(Shape shape, std::int64_t rows) const {
    std::fill_n(shape.begin(), sizes_.size(), 1);
    shape[0] = rows;
    return shape;
  }

 private:
  Shape sizes_;
  std::size_t rank_;
};

std::int64_t size_of(const Tensor& tensor) { return static_cast<std::int64_t>(tensor.nbytes()); }

Reply run_parts(const Call& call, const Rows& rows, std::int64_t step, Slot whole) {
  // The parts go straight to their places in these.
  SmallVector<int, 4> targets;
  const Reply reply = reply_of(whole, [&](const Tensor& tensor, std::optional<Reply>& made) {
    const bool is_out = targets.empty() && call.out != nullptr;
    made = is_out ? Reply::out() : Reply::plain(tensor);
    targets.push_back(is_out ? call.out->id : made->id());
  });
  if (call.out != nullptr) *call.out->tensor = Tensor();

  for (std::int64_t first = 0; first < rows.count(); first += step) {
    for (const PlainOperand& input : call.inputs) {
      const Shape shape = rows.part_of(input.tensor->sizes(), std::min(step, rows.count() - first));
      input.load(shape, first * rows.length(shape));
    }
    const Object part = call.arguments.call();
    const int* target = targets.begin();
    for_each_tensor(*part, [&](const Tensor& tensor) {
      host_copy_out(*target++, static_cast<double>(first * rows.length(tensor.sizes())),
                    static_cast<double>(tensor.numel()), bytes_of(tensor));
    });
  }
  return reply;
}

}  // namespace

std::optional<Reply> call_in_parts(const Call& call) {
  if (call.op.separable_dims == nullptr) return {};
  std::int64_t bytes = 0;
  std::int64_t most_elements = 0;
  for (const PlainOperand& input : call.inputs) {
    bytes += size_of(*input.tensor);
    most_elements = std::max(most_elements, input.tensor->numel());
  }
  const std::int64_t part_bytes =
      std::max(kPartBytes * get_num_threads(), kPartBytesPerOperand * std::ssize(call.inputs));
  // Less than this stays in the cache anyway.
  if (bytes < 2 * part_bytes) return {};

  const Tensor& first = *call.inputs[0].tensor;
  const std::int64_t dims = call.op.separable_dims(first.dim(), call.arguments.list());
  if (dims < 1 || dims > first.dim()) return {};
  const Rows rows(first.sizes(), static_cast<std::size_t>(dims));
  for (const PlainOperand& input : call.inputs) {
    if (!rows.are_those_of(input.tensor->sizes())) return {};
  }

  const Object whole(call.op.signature->result);
  call.op.describe(call.arguments.list(), whole->value);
  bool has_those_rows = true;
  for_each_tensor(*whole, [&](const Tensor& result) {
    has_those_rows &= rows.are_those_of(result.sizes());
    bytes += size_of(result);
  });
  const std::int64_t fewest = ceil_div(kElementBlock * rows.count(), most_elements);
  const std::int64_t step = fewest * ceil_div(ceil_div(rows.count(), ceil_div(bytes, part_bytes)), fewest);
  if (!has_those_rows || step >= rows.count()) return {};
  return run_parts(call, rows, step, *whole);
}

}  // namespace kernlet::js
