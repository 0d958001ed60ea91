#pragma once

#include "geometry/broadcast.h"
#include "runtime/call.h"
#include "runtime/convert.h"

namespace kernlet::ops {

/// Checks the Poisson loss's arguments, and gives the shape they broadcast to.
Shape check_poisson_nll_loss(const runtime::Call& call, const Tensor& input, const Tensor& target);

/// Broadcast::read for an operand that may hold integers, which are converted a block at a time.
template <class T>
const T* read_converted(const Tensor& target, const geometry::Broadcast& order, std::int64_t first, std::int64_t count,
                        T* spare) {
  if (target.dtype() == dtype_of<T>) return order.read(target.data_ptr<T>(), first, count, spare);
  order.for_each_run(first, count, [&](std::int64_t done, std::int64_t source, std::int64_t length, bool repeats) {
    runtime::convert_elements(target, source, repeats ? 1 : length, spare + done, dtype_of<T>);
    if (repeats) std::fill_n(spare + done + 1, length - 1, spare[done]);
  });
  return spare;
}

}  // namespace kernlet::ops
