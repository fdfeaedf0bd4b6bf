// Checks one operation's accesses to the arena: bounds, lifetime, initialisation and races.
#pragma once

#include <set>

#include "backend/check/ordering.hpp"

namespace heddle::detail::check {

struct access_kind {
  bool writes = false;
  bool is_atomic = false;
  bool is_group_copy = false;
  memory_scope scope = memory_scope::work_item;  ///< of an atomic; never wider than the device

  /// As a site's tag.
  static constexpr std::uint32_t count = 32;
  std::uint32_t tag() const {
    return (writes ? 1U : 0U) | (is_atomic ? 2U : 0U) | (is_group_copy ? 4U : 0U) | static_cast<unsigned>(scope) << 3;
  }
  static access_kind from(std::uint32_t tag) {
    return {(tag & 1) != 0, (tag & 2) != 0, (tag & 4) != 0, static_cast<memory_scope>(tag >> 3)};
  }
  std::string name() const;
};

inline constexpr access_kind plain_read{}, plain_write{.writes = true};

struct memory_access {
  std::uintptr_t address;
  std::size_t bytes;
  access_kind kind;
  std::uintptr_t instruction = 0;  ///< none for a queue's own copy or fill
  std::uint32_t path = 0;          ///< of calls to the instruction
  std::uint32_t item = 0;
  bool may_be_unwritten = false;
};

/// The call paths of all kernels.
path_table& kernel_paths();

class monitor {
public:
  monitor(operation& op, fault_log& faults, std::uint32_t width = 1) : order{op, width}, op_{op}, faults_{faults} {}

  /// Reports what is wrong with an access to the arena, and remembers it. False if it must not be carried out.
  bool check(const memory_access& a);
  /// Reports it if another queue may still be using `b`.
  void check_release(const block& b);

  /// Whether this operation has not yet reported `broken` for these two things, which may be paths or sites.
  bool is_new(const rule& broken, std::uint64_t one, std::uint64_t other = 0) {
    return reported_.emplace(&broken, one, other).second;
  }
  void report(const finding& found);
  /// Reports a rule that one access breaks, once for its site.
  void report(const rule& broken, const memory_access& a, const note& memory);
  note describe(const memory_access& a) const;
  std::string actor(std::uint32_t item) const { return op_.actor(time_.now(), item); }

  ordering order;
  /// The running group's asynchronous copies that began before this tick are complete.
  tick copies_waited_for = 0;

private:
  static std::uint32_t site_of(const memory_access& a);
  bool precedes(const stamp& earlier, access_kind its, const memory_access& a) const;
  /// Compares `now` with the stamps of one word, and adds it to them.
  void stamp_word(block& b, std::uintptr_t word, const stamp& now, const memory_access& a);
  void report_race(const block& b, const stamp& earlier, const stamp& now, const memory_access& a);

  operation& op_;
  fault_log& faults_;
  timeline& time_ = timeline::get();
  tick settled_ = time_.settled();
  std::set<std::tuple<const rule*, std::uint64_t, std::uint64_t>> reported_;
  std::set<std::multiset<std::string>> thrown_;
};

}  // namespace heddle::detail::check
