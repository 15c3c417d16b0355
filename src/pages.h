#ifndef SLRMLE_PAGES_H
#define SLRMLE_PAGES_H

#include <cstddef>
#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace slrmle {

// Faulting in 4 kB pages takes longer than filling them.
inline void ask_for_huge_pages(void* memory, std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  }
#else
  static_cast<void>(memory);
  static_cast<void>(bytes);
#endif
}

// Working memory that starts uninitialised, so that the threads which fill it
// are the first to touch it.
template <typename Value>
class Scratch {
 public:
  explicit Scratch(std::size_t count) : values_(new Value[count]) {
    ask_for_huge_pages(data(), count * sizeof(Value));
  }

  Value* data() const { return values_.get(); }
  Value& operator[](std::size_t i) const { return values_[i]; }

 private:
  std::unique_ptr<Value[]> values_;  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace slrmle

#endif
