#include "backend/check/host_copies.hpp"

#include <cstring>

#include "host/text.hpp"

namespace heddle::detail::check {

/// An access that races with a use, unless that turns out to follow it.
struct host_copies::suspicion {
  position at;
  note access, memory;
  std::shared_ptr<use> other;  ///< if the access is a copy's too
};

struct host_copies::use {
  position at;
  access_kind kind;
  clock follows;
  subject work;
  note access;
  address_range head;  ///< its first few bytes
  std::vector<std::byte> head_as_left = {};
  bool is_tasks = false;
  bool has_run = false;
  bool is_void = false;                    ///< the memory has been put to another purpose
  std::set<std::uintptr_t> suspects = {};  ///< the instructions, and the queues of copies, that it has a suspicion of
  std::vector<suspicion> suspicions = {};
  std::set<bug_identity> thrown = {};

  bool is_mapped() const { return check::is_mapped(head.begin) && check::is_mapped(head.end() - 1); }
  void note_value() { head_as_left.assign(pointer_to(head.begin), pointer_to(head.end())); }
  bool is_intact() const {
    return is_mapped() && head_as_left.size() == head.bytes &&
           std::memcmp(pointer_to(head.begin), head_as_left.data(), head.bytes) == 0;
  }
  /// Zeros may as well be the fresh pages of a later allocation.
  bool still_holds_tasks_value() const {
    return !has_run ||
           (std::ranges::any_of(head_as_left, [](std::byte b) { return b != std::byte{0}; }) && is_intact());
  }
};

namespace {

constexpr std::size_t head_bytes = 64;

/// Where this thread's reads and writes have nothing to find, during one epoch of the order.
struct quiet_ranges {
  static constexpr std::size_t count = 4;

  std::uint64_t epoch;
  std::size_t next;
  address_range ranges[2][count];
};
constinit thread_local quiet_ranges quiet{};

note host_memory_at(address_range r) {
  return {concat(r.bytes, r.bytes == 1 ? " byte" : " bytes", " of host memory at address 0x", std::hex, r.begin)};
}

}  // namespace

host_copies& host_copies::get() {
  static auto* const instance = new host_copies;
  return *instance;
}

void host_copies::check(address_range range, access_kind kind, std::uintptr_t caller, const char* name) {
  const std::uint64_t epoch = host_order::epoch();
  if (quiet.epoch != epoch) quiet = {epoch, 0, {}};
  for (const address_range& known : quiet.ranges[kind.writes()]) {
    if (known.holds(range.begin) && range.end() <= known.end()) return;
  }
  if (host_racy_depth != 0) return;
  const checker_scope scope;
  const address_range around = get().compare(range, kind, caller, name);
  if (around.bytes != 0) quiet.ranges[kind.writes()][quiet.next++ % quiet_ranges::count] = around;
}

/// Once anyone has waited, the memory may have been freed and given to the caller, whose allocator the checker does
/// not see. A write may be the first of that new life, and so may a read of other contents than the copy left.
bool host_copies::conflicts(use& earlier, access_kind kind, const clock& known) const {
  if (earlier.is_tasks && kind.writes()) earlier.is_void = true;
  if (earlier.is_void || !(kind.writes() || earlier.kind.writes()) || earlier.at.is_in(known)) return false;
  earlier.is_void = earlier.is_tasks
                        ? !earlier.still_holds_tasks_value()
                        : earlier.at.is_in(order_.known_to_anyone()) && (kind.writes() || !earlier.is_intact());
  return !earlier.is_void;
}

address_range host_copies::compare(address_range range, access_kind kind, std::uintptr_t caller, const char* name) {
  std::unique_lock lock{order_.mutex};
  const clock known = order_.known();
  auto next = segments_.upper_bound(range.begin);
  const std::uintptr_t end_before = next != segments_.begin() ? std::prev(next)->second.end : 0;
  const std::uintptr_t begin = end_before > range.begin ? (--next)->first : end_before;

  bool is_quiet = true;
  for (; next != segments_.end() && next->first < range.end(); ++next) {
    for (const std::shared_ptr<use>& earlier : next->second.uses) {
      // Races within host code are left to the host's own tools.
      if ((earlier->is_tasks && !kind.writes()) || !conflicts(*earlier, kind, known)) continue;
      is_quiet = false;
      if (!earlier->suspects.insert(caller).second) continue;
      const note access{concat(name != nullptr ? name : kind.name(), " by ", host_actor()), host_access_trace()};
      decide(earlier, {order_.now(), access, host_memory_at(range), nullptr});
    }
  }
  const std::uintptr_t end = next != segments_.end() ? next->first : UINTPTR_MAX;
  report_races(std::move(lock));
  return {begin, is_quiet ? end - begin : 0};
}

void host_copies::decide(const std::shared_ptr<use>& side, suspicion s) {
  if (!side->has_run) return side->suspicions.push_back(std::move(s));
  if (s.at.is_in(side->follows)) return;
  if (s.other && !s.other->has_run) return decide(s.other, {side->at, side->access, s.memory, side});
  if (s.other && side->at.is_in(s.other->follows)) return;
  races_.push_back({side, {s.other ? &rules::queue_race : &rules::host_race, {side->access, s.access}, s.memory}});
}

/// A report takes the lock of a queue's faults, whose holder may be waiting for ours in a hook.
void host_copies::report_races(std::unique_lock<std::mutex> lock) {
  const auto races = std::exchange(races_, {});
  lock.unlock();
  for (const auto& [side, found] : races) {
    subject during = side->work;
    during.thrown = &side->thrown;
    report(found, during);
  }
}

std::shared_ptr<host_copies::use> host_copies::add(const operation& op, const pitched_memory& side,
                                                   const block_size& size, access_kind kind) {
  if (arena::contains(address_of(side.data))) return nullptr;
  const auto added = std::make_shared<use>(use{op.at,
                                               kind,
                                               op.follows,
                                               op.describe(),
                                               {concat(kind.name(), " by a ", op.name), op.submitted_at},
                                               {address_of(side.data), std::min(size.row_bytes, head_bytes)}});
  const std::lock_guard lock{order_.mutex};
  for (std::size_t row = 0; row < size.rows * size.planes; ++row) {
    add_row({address_of(side.row(row / size.rows, row % size.rows)), size.row_bytes}, added);
  }
  publish_bounds();
  return added;
}

void host_copies::publish_bounds() {
  __atomic_store_n(&lowest, segments_.begin()->first, __ATOMIC_RELAXED);
  __atomic_store_n(&highest, segments_.rbegin()->second.end, __ATOMIC_RELAXED);
  host_order::note_change();
}

host_copies::segment_map::iterator host_copies::split_at(std::uintptr_t address) {
  const auto next = segments_.lower_bound(address);
  if (next == segments_.begin() || std::prev(next)->second.end <= address) return next;
  segment& whole = std::prev(next)->second;
  return segments_.emplace_hint(next, address, segment{std::exchange(whole.end, address), whole.uses});
}

void host_copies::add_row(address_range row, const std::shared_ptr<use>& side) {
  split_at(row.end());
  auto next = split_at(row.begin);
  for (std::uintptr_t at = row.begin; at < row.end(); at = next++->second.end) {
    if (next == segments_.end() || next->first != at) {
      const std::uintptr_t end = next != segments_.end() ? std::min(next->first, row.end()) : row.end();
      next = segments_.emplace_hint(next, at, segment{end, {}});
    }
    std::erase_if(next->second.uses, [&](const std::shared_ptr<use>& earlier) {
      if (side->is_tasks) return earlier->is_void;  // `check` has seen that write
      if (conflicts(*earlier, side->kind, side->follows) && side->suspects.insert(earlier->at.queue).second) {
        const note memory = host_memory_at({at, next->second.end - at});
        decide(side, {earlier->at, earlier->access, memory, earlier->is_tasks ? nullptr : earlier});
      }
      // All that races with it also races with the new one.
      return earlier->is_void || (earlier->at.is_in(side->follows) && (side->kind.writes() || !earlier->kind.writes()));
    });
    next->second.uses.push_back(side);
  }
}

void host_copies::finish(const operation& op, const std::shared_ptr<use>& side) {
  if (!side) return;
  std::unique_lock lock{order_.mutex};
  side->has_run = true;
  side->follows = op.follows;
  if (side->kind.writes()) side->note_value();
  for (suspicion& s : std::exchange(side->suspicions, {})) decide(side, std::move(s));
  report_races(std::move(lock));
}

void host_copies::forget_settled() {
  constexpr std::size_t few = 16;
  const std::lock_guard lock{order_.mutex};
  // A sweep is paid for by the waits since the last.
  if (++waits_since_sweep_ < kept_by_sweep_ / few) return;
  waits_since_sweep_ = 0;
  for (auto next = segments_.begin(); next != segments_.end();) {
    std::erase_if(next->second.uses, [&](auto& u) { return u->is_void || u->at.is_in(order_.known_to_everyone()); });
    next = next->second.uses.empty() ? segments_.erase(next) : std::next(next);
  }
  kept_by_sweep_ = segments_.size();
  if (!segments_.empty()) return;
  __atomic_store_n(&lowest, UINTPTR_MAX, __ATOMIC_RELAXED);
  __atomic_store_n(&highest, 0, __ATOMIC_RELAXED);
}

void task_writes::sample(address_range range, std::uintptr_t caller) {
  const checker_scope scope;
  note_stored_value();
  const bool is_own_variable = range.begin >= address_of(__builtin_frame_address(0)) && range.begin < address_of(this);
  if (is_own_variable || host_racy_depth != 0 || count_ == instructions_.size()) return;
  if (std::ranges::count(instructions_.data(), instructions_.data() + count_, caller) != 0) return;
  instructions_[count_++] = caller;

  const address_range head{range.begin, std::min(range.bytes, head_bytes)};
  last_ = std::make_shared<host_copies::use>(
      host_copies::use{*this_agent->task, plain_write, {}, {}, {"write by a host task", host_access_trace()}, head});
  last_->is_tasks = true;
  host_copies& copies = host_copies::get();
  const std::lock_guard lock{copies.order_.mutex};
  copies.add_row(range, last_);
  copies.publish_bounds();
}

void task_writes::note_stored_value() {
  if (!last_) return;
  const std::shared_ptr<host_copies::use> write = std::exchange(last_, nullptr);
  const std::lock_guard lock{host_order::get().mutex};
  write->has_run = true;
  if (!write->is_void && write->is_mapped()) write->note_value();
}

}  // namespace heddle::detail::check
