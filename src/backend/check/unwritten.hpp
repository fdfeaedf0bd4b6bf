// Tells a use of uninitialised memory from a copy of it.
//
// Hooks see addresses, and not where a value goes. So bytes that hold no value are given a poison as they are read, and
// a store of that poison is a copy: its destination holds no value either. Two things are uses: a read of nothing but
// such bytes that is not stored as it is, and a store of nothing else to a buffer. A field of a struct is neither.
#pragma once

#include "backend/check/monitor.hpp"

namespace heddle::detail::check {

class unwritten_tracker {
public:
  explicit unwritten_tracker(monitor& watch) : monitor_{watch} {}

  /// Once a group has read poison, each of its accesses needs `before` and `after`. Until then `log` is enough.
  bool is_active() const { return is_active_; }
  void start_group() { is_active_ = false; }

  /// `is_bulk` means a call such as memcpy, and not a scalar's load or store.
  void log(std::uintptr_t address, std::size_t bytes, bool writes, bool is_bulk, std::uintptr_t instruction) {
    const auto size = static_cast<std::uint32_t>(bytes < longest ? bytes : longest);
    log_[logged_++ % log_size] = {address, static_cast<std::uint32_t>(instruction), size, writes, is_bulk};
  }

  // Around the monitor's check of an access.
  void before(const memory_access& a);
  void after(const memory_access& a, bool is_bulk, bool found_unwritten) {
    if (is_active_ || (found_unwritten && !a.kind.writes())) follow(a, is_bulk, found_unwritten);
    log(a.address, a.bytes, a.kind.writes(), is_bulk, a.instruction);
  }
  /// The item stops running, so all that it has done is decided now.
  void conclude() {
    if (is_active_) conclude_all();
    item_start_ = logged_;
  }

private:
  /// A compiler splits the copy of a struct into up to this many loads and stores.
  static constexpr std::uint64_t reach = 128;
  static constexpr std::uint64_t log_size = 2 * reach;
  static constexpr std::size_t longest = (1U << 30) - 1;

  struct logged_access {
    std::uintptr_t address;
    std::uint32_t instruction;
    std::uint32_t bytes : 30, writes : 1, is_bulk : 1;
  };

  struct traced_access {
    memory_access access;
    std::uint64_t logged_at;
    bool is_bulk;
  };

  struct poisoned_read : traced_access {
    bool has_no_value;  ///< in any byte
    bool was_copied = false;
  };

  /// A store to a buffer, of no value at all.
  struct poisoned_store : traced_access {
    memory_access blamed;  ///< the read that it came from, if that is known
  };

  /// What the item read, or wrote, beside some bytes, and so may be the rest of their struct.
  struct neighbours {
    bool have_values = false;
    bool have_false_flag = false;
  };

  void follow(const memory_access& a, bool is_bulk, bool found_unwritten);
  void follow_store();
  poisoned_read* source_of(address_range stored, bool is_bulk);
  neighbours neighbours_of(const traced_access& t) const;
  /// Decides on all that was logged before `end`.
  void judge(std::uint64_t end);
  void conclude_all();

  std::uint64_t logged_ = 0;
  std::uint64_t item_start_ = 0;
  bool is_active_ = false;
  monitor& monitor_;
  std::deque<poisoned_read> reads_;
  std::deque<poisoned_store> stores_;
  std::optional<traced_access> store_;  ///< the last one, until its value has been looked at
  /// A number may be near the poison by chance, so only a launch's first few are asked.
  std::int64_t near_misses_left_ = 1024;
  logged_access log_[log_size] = {};
};

}  // namespace heddle::detail::check
