#pragma once

#include <kernlet/tensor.h>

#include <algorithm>
#include <array>
#include <optional>

namespace kernlet {

/// The shape that both broadcast to, if there is one.
std::optional<Shape> broadcast_shape(const Shape& a, const Shape& b);

/// The same, or a refusal.
Shape checked_broadcast(const Shape& a, const Shape& b);

/// Walks an operand in the order of the shape it is broadcast to.
class Broadcast {
 public:
  Broadcast(const Shape& operand, const Shape& result);

  /// Covers the result's elements [first, first + count) with `visit(done, source, length, repeats)`: the `length`
  /// elements from `first + done` on come from the operand's elements from `source` on, or all from `source`.
  template <class Visit>
  void for_each_run(std::int64_t first, std::int64_t count, Visit&& visit) const {
    std::array<std::int64_t, kMaxRank> position{};
    std::int64_t source = 0;
    for (int axis = 0; axis < rank_; ++axis) {
      position[axis] = first % sizes_[axis];
      first /= sizes_[axis];
      source += position[axis] * steps_[axis];
    }
    for (std::int64_t done = 0; done < count;) {
      const std::int64_t length = std::min(count - done, sizes_[0] - position[0]);
      visit(done, source, length, steps_[0] == 0);
      done += length;
      source -= position[0] * steps_[0];
      position[0] = 0;
      for (int axis = 1; axis < rank_; ++axis) {
        source += steps_[axis];
        if (++position[axis] < sizes_[axis]) break;
        source -= sizes_[axis] * steps_[axis];
        position[axis] = 0;
      }
    }
  }

  /// The operand's values for the result's elements [first, first + count): in place if they lie in a row, and
  /// otherwise spread out in `spare`. Kernels then need know nothing of broadcasting.
  template <class T>
  const T* read(const T* operand, std::int64_t first, std::int64_t count, T* spare) const {
    if (rank_ == 1 && steps_[0] != 0) return operand + first;
    const T* values = spare;
    // An operand that is one row, such as a colour for every pixel, is read once and then doubled.
    const std::int64_t period = rank_ == 2 && steps_[1] == 0 ? std::min(sizes_[0], count) : count;
    for_each_run(first, period, [&](std::int64_t done, std::int64_t source, std::int64_t length, bool repeats) {
      if (repeats) {
        std::fill_n(spare + done, length, operand[source]);
      } else if (length == count) {
        values = operand + source;
      } else {
        std::copy_n(operand + source, length, spare + done);
      }
    });
    for (std::int64_t done = period; done < count; done *= 2)
      std::copy_n(spare, std::min(done, count - done), spare + done);
    return values;
  }

  /// The operand's element for element `index` of the result.
  std::int64_t source_of(std::int64_t index) const {
    std::int64_t source = 0;
    for (int axis = 0; axis < rank_; index /= sizes_[axis++]) source += index % sizes_[axis] * steps_[axis];
    return source;
  }

  /// How many of the result's elements in a row come from one element of the operand.
  std::int64_t repeats() const { return steps_[0] == 0 ? sizes_[0] : 1; }

  /// Whether the result's elements [first, first + count) all come from one element of the operand.
  bool repeats_over(std::int64_t first, std::int64_t count) const {
    return steps_[0] == 0 && first % sizes_[0] + count <= sizes_[0];
  }

 private:
  // Innermost first, with neighbouring axes merged where both are broadcast or neither is.
  std::array<std::int64_t, kMaxRank> sizes_{1};
  std::array<std::int64_t, kMaxRank> steps_{1};
  int rank_ = 0;
};

}  // namespace kernlet
