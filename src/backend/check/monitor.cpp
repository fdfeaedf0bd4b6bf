#include "backend/check/monitor.hpp"

#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

/// A site is an instruction, the calls that led to it and the kind of its access. Site n + 1 has kind n and no place,
/// for a program with more sites than a stamp can number.
path_table& sites() {
  static auto* const table = [] {
    auto* const placeless = new path_table;
    for (std::uint32_t tag = 0; tag < access_kind::count; ++tag) placeless->number({1, 0, tag});
    return placeless;
  }();
  return *table;
}

/// Whether all that would race with `earlier` also races with `later`, which it is ordered before.
bool stands_for(access_kind later, access_kind earlier) {
  return (later.writes || !earlier.writes) && (!later.is_atomic || (earlier.is_atomic && later.scope <= earlier.scope));
}

}  // namespace

std::string access_kind::name() const {
  constexpr const char* scopes[] = {"work_item", "sub_group", "work_group", "device"};
  const char* const verb = writes ? "write" : "read";
  if (is_atomic) return concat("atomic ", verb, " (", scopes[static_cast<int>(scope)], " scope)");
  return concat(is_group_copy ? "asynchronous copy's " : "", verb);
}

path_table& kernel_paths() {
  static auto* const table = new path_table;
  return *table;
}

std::uint32_t monitor::site_of(const memory_access& a) {
  const std::uint32_t site = a.instruction != 0 ? sites().number({a.instruction, a.path, a.kind.tag()}) : 0;
  return site != 0 && site >> stamp::site_bits == 0 ? site : a.kind.tag() + 1;
}

bool monitor::check(const memory_access& a) {
  block* const b = arena::owner(a.address);
  if (b == nullptr || !b->holds(a.address, a.bytes)) {
    report(rules::outside_memory, a, b != nullptr ? b->describe(a.address, a.bytes) : note{"far from any buffer", {}});
    return false;
  }
  if (b->is_released) {
    report({&rules::released, {describe(a), {"after its release", b->released_at}}, b->describe(a.address, a.bytes)});
    return false;
  }
  if (std::exchange(b->last_use, op_.began) != op_.began && !b->is_local) b->last_uses[op_.queue] = op_.began;
  order.note_access(a.item);

  stamp now{0, a.item, site_of(a), time_.now()};
  bool any_written = a.kind.writes || a.may_be_unwritten || b->kind != memory_kind::device;
  const std::uintptr_t end = a.address + a.bytes;
  for (std::uintptr_t word = a.address & ~(arena::word_bytes - 1); word < end; word += arena::word_bytes) {
    const unsigned from = 0xFU << (std::max(word, a.address) - word);
    const unsigned beyond = 0xFU << std::min<std::size_t>(end - word, arena::word_bytes);
    now.bytes = from & ~beyond & 0xFU;
    word_state& state = arena::state(word);
    any_written = any_written || (state.written & now.bytes) != 0;
    if (a.kind.writes) state.written |= now.bytes;
    stamp_word(*b, word, now, a);
  }
  // Only if no byte was written: a struct's padding never is.
  if (!any_written) report(rules::unwritten, a, b->describe(a.address, a.bytes));
  return true;
}

inline bool monitor::precedes(const stamp& earlier, access_kind its, const memory_access& a) const {
  if (earlier.time < op_.began) return time_.precedes_running(earlier.time);
  if (its.is_group_copy && earlier.time >= order.group_start()) return earlier.time < copies_waited_for;
  return a.kind.is_group_copy ? order.precedes_group(earlier, a.item) : order.precedes(earlier, a.item);
}

inline void monitor::stamp_word(block& b, std::uintptr_t word, const stamp& now, const memory_access& a) {
  const path_table& known = sites();
  word_state& state = arena::state(word);
  unsigned kept = 0;
  unsigned peers = 0;
  unsigned expendable = arena::planes - 1;
  for (unsigned plane = 0; plane < state.stamps; ++plane) {
    const stamp earlier = arena::stamp_of(word, plane);
    if (earlier.time < settled_) continue;
    const std::uint32_t tag = known[earlier.site].tag;
    const access_kind its = access_kind::from(tag);
    if ((earlier.bytes & now.bytes) != 0) {
      const bool covered = (earlier.bytes & ~now.bytes) == 0;
      if (precedes(earlier, its, a)) {
        if (covered && stands_for(a.kind, its)) continue;
      } else {
        const bool agree =
            its.is_atomic && a.kind.is_atomic && std::min(its.scope, a.kind.scope) >= order.distance(earlier, a.item);
        if ((its.writes || a.kind.writes) && !agree) report_race(b, earlier, now, a);
        // Of many unordered accesses of one kind, the first and the latest stay: they are the furthest apart.
        if (covered && tag == a.kind.tag() && ++peers > 1) continue;
      }
    }
    if (!its.writes) expendable = kept;
    arena::stamp_of(word, kept++) = earlier;
  }
  arena::stamp_of(word, kept < arena::planes ? kept++ : expendable) = now;
  state.stamps = kept & 0xFU;
  b.planes_used = std::max(b.planes_used, kept);
}

void monitor::report_race(const block& b, const stamp& earlier, const stamp& now, const memory_access& a) {
  const path_table::step site = sites()[earlier.site];
  const access_kind its = access_kind::from(site.tag);
  const bool same_launch = earlier.time >= op_.began;
  const bool with_copy = (its.is_group_copy || a.kind.is_group_copy) && earlier.time >= order.group_start();
  const rule& broken = !same_launch                        ? rules::queue_race
                       : with_copy                         ? rules::copy_race
                       : its.is_atomic && a.kind.is_atomic ? rules::narrow_scope
                                                           : rules::race;
  if (!is_new(broken, std::min<std::uint64_t>(earlier.site, now.site), std::max<std::uint64_t>(earlier.site, now.site)))
    return;

  const operation& other = time_.at(earlier.time);
  note first{concat(its.name(), " by ", other.actor(earlier.time, earlier.item)), other.submitted_at};
  if (other.done_by != operation::actors::queue) {
    if (!same_launch) first.did += " of kernel " + kernel_name(other.name);
    if (earlier.site > access_kind::count) first.where = kernel_paths().trace_of(site.address, site.caller);
  }
  report({&broken, {first, describe(a)}, b.describe(a.address, a.bytes)});
}

void monitor::check_release(const block& b) {
  for (const auto& [queue, began] : b.last_uses) {
    if (time_.precedes_running(began)) continue;
    note user = time_.at(began).describe();
    user.did = "another queue may still be running " + user.did;
    report({&rules::released, {user, {"when the buffer goes", op_.submitted_at}}, b.describe(b.begin, b.bytes)});
  }
}

void monitor::report(const finding& found) {
  if (thrown_.insert(found.identity()).second) faults_.add(check::report(found, op_.describe()));
}

void monitor::report(const rule& broken, const memory_access& a, const note& memory) {
  if (is_new(broken, site_of(a))) report({&broken, {describe(a)}, memory});
}

note monitor::describe(const memory_access& a) const {
  return {concat(a.kind.name(), " by ", actor(a.item)),
          a.instruction != 0 ? kernel_paths().trace_of(a.instruction, a.path) : op_.submitted_at};
}

}  // namespace heddle::detail::check
