#pragma once

#include <map>

#include "base/checks.h"

namespace kernlet::graph {

/// Objects that JavaScript owns, and names by number.
template <class T>
class Handles {
 public:
  std::int64_t add(std::shared_ptr<T> object) {
    objects_.emplace(++last_, std::move(object));
    return last_;
  }
  T& operator[](std::int64_t handle) const {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), "it has been disposed");
    return *found->second;
  }
  void remove(std::int64_t handle) { objects_.erase(handle); }

 private:
  std::map<std::int64_t, std::shared_ptr<T>> objects_;
  std::int64_t last_ = 0;
};

}  // namespace kernlet::graph
