// All memory that checked kernels may touch, and its shadow.
//
// Buffers and local memory come from one reserved range of addresses, so an address finds its owner and its shadow by
// arithmetic. Only the pages that get touched take memory.
#pragma once

#include <atomic>
#include <deque>
#include <heddle/host/buffer.hpp>
#include <map>
#include <mutex>

#include "backend/check/clock.hpp"
#include "backend/check/report.hpp"
#include "backend/check/shadow.hpp"

namespace heddle::detail::check {

inline std::uintptr_t address_of(const volatile void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
inline std::byte* pointer_to(std::uintptr_t address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Whether the process has memory there. It asks the system.
bool is_mapped(std::uintptr_t address);

struct address_range {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;

  std::uintptr_t end() const { return begin + bytes; }
  bool holds(std::uintptr_t address) const { return address - begin < bytes; }
};

/// The code and the constants of the program and its libraries.
std::vector<address_range> read_only_segments();

/// A buffer or a piece of local memory, with a gap that belongs to it on either side.
struct block {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;
  /// For reads and for writes, when the last operation began that was found to be allowed them.
  tick open_to[2] = {};

  /// Where the bytes are. It differs from `begin` if the block only lends its shadow to a variable outside the arena.
  std::uintptr_t contents = 0;
  std::size_t chunks = 0;  ///< gaps included
  memory_kind kind = memory_kind::device;
  bool is_local = false;
  bool is_read_only = false;
  bool is_released = false;
  const char* name = nullptr;  ///< of a front's variable
  unsigned planes_used = 3;
  trace made_at, released_at;
  std::weak_ptr<fault_log> faults;          ///< of its queue
  std::map<std::uint64_t, tick> last_uses;  ///< by queue, when the last operation that touched it began

  // What atomics on it have told the host and kernels of each other. host_order guards these.
  clock for_host, for_kernels;
  std::atomic<std::uint64_t> host_signals{0};

  bool holds(std::uintptr_t address, std::size_t size) const {
    return address - begin <= bytes && size <= bytes - (address - begin);
  }
  /// Whether the checker sees every write, and so knows which bytes hold no value.
  bool tracks_writes() const { return kind == memory_kind::device && contents == begin; }
  /// "4 bytes at offset 12 of a device buffer of 400 bytes, made"
  note describe(std::uintptr_t address, std::size_t size) const;

  // Safe from any thread.
  void allow_races(address_range part);
  bool allows_races(address_range part) const { return has_racy_parts_ && is_racy(part); }

private:
  bool is_racy(address_range part) const;

  std::atomic<bool> has_racy_parts_{false};
  std::map<std::uintptr_t, std::uintptr_t> racy_parts_;  ///< from begin to end; they do not touch
};

/// Hidden, so that hooks reach its static members directly.
class [[gnu::visibility("hidden")]] arena {
public:
  /// With the state byte, the shadow of a word takes at most 14.25 times its size. Most words need 1 to 3 stamps, and
  /// the nth stamps of all words form a plane, so the rest is never touched.
  static constexpr unsigned planes = 7;

  static arena& get();
  /// Safe from any thread, and before the arena exists.
  static bool contains(std::uintptr_t address) { return address - base < size; }

  /// Zeroed memory. Throws errc::out_of_memory when the addresses have run out, where `try_allocate` gives null.
  block& allocate(std::size_t bytes);
  block* try_allocate(std::size_t bytes);
  /// Frees its pages. Its addresses are not used again until many more blocks have gone.
  void release(block& b);
  /// Makes it as new: no accesses, and no values.
  static void clear(const block& b);

  // These take addresses that the arena contains.
  static block* owner(std::uintptr_t address) { return owners[(address - base) / chunk_bytes]; }
  static word_state& state(std::uintptr_t address) { return states[(address - base) / word_bytes]; }
  static stamp& stamp_of(std::uintptr_t address, unsigned plane) {
    return stamps[plane][(address - base) / word_bytes];
  }

  static bool is_written(std::uintptr_t byte) { return (state(byte).written() >> byte % word_bytes & 1) != 0; }
  static std::size_t count_written(address_range range);
  static void set_written(address_range range, bool is_written);
  /// What holds no value at the source of a copy holds none at its destination.
  static void copy_written(std::uintptr_t to, std::uintptr_t from, std::size_t bytes);

private:
  static constexpr std::size_t chunk_bytes = std::size_t{64} << 10;
  static constexpr std::size_t quarantined_blocks = 4096;

  static inline std::uintptr_t base = 0;
  static inline std::size_t size = 0;
  static inline block** owners = nullptr;
  static inline word_state* states = nullptr;
  static inline stamp* stamps[planes] = {};

  arena();

  std::mutex mutex_;
  std::size_t used_chunks_ = 0;
  std::deque<block*> quarantine_;
  std::multimap<std::size_t, block*> reusable_;  ///< by chunks
};

}  // namespace heddle::detail::check
