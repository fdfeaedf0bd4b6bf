// The order between kernels, copies and releases. It is fixed when they are submitted, so a race between two queues
// is found whichever of them happens to run first.
#pragma once

#include "backend/check/arena.hpp"
#include "backend/check/clock.hpp"

namespace heddle::detail::check {

/// The order in which a launch's groups run: the nth is `(first + n * step) % count`.
struct group_order {
  std::size_t count = 1, first = 0, step = 1;

  std::size_t operator[](std::size_t n) const {
    return static_cast<std::size_t>((first + __extension__ static_cast<unsigned __int128>(n) * step) % count);
  }
};

/// A piece of queued work that touches memory.
struct operation {
  enum class actors { queue, flat_items, groups };

  const char* name = nullptr;  ///< "copy", or a kernel's signature
  actors done_by = actors::queue;
  trace submitted_at;
  std::uint64_t queue = 0;
  std::uint64_t number = 0;  ///< in its queue, from 1
  clock follows;             ///< for each queue, the last operation that comes before this one
  clock host_had_seen;       ///< the part of that which a wait of the host had ordered

  // Set as it runs.
  tick began = 0;
  group_order groups;
  std::vector<tick> group_starts;

  bool comes_after(const operation& other) const { return follows[other.queue] >= other.number; }
  /// How many groups had run before the one that ran at `time`.
  std::size_t turn_at(tick time) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(group_starts, time) - group_starts.begin()) - 1;
  }
  /// "kernel blur, launched"
  note describe() const;
  /// "item 3 of group 7"
  std::string actor(tick time, std::uint32_t item) const;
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
  /// The one that ran at `time`, which is not settled.
  const operation& at(tick time) const;
  /// Whether what ran at `time`, before the running operation, is ordered before it.
  bool precedes_running(tick time) const {
    return follows_all_ || time < settled() || operations_.back().comes_after(at(time));
  }

private:
  tick now_ = 0;
  std::deque<operation> operations_;
  std::map<std::uint64_t, std::uint64_t> latest_;  ///< for each queue in `operations_`, its last number
  bool follows_all_ = true;
};

}  // namespace heddle::detail::check
