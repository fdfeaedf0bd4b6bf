// Decides whether a launch is better off on one thread, from how long the same kernel took last time.
//
// A parallel region ends only when each of its threads has had a turn on a core. That takes a microsecond on an idle
// machine, and milliseconds on a busy one. So a launch of a few microseconds always runs alone. A longer one does while
// there is credit: regions earn it by taking longer than one thread would have, and launches that run alone spend it.
// If the machine has become idle meanwhile, that wastes no more time than the regions did.
//
// A long launch can be slower on all threads too, if they fight over cache lines, as a histogram's atomics do. So now
// and then one thread races the last shared launch. It calls the others as soon as it falls behind, which is after its
// first chunk for most kernels. The more races it loses the rarer they are, and while it wins most launches are races.
#pragma once

#include <chrono>
#include <cstddef>
#include <heddle/backend/cpu/task.hpp>
#include <optional>

namespace heddle::detail::cpu {

using launch_clock = std::chrono::steady_clock;

class launch_cost {
public:
  /// A kernel is known by its code and its name together.
  explicit launch_cost(const parallel_task::plan& plan);

  /// How long to run it alone before calling other threads, unless they should start with it.
  std::optional<launch_clock::duration> time_alone() const { return time_alone_; }

  /// The sum over its threads, if the kernel has run before.
  std::optional<launch_clock::duration> expected() const { return expected_; }

  /// `worked` is the sum over its threads.
  void record(launch_clock::duration worked, launch_clock::duration elapsed) const;

  /// The time within which one thread must finish, if this launch is to be a race.
  std::optional<launch_clock::duration> time_to_beat() const;
  /// For each launch that could have been a race. One or the other follows `record`.
  void record_shared(launch_clock::duration elapsed) const;
  void record_race(bool is_won) const;

private:
  std::size_t kernel_;
  float units_;
  std::optional<launch_clock::duration> expected_, time_alone_;
};

}  // namespace heddle::detail::cpu
