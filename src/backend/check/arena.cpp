#include "backend/check/arena.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "backend/check/vocabulary.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

constinit std::mutex racy_parts_mutex;

}  // namespace

bool is_mapped(std::uintptr_t address) {
  const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  return msync(pointer_to(address - address % page_bytes), 1, MS_ASYNC) == 0;
}

std::vector<address_range> read_only_segments() {
  std::vector<address_range> found;
  const auto add = [](dl_phdr_info* module, std::size_t, void* result) {
    for (int i = 0; i < module->dlpi_phnum; ++i) {
      const auto& segment = module->dlpi_phdr[i];
      if (segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)) {
        static_cast<decltype(found)*>(result)->push_back({module->dlpi_addr + segment.p_vaddr, segment.p_memsz});
      }
    }
    return 0;
  };
  dl_iterate_phdr(add, &found);
  return found;
}

note block::describe(std::uintptr_t address, std::size_t size) const {
  constexpr const char* kinds[] = {"a device buffer", "a pinned buffer", "a managed buffer"};
  const std::string part =
      concat(size, size == 1 ? " byte" : " bytes", " at offset ", static_cast<std::ptrdiff_t>(address - begin), " of ");
  if (name != nullptr) {
    return {concat(part, worded(is_local ? "local variable " : "variable "), name, " of ", bytes, " bytes")};
  }
  if (is_local && contents != begin) return {"a variable that the group's own code declared"};
  if (is_local) return {concat(part, worded("a local memory argument"), " of ", bytes, " bytes")};
  return {concat(part, kinds[static_cast<int>(kind)], " of ", bytes, " bytes, made"), made_at};
}

void block::allow_races(address_range part) {
  const std::lock_guard lock{racy_parts_mutex};
  std::uintptr_t from = part.begin, to = part.end();
  auto next = racy_parts_.upper_bound(to);
  while (next != racy_parts_.begin() && std::prev(next)->second >= from) {
    from = std::min(from, std::prev(next)->first);
    to = std::max(to, std::prev(next)->second);
    racy_parts_.erase(std::prev(next));
  }
  racy_parts_.emplace_hint(next, from, to);
  has_racy_parts_ = true;
}

bool block::is_racy(address_range part) const {
  const std::lock_guard lock{racy_parts_mutex};
  const auto next = racy_parts_.upper_bound(part.begin);
  return next != racy_parts_.begin() && std::prev(next)->second >= part.end();
}

arena& arena::get() {
  static auto* const instance = new arena;
  return *instance;
}

arena::arena() {
  // In units of the data's size: the data, the owners, the states, and two for each plane.
  constexpr std::size_t parts = 3 + 2 * planes;
  for (std::size_t bytes = std::size_t{1} << 38; bytes >= std::size_t{1} << 26; bytes /= 2) {
    // AMD's first-level caches cannot hold two lines whose addresses differ only in high bits, hence the stagger.
    const std::size_t stride = bytes + 3 * chunk_bytes;
    void* const range =
        mmap(nullptr, stride * parts, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) continue;
    madvise(range, stride * parts, MADV_NOHUGEPAGE);
    madvise(range, stride * parts, MADV_DONTDUMP);
    const auto part = [&](std::size_t index) -> void* { return static_cast<std::byte*>(range) + index * stride; };
    owners = static_cast<block**>(part(1));
    states = static_cast<word_state*>(part(2));
    for (unsigned plane = 0; plane < planes; ++plane) stamps[plane] = static_cast<stamp*>(part(3 + 2 * plane));
    base = address_of(range);
    size = bytes;
    return;
  }
  throw error{errc::out_of_memory, "the checked build cannot reserve addresses for its shadow memory; see ulimit -v"};
}

block& arena::allocate(std::size_t bytes) {
  if (block* const b = try_allocate(bytes)) return *b;
  throw error{errc::out_of_memory, "the checked build has no addresses left; see ulimit -v"};
}

block* arena::try_allocate(std::size_t bytes) {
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
    begin = old.mapped()->begin;
    std::destroy_at(old.mapped());
    b = std::construct_at(old.mapped());
  } else if (fits()) {
    b = new block;
    begin = base + (used_chunks_ + 1) * chunk_bytes;
    std::fill_n(owners + used_chunks_, chunks, b);
    used_chunks_ += chunks;
  } else {
    return nullptr;
  }
  b->begin = b->contents = begin;
  b->bytes = bytes;
  b->chunks = chunks;
  return b;
}

void arena::release(block& b) {
  const std::size_t bytes = ceil_div(b.bytes, chunk_bytes) * chunk_bytes;
  b.is_released = true;
  madvise(pointer_to(b.begin), bytes, MADV_DONTNEED);
  if (madvise(&state(b.begin), bytes / word_bytes, MADV_DONTNEED) != 0) {  // pages of 64 KiB
    std::memset(&state(b.begin), 0, ceil_div(b.bytes, word_bytes));
  }
  for (unsigned plane = 0; plane < b.planes_used; ++plane) madvise(&stamp_of(b.begin, plane), 2 * bytes, MADV_DONTNEED);
  const std::lock_guard lock{mutex_};
  quarantine_.push_back(&b);
}

void arena::clear(const block& b) {
  std::memset(pointer_to(b.begin), 0, b.bytes);
  std::memset(&state(b.begin), 0, ceil_div(b.bytes, word_bytes));
}

std::size_t arena::count_written(address_range range) {
  constexpr std::uint8_t bits_in[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  std::size_t count = 0;
  for_each_word(range.begin, range.bytes,
                [&](std::uintptr_t word, unsigned bytes) { count += bits_in[state(word).written() & bytes]; });
  return count;
}

void arena::set_written(address_range range, bool is_written) {
  for_each_word(range.begin, range.bytes, [&](std::uintptr_t word, unsigned bytes) {
    const unsigned before = state(word).written();
    state(word).set_written(is_written ? before | bytes : before & ~bytes);
  });
}

void arena::copy_written(std::uintptr_t to, std::uintptr_t from, std::size_t bytes) {
  if (!contains(to) || !contains(from) || owner(from) == nullptr || !owner(from)->tracks_writes()) return;
  for_each_word(from, bytes, [&](std::uintptr_t word, unsigned part) {
    for (unsigned missing = part & ~state(word).written(); missing != 0; missing &= missing - 1) {
      set_written({word + std::countr_zero(missing) - from + to, 1}, false);
    }
  });
}

}  // namespace heddle::detail::check
