// argmax, argmin and topk.
#include <kernlet/ops/reduce.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/arithmetic.h"
#include "ops/reduce/keepdim.h"
#include "ops/reduce/reduce.h"
#include "simd/dispatch.h"

namespace kernlet::reduce {
namespace {

using Dim = std::optional<std::int64_t>;

/// An integer that sorts as the value does, with both zeros equal and NaN on top.
template <class T>
std::int64_t rank_of(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value;
  } else {
    const auto size = std::bit_cast<std::int64_t>(std::abs(static_cast<double>(value)));
    return std::isnan(value) ? INT64_MAX : value < 0 ? -size : size;
  }
}

Reduced reduced_along(const Tensor& input, Dim dim) { return {input, dim ? Shape{*dim} : Shape()}; }

Tensor check_search(const Tensor& input, Dim dim, const KeepdimOptions& options) {
  const Reduced reduced = reduced_along(input, dim);
  require(input.dtype() != kBool, "expected numbers, got bool; convert it with to('uint8')");
  require(reduced.length() > 0, "expected at least one value to choose from, got shape ", input.sizes());
  return placeholder(reduced.result_shape(options.keepdim), kInt64);
}

template <class T>
void search_fallback(const T* values, const Tile& tile, bool wants_max, std::int64_t* indices) {
  for (std::int64_t line = 0; line < tile.shape.count; ++line) {
    std::int64_t found = 0;
    T best = values[tile.place(line, 0)];
    for (std::int64_t i = 1; i < tile.shape.length && !std::isnan(static_cast<double>(best)); ++i) {
      const T value = values[tile.place(line, i)];
      if (wants_max ? value <= best : value >= best) continue;
      best = value;
      found = i;
    }
    indices[line] = found;
  }
}

void search(const Tensor& output, const Tensor& input, Dim dim, Reducer reducer) {
  const Around around = reduced_along(input, dim).lined_up().second;
  for_each_tile(around, 0.3, [&](const Tile& tile) {
    std::int64_t* const indices = elements<std::int64_t>(output) + tile.first_line;
    if (input.dtype() == kFloat32 && around.length <= INT32_MAX && uses_kernels()) {
      double extremes[kernels::kMostColumns];
      reduce_tile(input, tile, reducer, nullptr, extremes);
      dispatch<kernels::ReduceKernels>().find(tile.of<float>(input), extremes, indices);
      return;
    }
    with_element_type(input.dtype(), [&]<class T>(T) {
      search_fallback(elements<T>(input), tile, reducer == Reducer::kMax, indices);
    });
  });
}

template <Reducer Own>
void run_search(const Tensor& output, const Tensor& input, Dim dim, const KeepdimOptions& /*options*/) {
  search(output, input, dim, Own);
}

struct TopkOptions {
  bool largest = true;

  static constexpr StructInfo kInfo{.positional = 1};
  static void fields(auto&& field) {
    field("largest", &TopkOptions::largest, "Whether to take the largest, or the smallest.");
  }
};

struct Top {
  Tensor values;
  Tensor indices;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("values", &Top::values);
    field("indices", &Top::indices);
  }
};

Top check_topk(const Tensor& input, std::int64_t k, Dim dim, const TopkOptions& /*options*/) {
  const Reduced reduced(input, {dim.value_or(-1)});
  require(input.dtype() != kBool, "expected numbers, got bool");
  require(k >= (input.dim() > 0 ? 0 : 1) && k <= reduced.length(), "expected k from 0 to ", reduced.length(),
          " for input ", input.sizes(), ", got ", k);
  Shape shape = input.sizes();
  if (!shape.empty()) shape[checked_dim(shape, dim.value_or(-1))] = k;
  return {placeholder(shape, input.dtype()), placeholder(shape, kInt64)};
}

/// The lesser comes first in the result. Of equal values, that is the earlier.
using Candidate = std::pair<std::int64_t, std::int64_t>;

[[gnu::always_inline]] inline bool is_before(const Candidate& a, const Candidate& b) {
  return a.first != b.first ? a.first < b.first : a.second < b.second;
}

/// Puts `entry` at `place` of a heap that has the worst on top, or as far below as it belongs. One such walk replaces
/// the top, where the standard library takes two.
void sift_down(Candidate* heap, std::size_t size, std::size_t place, const Candidate entry) {
  for (std::size_t child = 2 * place + 1; child < size; child = 2 * place + 1) {
    if (child + 1 < size && is_before(heap[child], heap[child + 1])) ++child;
    if (!is_before(entry, heap[child])) break;
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = entry;
}

/// Leaves the first `k` of a line's values in `best`, in order.
template <class T>
void select_line(const T* values, std::ptrdiff_t step, std::int64_t length, bool largest, std::span<Candidate> best) {
  const auto key_of = [&](std::int64_t i) { return largest ? ~rank_of(values[i * step]) : rank_of(values[i * step]); };
  const std::int64_t k = std::ssize(best);
  for (std::int64_t i = 0; i < k; ++i) best[i] = {key_of(i), i};
  for (std::size_t place = best.size() / 2; place-- > 0;) sift_down(best.data(), best.size(), place, best[place]);
  // Most values need only be compared with the worst so far.
  T worst = values[best[0].second * step];
  for (std::ptrdiff_t i = offset(k), end = offset(length); i < end; ++i) {
    if (largest ? values[i * step] <= worst : values[i * step] >= worst) continue;
    const std::int64_t key = key_of(i);
    if (key >= best[0].first) continue;
    sift_down(best.data(), best.size(), 0, {key, i});
    worst = values[best[0].second * step];
  }
  for (std::size_t size = best.size(); size-- > 1;) sift_down(best.data(), size, 0, std::exchange(best[size], best[0]));
}

void run_topk(const Top& top, const Tensor& input, std::int64_t k, Dim dim, const TopkOptions& options) {
  const Around around = Reduced(input, {dim.value_or(-1)}).lined_up().second;
  const std::size_t size = element_size(input.dtype());
  for_each_tile(around, 1, [&](const Tile& tile) {
    std::vector<Candidate> best(static_cast<std::size_t>(k));
    for (std::int64_t line = 0; line < tile.shape.count; ++line) {
      with_element_type(input.dtype(), [&]<class T>(T) {
        select_line(elements<T>(input) + tile.place(line, 0), static_cast<std::ptrdiff_t>(around.inner), around.length,
                    options.largest, best);
      });
      const std::int64_t whole = tile.first_line + line;
      std::int64_t place = whole / around.inner * k * around.inner + whole % around.inner;
      for (const auto& [key, index] : best) {
        elements<std::int64_t>(top.indices)[place] = index;
        std::memcpy(bytes_of(top.values) + place * size, bytes_of(input) + tile.place(line, index) * size, size);
        place += around.inner;
      }
    }
  });
}

constexpr Operator kArgmax{{"argmax", "input dim? options?", Gives::kInt64}, check_search, run_search<Reducer::kMax>};
constexpr Operator kArgmin{{"argmin", "input dim? options?", Gives::kInt64}, check_search, run_search<Reducer::kMin>};
constexpr Operator kTopk{{"topk", "input k dim? options?", Gives::kSame}, check_topk, run_topk};
const Registration kRegistration("reduce", {&kArgmax, &kArgmin, &kTopk});

}  // namespace
}  // namespace kernlet::reduce

namespace kernlet {

Tensor argmax(const Tensor& input, std::optional<std::int64_t> dim, bool keepdim) {
  return reduce::kArgmax(input, dim, {keepdim});
}
Tensor argmin(const Tensor& input, std::optional<std::int64_t> dim, bool keepdim) {
  return reduce::kArgmin(input, dim, {keepdim});
}

std::tuple<Tensor, Tensor> topk(const Tensor& input, std::int64_t k, std::int64_t dim, bool largest) {
  const reduce::Top top = reduce::kTopk(input, k, dim, {largest});
  return {top.values, top.indices};
}

}  // namespace kernlet
