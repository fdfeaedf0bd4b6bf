// Queued copies and fills of ordinary host memory, which has no shadow, and their races with whatever else touches it.
#pragma once

#include "backend/check/host_accesses.hpp"
#include "backend/check/host_order.hpp"
#include "host/queue_impl.hpp"

namespace heddle::detail::check {

class [[gnu::visibility("hidden")]] host_copies {
public:
  /// One side of a copy or fill, or a write by a host task.
  struct use;

  static host_copies& get();

  /// Whether a copy may be using some of `range`. Safe from any thread, and before any copy.
  static bool may_hold(address_range range) {
    return range.begin < __atomic_load_n(&highest, __ATOMIC_RELAXED) &&
           range.end() > __atomic_load_n(&lowest, __ATOMIC_RELAXED);
  }
  /// Checks an access by host code. `name` is for one that is neither a read nor a store.
  static void check(address_range range, access_kind kind, std::uintptr_t caller, const char* name = nullptr);

  /// As `op` is submitted. Null if that side is in the arena.
  std::shared_ptr<use> add(const operation& op, const pitched_memory& side, const block_size& size, access_kind kind);
  /// Once it has run. Only now is it known whether a host task held it back, so its races wait for this.
  void finish(const operation& op, const std::shared_ptr<use>& side);
  /// Drops the uses that every thread has waited for.
  void forget_settled();

private:
  friend class task_writes;

  struct suspicion;
  /// Bytes that the same uses share, from the map's key to `end`.
  struct segment {
    std::uintptr_t end;
    std::vector<std::shared_ptr<use>> uses;
  };
  using segment_map = std::map<std::uintptr_t, segment>;

  static inline std::uintptr_t lowest = UINTPTR_MAX, highest = 0;

  /// Gives a range around `range.begin` where the same access would find nothing new; empty if there is none.
  address_range compare(address_range range, access_kind kind, std::uintptr_t caller, const char* name);
  bool conflicts(use& earlier, access_kind kind, const clock& known) const;
  segment_map::iterator split_at(std::uintptr_t address);
  void add_row(address_range row, const std::shared_ptr<use>& side);
  void publish_bounds();
  void decide(const std::shared_ptr<use>& side, suspicion s);
  void report_races(std::unique_lock<std::mutex> lock);

  host_order& order_ = host_order::get();
  segment_map segments_;
  std::vector<std::pair<std::shared_ptr<use>, finding>> races_;  ///< decided, and not yet reported
  std::size_t waits_since_sweep_ = 0, kept_by_sweep_ = 0;
};

/// A host task may write before the copy that races with it is submitted. So the first write by each of its first few
/// instructions is kept as a use, against which a copy that still finds the task's value there is checked.
class [[gnu::visibility("hidden")]] task_writes {
public:
  /// The task's own variables lie below this object.
  task_writes() = default;
  task_writes(const task_writes&) = delete;
  task_writes& operator=(const task_writes&) = delete;
  ~task_writes() { note_stored_value(); }

  /// Comes before the store.
  void sample(address_range range, std::uintptr_t caller);

private:
  void note_stored_value();

  std::array<std::uintptr_t, 32> instructions_{};
  std::size_t count_ = 0;
  std::shared_ptr<host_copies::use> last_;  ///< until its value is noted
};

/// Null outside a host task.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local task_writes* running_task_writes = nullptr;

}  // namespace heddle::detail::check
