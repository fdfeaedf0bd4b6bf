#include "backend/check/monitor.hpp"

#include "backend/check/vocabulary.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

/// Whether all that would race with `earlier` also races with `later`, which it is ordered before.
bool stands_for(access_kind later, access_kind earlier) {
  return (later.writes() || !earlier.writes()) &&
         (!later.is_atomic() || (earlier.is_atomic() && later.scope() <= earlier.scope()));
}

/// Gives the number of the word's stamps, which then lie in the first planes.
unsigned move_to_list(std::uintptr_t word) {
  const word_state state = arena::state(word);
  if (state.is_list()) return state.list_size();
  unsigned size = 0;
  for (const unsigned slot : {word_state::write, word_state::first_read, word_state::latest_read}) {
    if (state.has(slot)) arena::stamp_of(word, size++) = arena::stamp_of(word, slot);
  }
  return size;
}

}  // namespace

std::string access_kind::name() const {
  constexpr const char* scopes[] = {"work_item", "sub_group", "work_group", "device"};
  const char* const verb = writes() ? "write" : "read";
  if (is_atomic()) return worded(concat("atomic ", verb, " (", scopes[static_cast<int>(scope())], " scope)"));
  return concat(is_group_copy() ? "asynchronous copy's " : "", verb);
}

/// Site n + 1 has kind n and no place, for a queue's own work and for a program with more sites than a stamp can
/// number.
path_table& monitor::all_sites() {
  static auto* const table = [] {
    auto* const placeless = new path_table;
    for (std::uint32_t tag = 0; tag < access_kind::count; ++tag) placeless->number({0, 1, tag});
    return placeless;
  }();
  return *table;
}

inline std::uint32_t monitor::site_of(const memory_access& a) {
  const std::uint32_t site = a.instruction != 0 ? sites_.number({a.instruction, a.path, a.kind.tag}) : 0;
  return site - 1 < most_sites ? site : a.kind.tag + 1;
}

monitor::outcome monitor::check(const memory_access& a) {
  block* const b = arena::owner(a.address);
  const bool writes = a.kind.writes();
  if (b == nullptr || b->open_to[writes] != began_ || !b->holds(a.address, a.bytes)) [[unlikely]] {
    if (!admit(b, a)) return outcome::refused;
    if (b == nullptr || b->open_to[writes] != began_ || !b->holds(a.address, a.bytes)) return outcome::fine;
  }
  order.note_access(a.item);

  const bool tracks_writes = b->tracks_writes(), is_racy = a.is_racy || b->allows_races(a.range());
  const std::uint32_t site = site_of(a);
  unsigned unwritten = 0;
  for_each_word(a.address, a.bytes, [&](std::uintptr_t word, unsigned bytes) {
    word_state& state = arena::state(word);
    unwritten |= bytes & ~state.written();
    if (writes || !tracks_writes) state.set_written(state.written() | bytes);
    if (is_racy) return;
    const stamp now{time_.now(), a.item, site, bytes};
    const bool fits_slots = bytes == whole_word && a.kind.is_plain();
    if (fits_slots && (writes ? stamp_in_slots<true>(word, now, a.item) : stamp_in_slots<false>(word, now, a.item)))
      return;
    if (stamp_in_list(*b, word, now, a) <= 1 && fits_slots) move_to_slots_if_possible(word);
  });
  return unwritten != 0 && tracks_writes ? outcome::found_unwritten : outcome::fine;
}

bool monitor::admit(block* b, const memory_access& a) {
  const auto memory = [&] { return b != nullptr ? b->describe(a.address, a.bytes) : note{"far from any buffer"}; };
  if (b == nullptr || !b->holds(a.address, a.bytes)) {
    const char* const advice = op_.done_by == operation::actors::queue ? "Check its size, and where it starts."
                               : !op_.is_kernel()                      ? "Check the index."
                               : b != nullptr && b->is_local ? "Check the index, and the size of the local memory."
                                                             : "";
    return report(rules::outside_memory, a, memory, advice) == verdict::suppressed;
  }
  if (b->is_released) {
    const auto [known, is_new] = verdicts_.try_emplace({&rules::released, a.instruction, a.path});
    if (is_new)
      known->second = report({&rules::released, {describe(a), {"after its release", b->released_at}}, memory()});
    return known->second == verdict::suppressed;
  }
  if (b->is_read_only && a.kind.writes() && op_.is_kernel()) {
    return report(rules::read_only, a, memory) == verdict::suppressed;
  }
  b->open_to[a.kind.writes()] = began_;
  if (!b->is_local && op_.done_by != operation::actors::host) b->last_uses[op_.at.queue] = began_;
  return true;
}

bool monitor::precedes(stamp earlier, stamp now, bool conflicts) const {
  const access_kind its = kind_of(earlier);
  if ((its.is_group_copy() || kind_of(now).is_group_copy()) && earlier.time() >= order.group_start()) {
    return its.is_group_copy() ? earlier.time() < copies_waited_for : order.precedes_group(earlier);
  }
  if (order.plainly_precedes(earlier, now.item())) return true;
  if (earlier.time() < began_) return time_.precedes_running(earlier.time());
  return conflicts && !races_.contains(pair_of_sites(earlier, now)) && order.has_acquired(earlier, now.item());
}

unsigned monitor::stamp_in_list(block& b, std::uintptr_t word, stamp now, const memory_access& a) {
  const access_kind kind = a.kind;
  const unsigned size = move_to_list(word);
  unsigned kept = 0;
  unsigned peers = 0;
  unsigned writes = kind.writes() ? 1 : 0;
  unsigned expendable = arena::planes - 1;
  for (unsigned plane = 0; plane < size; ++plane) {
    const stamp earlier = arena::stamp_of(word, plane);
    if (earlier.time() < settled_) continue;
    const access_kind its = kind_of(earlier);
    if ((earlier.bytes() & now.bytes()) != 0) {
      const bool covered = (earlier.bytes() & ~now.bytes()) == 0;
      const bool involves_copy = its.is_group_copy() || kind.is_group_copy();
      bool is_ordered = !involves_copy && order.plainly_precedes(earlier, now.item());
      if (!is_ordered) {
        const bool agree = its.is_atomic() && kind.is_atomic() &&
                           std::min(its.scope(), kind.scope()) >= order.distance(earlier, now.item());
        const bool conflicts = (its.writes() || kind.writes()) && !agree;
        is_ordered = (conflicts || involves_copy || earlier.time() < began_) && precedes(earlier, now, conflicts);
        if (conflicts && !is_ordered) note_race(b, word, earlier, now, a);
      }
      // Of many unordered accesses of one kind, the first and the latest stay: they are the furthest apart.
      if (covered && (is_ordered ? stands_for(kind, its) : its.tag == kind.tag && ++peers > 1)) continue;
    }
    if (its.writes()) ++writes;
    else expendable = kept;
    if (kept++ != plane) arena::stamp_of(word, kept - 1) = earlier;
  }
  arena::stamp_of(word, kept < arena::planes ? kept++ : expendable) = now;
  arena::state(word).set_list_size(kept);
  if (kept > b.planes_used) b.planes_used = kept;
  return writes;
}

void monitor::move_to_slots_if_possible(std::uintptr_t word) {
  constexpr unsigned slots = 3;
  const unsigned size = arena::state(word).list_size();
  if (size > slots) return;
  stamp in_slot[slots];
  unsigned flags = 0;
  for (unsigned plane = 0, reads = 0; plane < size; ++plane) {
    const stamp s = arena::stamp_of(word, plane);
    const unsigned slot = kind_of(s).writes() ? word_state::write : word_state::first_read + reads++;
    const bool is_pending = kind_of(s).is_group_copy() && s.time() >= std::max(copies_waited_for, order.group_start());
    if (s.bytes() != whole_word || is_pending || slot == slots) return;
    in_slot[slot] = s;
    flags |= word_state::flag(slot);
  }
  arena::state(word).set_slots(flags);
  for (unsigned slot = 0; slot < slots; ++slot) {
    if (arena::state(word).has(slot)) arena::stamp_of(word, slot) = in_slot[slot];
  }
}

void monitor::check_release(const block& b) {
  for (const auto& [queue, began] : b.last_uses) {
    if (time_.precedes_running(began)) continue;
    note user = time_.at(began).describe().work;
    user.text = worded("another queue may still be running ") + user.text;
    report({&rules::released, {user, {"when the buffer goes", op_.submitted_at}}, b.describe(b.begin, b.bytes)});
  }
}

verdict monitor::report(const finding& found) {
  subject during = op_.describe();
  during.thrown = &thrown_;
  const verdict result = check::report(found, during);
  has_reported_ = has_reported_ || result == verdict::reported;
  return result;
}

note monitor::describe(const memory_access& a) const {
  return {concat(a.kind.name(), " by ", actor(a.item)), op_.locate(a.instruction, a.path)};
}

}  // namespace heddle::detail::check
