// The order between kernels, copies, releases and the host's accesses. It comes from events and waits, not from
// timing, so a race between two of them is found whichever happens to run first.
#pragma once

#include <optional>

#include "backend/check/arena.hpp"

namespace heddle::detail::check {

/// The order in which a launch's groups run: the nth is `(first + n * step) % count`. In a cooperative launch
/// they go round once for each phase.
struct group_order {
  std::size_t count = 1, first = 0, step = 1;

  std::size_t operator[](std::size_t n) const {
    return static_cast<std::size_t>((first + __extension__ static_cast<unsigned __int128>(n) * step) % count);
  }
};

/// A place in the order of all work. In a clock, each queue has the number of its last operation that is known.
struct position {
  /// All host threads count as this queue, numbered by the submissions that they have made together.
  static constexpr std::uint64_t host = 0;

  std::uint64_t queue = host;
  std::uint64_t number = 0;  ///< from 1

  bool is_in(const clock& known) const { return known[queue] >= number; }
  operator clock() const { return {queue, number}; }
};

/// A piece of queued work that touches memory, or some accesses by host code.
struct operation {
  enum class actors { queue, flat_items, groups, host };

  const char* name = nullptr;  ///< "copy", "host code", or a kernel's signature
  actors done_by = actors::queue;
  trace submitted_at;
  std::weak_ptr<fault_log> faults;
  position at;
  clock follows;
  clock host_had_seen;  ///< the part of that which every host thread knew of

  // Set as it runs.
  tick began = 0;
  group_order groups;
  std::vector<tick> group_starts;
  std::optional<any_range> grid, group_size;

  bool is_kernel() const { return done_by == actors::flat_items || done_by == actors::groups; }
  bool comes_after(const operation& other) const { return other.at.is_in(follows); }
  /// How many groups had run before the one that ran at `time`.
  std::size_t turn_at(tick time) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(group_starts, time) - group_starts.begin()) - 1;
  }
  subject describe() const;
  /// "item 3 of group 7"
  std::string actor(tick time, std::uint32_t item) const;
  /// Where an instruction of its code is; with no instruction, where it was queued.
  trace locate(std::uintptr_t instruction, std::uint32_t path) const;
};

/// The operations that have run and may still race with one to come. One runs at a time.
class timeline {
public:
  static timeline& get();

  /// `alone` says that no other operation is waiting to run.
  operation& begin(operation op, bool alone);

  tick now() const { return now_; }
  tick advance();
  /// Everything before this tick comes before all operations from now on.
  tick settled() const { return operations_.front().began; }
  /// Everything before this one comes before the running operation.
  tick preceding() const { return follows_all_ ? operations_.back().began : settled(); }
  /// The one that ran at `time`, which is not settled.
  const operation& at(tick time) const;
  /// Whether what ran at `time`, before the running operation, is ordered before it.
  bool precedes_running(tick time) const { return time < preceding() || operations_.back().comes_after(at(time)); }

  /// Guards all this, the shadow and the tables of paths.
  std::timed_mutex mutex;

private:
  tick now_ = 0;
  std::deque<operation> operations_;
  std::map<std::uint64_t, std::uint64_t> latest_;  ///< for each queue in `operations_`, its last number
  bool follows_all_ = true;
};

}  // namespace heddle::detail::check
