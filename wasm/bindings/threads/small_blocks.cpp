// `new` and `delete` for the binary with threads. Its allocator takes a lock, which a tiny call would do two dozen
// times, so the calling thread keeps the small blocks that it frees for its next requests.
#include <emscripten/threading.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

namespace {

/// Sizes are counted in steps of so many bytes.
constexpr std::size_t kStep = 16;
constexpr std::size_t kSizes = 128;
constexpr std::size_t kMostKeptSteps = 2048;
/// Before so many bytes are allocated the blocks go back, lest one of them split the room for a tensor.
constexpr std::size_t kLarge = 64 << 10;

class KeptBlocks {
 public:
  void* take(std::size_t steps) {
    Block* const block = by_size_[steps];
    if (block == nullptr) return nullptr;
    by_size_[steps] = block->next;
    steps_ -= steps;
    return block;
  }

  bool keep(void* memory) {
    const std::size_t steps = malloc_usable_size(memory) / kStep;
    if (steps == 0 || steps >= kSizes || steps_ + steps > kMostKeptSteps) return false;
    by_size_[steps] = new (memory) Block{by_size_[steps]};
    steps_ += steps;
    return true;
  }

  void release() {
    for (std::size_t steps = 1; steps_ > 0; ++steps) {
      while (void* const block = take(steps)) std::free(block);
    }
  }

 private:
  struct Block {
    Block* next;
  };

  std::array<Block*, kSizes> by_size_{};
  std::size_t steps_ = 0;
};

constinit KeptBlocks kept;

bool is_calling_thread() { return emscripten_is_main_runtime_thread(); }

}  // namespace

void* operator new(std::size_t bytes) {
  if (bytes <= (kSizes - 1) * kStep) {
    const std::size_t steps = std::max<std::size_t>(1, (bytes + kStep - 1) / kStep);
    if (void* const block = is_calling_thread() ? kept.take(steps) : nullptr) return block;
    bytes = steps * kStep;
  } else if (bytes >= kLarge && is_calling_thread()) {
    kept.release();
  }
  void* const block = std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept {
  if (block != nullptr && !(is_calling_thread() && kept.keep(block))) std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }
