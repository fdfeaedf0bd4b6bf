#include "backend/check/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "host/text.hpp"

namespace heddle::detail::check {

note block::describe(std::uintptr_t address, std::size_t size) const {
  constexpr const char* kinds[] = {"device", "pinned", "managed"};
  const std::string part = concat(size, size == 1 ? " byte" : " bytes", " at offset ",
                                  static_cast<std::ptrdiff_t>(address - begin), " of a ");
  if (is_local) return {concat(part, "local memory argument of ", bytes, " bytes"), {}};
  return {concat(part, kinds[static_cast<int>(kind)], " buffer of ", bytes, " bytes, made"), made_at};
}

arena& arena::get() {
  static auto* const instance = new arena;
  return *instance;
}

arena::arena() {
  for (std::size_t bytes = std::size_t{1} << 38; bytes >= std::size_t{1} << 26; bytes /= 2) {
    void* const range =
        mmap(nullptr, bytes * parts, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) continue;
    madvise(range, bytes * parts, MADV_NOHUGEPAGE);
    madvise(range, bytes * parts, MADV_DONTDUMP);
    base = address_of(range);
    size = bytes;
    return;
  }
  throw error{errc::out_of_memory, "the checked build cannot reserve addresses for its shadow memory; see ulimit -v"};
}

block* arena::allocate(std::size_t bytes) {
  if (bytes > size) return nullptr;
  const std::size_t chunks = std::bit_ceil(ceil_div(bytes, chunk_bytes)) + 2;
  const std::lock_guard lock{mutex_};
  const auto fits = [&] { return chunks <= size / chunk_bytes - used_chunks_; };
  while (!quarantine_.empty() &&
         (quarantine_.size() > quarantined_blocks || (!fits() && !reusable_.contains(chunks)))) {
    reusable_.emplace(quarantine_.front()->chunks, quarantine_.front());
    quarantine_.pop_front();
  }

  block* b = nullptr;
  std::uintptr_t begin = 0;
  if (const auto old = reusable_.extract(chunks)) {
    b = old.mapped();
    begin = b->begin;
    *b = {};
  } else if (fits()) {
    b = new block;
    begin = base + (used_chunks_ + 1) * chunk_bytes;
    std::fill_n(static_cast<block**>(part(owners_at)) + used_chunks_, chunks, b);
    used_chunks_ += chunks;
  } else {
    return nullptr;
  }
  b->begin = begin;
  b->bytes = bytes;
  b->chunks = chunks;
  return b;
}

void arena::release(block& b) {
  const std::size_t bytes = ceil_div(b.bytes, chunk_bytes) * chunk_bytes;
  b.is_released = true;
  madvise(pointer_to(b.begin), bytes, MADV_DONTNEED);
  if (madvise(&state(b.begin), bytes / word_bytes, MADV_DONTNEED) != 0) forget(b);  // pages of 64 KiB
  for (unsigned plane = 0; plane < b.planes_used; ++plane) madvise(&stamp_of(b.begin, plane), 2 * bytes, MADV_DONTNEED);
  const std::lock_guard lock{mutex_};
  quarantine_.push_back(&b);
}

void arena::forget(const block& b) { std::memset(&state(b.begin), 0, ceil_div(b.bytes, word_bytes)); }

}  // namespace heddle::detail::check
