#pragma once

#include "geometry/broadcast.h"
#include "runtime/convert.h"

namespace kernlet::ops {

/// Broadcast::read for an operand of any dtype, which is converted a block at a time.
template <class T>
const T* read_converted(const Tensor& operand, const geometry::Broadcast& order, std::int64_t first, std::int64_t count,
                        T* spare) {
  if (operand.dtype() == dtype_of<T>) return order.read(operand.data_ptr<T>(), first, count, spare);
  order.for_each_run(first, count, [&](std::int64_t done, std::int64_t source, std::int64_t length, bool repeats) {
    runtime::convert_elements(operand, source, repeats ? 1 : length, spare + done, dtype_of<T>);
    if (repeats) std::fill_n(spare + done + 1, length - 1, spare[done]);
  });
  return spare;
}

}  // namespace kernlet::ops
