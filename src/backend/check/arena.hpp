// All memory that checked kernels may touch, and its shadow.
//
// Buffers and local memory come from one reserved range of addresses, so an address finds its owner and its shadow by
// arithmetic. Only the pages that get touched take memory.
#pragma once

#include <deque>
#include <heddle/host/buffer.hpp>
#include <map>
#include <mutex>

#include "backend/check/report.hpp"
#include "host/fault_log.hpp"

namespace heddle::detail::check {

inline std::uintptr_t address_of(const volatile void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline std::byte* pointer_to(std::uintptr_t address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Counts synchronisations over the life of the process. Groups run one at a time, so a tick also names the launch and
/// the group that were running.
using tick = std::uint64_t;

/// One remembered access to some bytes of a word.
struct stamp {
  static constexpr int tick_bits = 33;
  static constexpr int site_bits = 17;

  std::uint64_t bytes : 4;
  std::uint64_t item : 10;
  std::uint64_t site : site_bits;
  tick time : tick_bits;
};

struct word_state {
  std::uint8_t written : 4;  ///< a bit for each byte
  std::uint8_t stamps : 4;
};

/// A buffer or a local memory argument, with a gap that belongs to it on either side.
struct block {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;
  std::size_t chunks = 0;  ///< gaps included
  memory_kind kind = memory_kind::device;
  bool is_local = false;
  bool is_released = false;
  unsigned planes_used = 0;
  trace made_at, released_at;
  std::weak_ptr<fault_log> faults;          ///< of its queue
  std::map<std::uint64_t, tick> last_uses;  ///< by queue, when the last operation that touched it began
  tick last_use = 0;

  bool holds(std::uintptr_t address, std::size_t size) const {
    return address - begin <= bytes && size <= bytes - (address - begin);
  }
  /// "4 bytes at offset 12 of a device buffer of 400 bytes, made"
  note describe(std::uintptr_t address, std::size_t size) const;
};

class arena {
public:
  static constexpr std::size_t word_bytes = 4;
  /// With the state byte, the shadow of a word takes at most 14.25 times its size. Most words need 1 to 3 stamps, and
  /// the nth stamps of all words form a plane, so the rest is never touched.
  static constexpr unsigned planes = 7;

  static arena& get();
  /// Safe from any thread, and before the arena exists.
  static bool contains(std::uintptr_t address) { return address - base < size; }

  /// Null when the addresses have run out.
  block* allocate(std::size_t bytes);
  /// Frees its pages. Its addresses are not used again until many more blocks have gone.
  void release(block& b);
  /// Forgets all accesses and what they wrote.
  static void forget(const block& b);

  /// These take an address that the arena contains.
  static block* owner(std::uintptr_t address) {
    return static_cast<block**>(part(owners_at))[(address - base) / chunk_bytes];
  }
  static word_state& state(std::uintptr_t address) {
    return static_cast<word_state*>(part(states_at))[(address - base) / word_bytes];
  }
  static stamp& stamp_of(std::uintptr_t address, unsigned plane) {
    return static_cast<stamp*>(part(planes_at + 2 * plane))[(address - base) / word_bytes];
  }

private:
  static constexpr std::size_t chunk_bytes = std::size_t{64} << 10;
  static constexpr std::size_t quarantined_blocks = 4096;
  // The reservation, in units of `size`: the data, then these.
  static constexpr unsigned owners_at = 1, states_at = 2, planes_at = 3, parts = planes_at + 2 * planes;

  static inline std::uintptr_t base = 0;
  static inline std::size_t size = 0;

  arena();
  static void* part(unsigned index) { return pointer_to(base + index * size); }

  std::mutex mutex_;
  std::size_t used_chunks_ = 0;
  std::deque<block*> quarantine_;
  std::multimap<std::size_t, block*> reusable_;  ///< by chunks
};

}  // namespace heddle::detail::check
