#pragma once

#include <kernlet/error.h>
#include <kernlet/shape.h>

#include <array>

namespace kernlet {

/// What `Tensor::accessor` gives. It does not keep the elements alive.
template <class T, std::size_t Rank>
class TensorAccessor {
 public:
  template <class Sizes>
  TensorAccessor(T* elements, const Sizes& sizes) : elements_(elements) {
    if (sizes.size() != Rank) throw Error("accessor", "expected the rank of the tensor");
    for (std::size_t dim = 0; dim < Rank; ++dim) sizes_[dim] = sizes[dim];
  }

  std::int64_t size(std::size_t dim) const { return sizes_.at(dim); }

  decltype(auto) operator[](std::int64_t index) const {
    if constexpr (Rank == 1) {
      return elements_[index];
    } else {
      std::array<std::int64_t, Rank - 1> rest{};
      for (std::size_t dim = 1; dim < Rank; ++dim) index *= rest[dim - 1] = sizes_[dim];
      return TensorAccessor<T, Rank - 1>(elements_ + index, rest);
    }
  }

 private:
  T* elements_;
  std::array<std::int64_t, Rank> sizes_{};
};

}  // namespace kernlet
