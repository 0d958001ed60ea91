// `new` and `delete` for the binary with threads. Its allocator takes a lock, which a tiny call would do two dozen
// times, so the calling thread has small blocks of its own. They lie outside the heap, where they would split the room
// for tensors.
#include <emscripten/threading.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

/// Each shelf's blocks are twice as large as the last one's.
constexpr std::size_t kShelves = 8;
constexpr std::size_t kSmallest = 16;
constexpr std::size_t kShelfBytes = 32 << 10;

struct FreeBlock {
  FreeBlock* next;
};

struct Shelf {
  FreeBlock* free;
  /// How many of its bytes have ever been handed out.
  std::size_t used;
};

constinit std::array<Shelf, kShelves> shelves{};
alignas(kSmallest) constinit std::array<std::byte, kShelves * kShelfBytes> blocks{};

/// Null if no shelf has such a block.
void* take_block(std::size_t bytes) {
  const std::size_t index = std::bit_width((std::max(bytes, kSmallest) - 1) / kSmallest);
  if (index >= kShelves) return nullptr;
  Shelf& shelf = shelves[index];
  if (FreeBlock* const block = shelf.free) {
    shelf.free = block->next;
    return block;
  }
  if (shelf.used == kShelfBytes) return nullptr;
  shelf.used += kSmallest << index;
  return &blocks[(index + 1) * kShelfBytes - shelf.used];
}

}  // namespace

void* operator new(std::size_t bytes) {
  void* block = emscripten_is_main_runtime_thread() ? take_block(bytes) : nullptr;
  if (block == nullptr) block = std::malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept {
  const auto place = reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(blocks.data());
  if (place >= blocks.size()) {
    std::free(block);
  } else if (emscripten_is_main_runtime_thread()) {
    // Helpers free only what they allocate. If one did otherwise, the block would be lost and no worse.
    Shelf& shelf = shelves[place / kShelfBytes];
    shelf.free = new (block) FreeBlock{shelf.free};
  }
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }
