#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "backend/cpu/sanitizers.hpp"
#include "backend/cpu/threads/float_modes.hpp"
#include "host/fault_log.hpp"

namespace heddle::detail::cpu {

/// Runs tasks one at a time, in order, each with the floating-point modes of the thread that pushed it.
///
/// A thread that waits runs the tasks itself, so a launch and its wait cost no hand-over, and kernels share the
/// program's own OpenMP threads. The background threads take only what nobody has come for within a moment.
class task_list : public std::enable_shared_from_this<task_list> {
public:
  /// Counts tasks: ticket n is done when the first n are.
  using ticket = std::uint64_t;

  explicit task_list(std::shared_ptr<fault_log> faults) : faults_{std::move(faults)} {}

  void push(std::unique_ptr<task> work);
  // These two take no lock. What a task did is visible to a thread that finds it done.
  ticket last_ticket() const { return pushed_.load(std::memory_order_acquire); }
  bool is_done(ticket t) const {
    if (done_.load(std::memory_order_acquire) < t) return false;
    sanitizers::acquire(&done_);
    return true;
  }
  /// Blocks until `t` is done, running tasks meanwhile unless told not to `help`.
  void wait(ticket t, bool help = true);
  /// Lets go of the fault log, so that it reports what is left in it now. No task may be pending.
  void close();

  /// What it wants from the background threads: to be let go, looked at again, or to have tasks of one kind run.
  enum class need { nothing, watching, kernels, host_tasks };

  /// Notes the tasks so far. `inspect` finds any of them overdue that nobody has come for since.
  void mark() { marked_ = last_ticket(); }
  need inspect();
  /// Runs those of the present tasks at the front that are of this kind.
  need run_overdue(need kind);

private:
  struct pending_task {
    std::unique_ptr<task> work;
    float_modes modes;
  };

  bool needs_thread() const { return !running_ && helping_waiters_ == 0 && !pending_.empty(); }
  need next_kind() const;
  void run_next(std::unique_lock<std::mutex>& lock);
  void have_watched();

  std::mutex mutex_;
  std::condition_variable task_done_;
  std::deque<pending_task> pending_;
  std::shared_ptr<fault_log> faults_;
  std::atomic<ticket> pushed_{0};
  std::atomic<ticket> done_{0};
  ticket marked_ = 0;                  ///< the watcher's own
  std::uint32_t helping_waiters_ = 0;  ///< waiters that run tasks, to whom the background threads give way
  bool running_ = false;
  bool in_background_ = false;  ///< whether those threads hold it
};

}  // namespace heddle::detail::cpu
