#pragma once

#include <functional>

#include "base/reflection.h"

namespace kernlet {

struct AnyOperator;

/// Sees each call that this thread makes while a function is traced. graph/recording.h has the one that there is.
class Recorder {
 public:
  static inline thread_local Recorder* active = nullptr;

  /// Makes `next` the active one for a while.
  class Swap {
   public:
    explicit Swap(Recorder* next) : before_(std::exchange(active, next)) {}
    Swap(const Swap&) = delete;
    Swap& operator=(const Swap&) = delete;
    ~Swap() { active = before_; }

   private:
    Recorder* before_;
  };

  /// Takes a call that has been checked. False if it depends on no input, and so is to be run at once.
  virtual bool record(const AnyOperator& op, const void* const* arguments, void* result) = 0;
  /// The function has read this tensor's values, so what is recorded holds only while they stay as they are.
  virtual void watch(const Tensor& tensor) = 0;
  /// The same for anything else: only while `state` gives what it gives at the end of the trace.
  virtual void watch(std::function<std::int64_t()> state) = 0;
  static std::int64_t state_of(std::span<const std::byte> bytes) {
    return static_cast<std::int64_t>(
        std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  }
  /// Makes a placeholder, and every tensor that shares its elements, stand for `values` from now on.
  virtual void overwrite(const Tensor& target, const Tensor& values) = 0;
  /// Names the step that gave `tensor`, for `inspect`.
  virtual void label(const Tensor& tensor, const std::string& name) = 0;

 protected:
  ~Recorder() = default;
};

}  // namespace kernlet
