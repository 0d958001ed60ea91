#pragma once

#include "base/broadcast.h"
#include "base/storage.h"

namespace kernlet {

/// Converts `count` elements as Tensor::to does. From uint8 to bool, it may work in place.
void convert(const void* source, DType from, void* target, DType to, std::int64_t count);

/// Writes `number` as one element of `dtype`. What does not fit wraps, or overflows.
void store_scalar(const Scalar& number, void* target, DType dtype);

/// Refuses a number that `dtype` does not hold, other than by rounding a float.
void require_fits(const Scalar& number, const char* name, DType dtype);

/// The type that PyTorch computes in, for tensors of these two.
DType promoted(DType a, DType b);

/// Broadcast::read for an operand of any dtype, which is converted a block at a time.
template <class T>
const T* read_converted(const Tensor& operand, const Broadcast& order, std::int64_t first, std::int64_t count,
                        T* spare) {
  const DType dtype = operand.dtype();
  if (dtype == dtype_of<T> || (dtype == kBool && dtype_of<T> == kUInt8))
    return order.read(elements<T>(operand), first, count, spare);
  const auto size = static_cast<std::int64_t>(element_size(dtype));
  order.for_each_run(first, count, [&](std::int64_t done, std::int64_t source, std::int64_t length, bool repeats) {
    convert(bytes_of(operand) + source * size, dtype, spare + done, dtype_of<T>, repeats ? 1 : length);
    if (repeats) std::fill_n(spare + done + 1, length - 1, spare[done]);
  });
  return spare;
}

}  // namespace kernlet
