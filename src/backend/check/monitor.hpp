// Checks one operation's accesses to the arena: bounds, lifetime and races.
#pragma once

#include <unordered_set>

#include "backend/check/access.hpp"
#include "backend/check/ordering.hpp"

namespace heddle::detail::check {

class monitor {
public:
  enum class outcome { fine, found_unwritten, refused };

  explicit monitor(operation& op, std::uint32_t width = 1) : order{op, width}, op_{op} {}

  /// Reports what is wrong with an access to the arena, and remembers it. One that is `refused` must not be carried
  /// out. Whether to report bytes that held no value is the caller's decision.
  outcome check(const memory_access& a);

  /// The same for an aligned, plain access to whole words, if all is usual. Otherwise `check` must follow.
  /// It calls nothing, so the kernel may count as running meanwhile.
  template <bool Writes>
  [[gnu::always_inline]] bool passes_quickly(std::uintptr_t address, std::size_t bytes, std::uintptr_t instruction,
                                             std::uint32_t path, std::uint32_t item) {
    const block* const b = arena::owner(address);
    if (b == nullptr || b->open_to[Writes] != began_ || address < b->begin || address + bytes > b->begin + b->bytes)
      return false;
    const std::uint32_t site = sites_.recent_number({instruction, path, Writes});
    if (site - 1 >= most_sites) return false;
    const stamp now{time_.now(), item, site, whole_word};
    for (std::size_t offset = 0; offset < bytes; offset += word_bytes) {
      if (!stamp_in_slots<Writes>(address + offset, now, item)) return false;
    }
    order.note_access(item);
    return true;
  }

  /// Reports it if another queue may still be using `b`.
  void check_release(const block& b);

  /// Hooks run before their store, so two unordered writes are told from two of one value only afterwards.
  bool awaits_stored_value() const { return !overwritten_.empty(); }
  void compare_stored_value();
  /// Reports what was held back to the end of the operation.
  void finish();

  verdict report(const finding& found);
  /// Reports a rule that one access breaks, once for its site. `memory()` says where.
  template <class F>
  verdict report(const rule& broken, const memory_access& a, const F& memory, const char* advice = "") {
    const auto [known, is_new] = verdicts_.try_emplace({&broken, a.instruction, a.path});
    if (is_new) known->second = report({&broken, {describe(a)}, memory(), advice});
    return known->second;
  }
  bool has_reported() const { return has_reported_; }
  note describe(const memory_access& a) const;
  std::string actor(std::uint32_t item) const { return op_.actor(time_.now(), item); }

  ordering order;
  /// The running group's asynchronous copies that began before this tick are complete.
  tick copies_waited_for = 0;

private:
  static constexpr std::uint32_t most_sites = (1U << stamp::site_bits) - 1;

  /// Bytes of a word that a write is about to change, although another item's write to them is not ordered before it.
  struct overwritten_word {
    const block* owner;
    std::uintptr_t word;
    std::array<std::byte, word_bytes> before;
    stamp earlier, now;
    memory_access write;
  };

  /// A site is an instruction, the calls that led to it and the kind of its access.
  static path_table& all_sites();
  std::uint32_t site_of(const memory_access& a);
  access_kind kind_of(stamp s) const { return {sites_[s.site()].tag}; }

  template <bool Writes>
  [[gnu::always_inline]] bool stamp_in_slots(std::uintptr_t word, stamp now, std::uint32_t item) {
    using enum word_state::slot;
    word_state& state = arena::state(word);
    const word_state was = state;
    const auto is_behind = [&](unsigned slot) {
      return !was.has(slot) || order.plainly_precedes(arena::stamp_of(word, slot), item);
    };
    if (was.is_list() || (!Writes && was.written() != whole_word) || !is_behind(write)) return false;
    if constexpr (Writes) {
      if (!is_behind(first_read) || !is_behind(latest_read)) return false;
      arena::stamp_of(word, write) = now;
      state.bits = whole_word | word_state::flag(write);
    } else {
      const unsigned slot = is_behind(first_read) ? first_read : latest_read;
      arena::stamp_of(word, slot) = now;
      state.bits = static_cast<std::uint8_t>(was.bits | word_state::flag(slot));
    }
    return true;
  }

  /// Reports an access that the operation may not make, and gives false unless that is suppressed.
  [[gnu::cold]] bool admit(block* b, const memory_access& a);
  /// Compares `now` with the stamps of one word, and adds it to them. Gives how many of them are writes.
  unsigned stamp_in_list(block& b, std::uintptr_t word, stamp now, const memory_access& a);
  void move_to_slots_if_possible(std::uintptr_t word);
  /// `conflicts` says that the answer decides on a race. Otherwise a cheap "no" will do.
  [[gnu::noinline]] bool precedes(stamp earlier, stamp now, bool conflicts) const;

  // In races.cpp.
  static std::uint64_t pair_of_sites(stamp one, stamp other);
  [[gnu::cold]] void note_race(const block& b, std::uintptr_t word, stamp earlier, stamp now, memory_access a);
  finding race_between(const rule& broken, const block& b, stamp earlier, const memory_access& a) const;
  void report_race_with(const operation& other, const block& b, stamp earlier, const memory_access& a);

  operation& op_;
  const tick began_ = op_.began;
  timeline& time_ = timeline::get();
  path_table& sites_ = all_sites();
  const tick settled_ = time_.settled();

  std::vector<overwritten_word> overwritten_;
  /// Pairs of sites that were reported: within this operation, and with an earlier one.
  std::unordered_set<std::uint64_t> races_, outer_races_;
  std::map<std::uint64_t, finding> equal_writes_;  ///< held back, as the same pair may yet store different values
  std::map<std::tuple<const rule*, std::uintptr_t, std::uint32_t>, verdict> verdicts_;
  std::set<bug_identity> thrown_;
  bool has_reported_ = false;
};

}  // namespace heddle::detail::check
