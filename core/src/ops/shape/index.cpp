// The functions that take or give indices.
#include <kernlet/ops/shape.h>

#include <cstring>

#include "base/arithmetic.h"
#include "base/operator.h"
#include "base/parallel.h"

namespace kernlet {
namespace {

/// A 0-d tensor is indexed as if it had one dimension.
Shape sizes_of(const Tensor& tensor) { return tensor.dim() > 0 ? tensor.sizes() : Shape{1}; }

void require_index(const Tensor& input, const Tensor& index) {
  require_defined(input, "input");
  require_defined(index, "index");
  require(index.dtype() == kInt64 || index.dtype() == kInt32, "expected index to be int64 or int32, got ",
          index.dtype(), "; convert it with to('int64')");
}

/// The indices as int64, once each is known to be below `size`.
Tensor checked_indices(const Tensor& index, std::int64_t size) {
  Tensor wide = index.to(kInt64);
  const std::int64_t* entry = elements<std::int64_t>(wide);
  const std::int64_t* const end = entry + wide.numel();
  while (entry != end && static_cast<std::uint64_t>(*entry) < static_cast<std::uint64_t>(size)) ++entry;
  require(entry == end, "expected indices from 0 to ", size - 1, ", got ", entry == end ? 0 : *entry);
  return wide;
}

/// Calls `body(T{})` with an unsigned type as large as the tensor's elements.
template <class Body>
void with_bits_type(const Tensor& tensor, const Body& body) {
  const std::size_t size = element_size(tensor.dtype());
  size == 1 ? body(std::uint8_t{}) : size == 4 ? body(std::uint32_t{}) : body(std::uint64_t{});
}

/// Without assuming that the elements are of type `T`.
template <class T>
[[gnu::always_inline]] inline void copy_element(const std::byte* source, std::int64_t from, std::byte* target,
                                                std::int64_t to) {
  std::memcpy(target + to * sizeof(T), source + from * sizeof(T), sizeof(T));
}

Tensor check_index_select(const Tensor& input, std::int64_t dim, const Tensor& index) {
  require_index(input, index);
  require(index.dim() <= 1, "expected index to have one dimension, got ", index.sizes());
  require(input.dim() > 0 || index.numel() == 1, "expected one index for a 0-d input, got ", index.numel());
  Shape shape = sizes_of(input);
  shape[checked_dim(shape, dim)] = index.numel();
  return placeholder(input.dim() > 0 ? shape : Shape(), input.dtype());
}

void run_index_select(const Tensor& output, const Tensor& input, std::int64_t dim, const Tensor& index) {
  const Shape sizes = sizes_of(input);
  const Around around(sizes, checked_dim(sizes, dim));
  const Tensor wide = checked_indices(index, around.length);
  const std::int64_t* const entries = elements<std::int64_t>(wide);
  const std::int64_t count = index.numel();
  const std::int64_t bytes = around.inner * static_cast<std::int64_t>(element_size(input.dtype()));
  const double cost = 1 + static_cast<double>(bytes) / 16;
  parallel_for(around.outer * count, cost, [&](std::int64_t at, std::int64_t end) {
    std::byte* const target = bytes_of(output);
    while (at < end) {
      const std::byte* const source = bytes_of(input) + at / count * around.length * bytes;
      const std::int64_t* entry = entries + at % count;
      const std::int64_t stop = std::min(end, at + (entries + count - entry));
      if (bytes == 4) {
        for (; at < stop; ++at) copy_element<float>(source, *entry++, target, at);
      } else {
        for (; at < stop; ++at)
          std::memcpy(target + at * bytes, source + *entry++ * bytes, static_cast<std::size_t>(bytes));
      }
    }
  });
}

Tensor check_gather(const Tensor& input, std::int64_t dim, const Tensor& index) {
  require_index(input, index);
  const Shape sizes = sizes_of(input);
  const Shape wanted = sizes_of(index);
  const std::size_t axis = checked_dim(sizes, dim);
  bool fits = wanted.size() == sizes.size();
  for (std::size_t other = 0; fits && other < sizes.size(); ++other)
    fits = other == axis || wanted[other] <= sizes[other];
  require(fits, "expected index to have the rank of input ", sizes, ", and no larger size but in dimension ", dim,
          ", got ", wanted);
  return placeholder(index.sizes(), input.dtype());
}

template <class T>
void gather_row(const std::byte* source, const std::int64_t* entries, std::ptrdiff_t entry_step,
                std::ptrdiff_t column_step, std::byte* target, std::ptrdiff_t width) {
  for (std::ptrdiff_t i = 0; i < width; ++i)
    copy_element<T>(source, i * column_step + static_cast<std::ptrdiff_t>(entries[i]) * entry_step, target, i);
}

void run_gather(const Tensor& output, const Tensor& input, std::int64_t dim, const Tensor& index) {
  const Shape sizes = sizes_of(input);
  const Shape wanted = sizes_of(index);
  const std::size_t axis = checked_dim(sizes, dim);
  const Tensor wide = checked_indices(index, sizes[axis]);
  const std::int64_t width = wanted.back();
  const std::int64_t entry_step = product(sizes, axis + 1);
  const std::int64_t column_step = axis + 1 == sizes.size() ? 0 : 1;
  parallel_for(index.numel() / width, static_cast<double>(width), [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      std::int64_t first = 0;
      std::int64_t rest = row;
      for (std::size_t other = sizes.size() - 1; other-- > 0; rest /= wanted[other]) {
        if (other != axis) first += rest % wanted[other] * product(sizes, other + 1);
      }
      const std::int64_t* const entries = elements<std::int64_t>(wide) + row * width;
      with_bits_type(input, [&]<class T>(T) {
        gather_row<T>(bytes_of(input) + first * sizeof(T), entries, offset(entry_step), offset(column_step),
                      bytes_of(output) + row * width * sizeof(T), offset(width));
      });
    }
  });
}

Tensor positions_of(const Tensor& input) {
  require_defined(input, "input");
  require_values(input);
  const Tensor mask = input.to(kBool);
  const std::span flags(elements<std::uint8_t>(mask), static_cast<std::size_t>(mask.numel()));
  const std::int64_t rank = input.dim();
  Tensor result = empty({std::ssize(flags) - std::ranges::count(flags, 0), rank}, kInt64);
  if (result.numel() == 0) return result;

  std::int64_t* target = elements<std::int64_t>(result);
  const std::int64_t* const end = target + result.numel();
  const std::int64_t width = input.size(-1);
  std::array<std::int64_t, kMaxRank> position{};
  for (const std::uint8_t* row = flags.data(); target != end; row += width) {
    // Every position is written, and kept only if it is wanted: a branch on a random mask is mispredicted half the
    // time.
    for (std::int64_t column = 0; column < width && target != end; ++column) {
      for (std::int64_t dim = 0; dim + 1 < rank; ++dim) target[dim] = position[dim];
      target[rank - 1] = column;
      target += row[column] != 0 ? rank : 0;
    }
    for (std::int64_t dim = rank - 2; dim >= 0 && ++position[dim] == input.sizes()[dim]; --dim) position[dim] = 0;
  }
  return result;
}

constexpr Operator kIndexSelect{
    {"index_select", "input dim index", Gives::kSame}, check_index_select, run_index_select};
constexpr Operator kGather{{"gather", "input dim index", Gives::kSame}, check_gather, run_gather};
constexpr Operator kNonzero{{"nonzero", "input", Gives::kInt64}, positions_of};
const Registration kRegistration("shape", {&kIndexSelect, &kGather, &kNonzero});

}  // namespace

Tensor index_select(const Tensor& input, std::int64_t dim, const Tensor& index) {
  return kIndexSelect(input, dim, index);
}
Tensor gather(const Tensor& input, std::int64_t dim, const Tensor& index) { return kGather(input, dim, index); }
Tensor nonzero(const Tensor& input) { return kNonzero(input); }

}  // namespace kernlet
