// Shares the cores among the launches of all queues.
//
// A thread runs kernels only while it holds a core slot, and there are as many slots as cores. The thread that starts a
// launch is its owner: it sleeps until it has a slot, and keeps that until no work is left. All others are helpers.
// They take only free slots, and give them up to an owner that waits. A lone launch gets its helpers from one parallel
// region, and takes no lock. A launch that is expected to be short starts with none, and gets them if it is not.
#pragma once

#include <memory>
#include <span>

#include "backend/cpu/threads/launch_cost.hpp"
#include "backend/cpu/threads/worker.hpp"

namespace heddle::detail::cpu {

class launch;

struct alignas(64) core_slot {
  std::atomic<bool> taken{false};
  bool helper_woken = false;
  std::unique_ptr<worker> runner;  ///< made by the first thread that holds the slot
  // For a launch that has failed, to find its threads.
  std::atomic<const launch*> working_on{nullptr};
  std::atomic<pthread_t> thread{};
  // For the background thread that calls helpers if a launch runs alone for too long.
  std::atomic<launch*> running_alone{nullptr};
  std::atomic<launch_clock::time_point> alone_until{};
};

std::span<core_slot> core_slots();

/// Whether helpers should leave.
bool owner_waits_for_slot();

/// Work for up to `members` threads, any one of which can do it all.
class launch {
public:
  /// What a member reads first, besides the launch itself: the task, and a cache line for each member.
  struct footprint {
    const void* task;
    const void* lines;

    bool operator==(const footprint&) const = default;
  };

  explicit launch(std::uint32_t members) : members{members} {}
  launch(const launch&) = delete;
  launch& operator=(const launch&) = delete;

  /// Returns when all of it is done. With `alone_until`, no other thread is called before that time.
  void run(const footprint& reads, std::optional<launch_clock::time_point> alone_until);

  const std::uint32_t members;

protected:
  ~launch() = default;

  struct part {
    std::uint32_t member;
    bool is_helper;
    bool is_in_region;  ///< all the other members will come too
    bool is_alone = false;
  };

  /// Works until nothing is left for it to begin, and gives true; or as a helper, until it should leave; or
  /// alone, until it finds that its time is up.
  virtual bool work(core_slot& place, part own) noexcept = 0;
  virtual bool has_more() const = 0;

  /// For the thread that met a fault. The others stop after their chunk, unless they spin on the group that failed. So
  /// it sets `given_up` for any that take long, and interrupts them.
  void stop_the_others(std::atomic<bool>& given_up) const;

private:
  friend class core_arbiter;

  // For helpers, under the arbiter's lock.
  std::uint32_t helpers_wanted_ = 0;
  std::atomic<std::uint32_t> active_helpers_{0};
  bool is_open_ = false;
  launch* next_open_ = nullptr;
};

}  // namespace heddle::detail::cpu
