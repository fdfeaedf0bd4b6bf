// What it takes to run kernels on one core: a stack, local memory and a scheduler.
#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <optional>
#include <span>

#include "backend/cpu/fibers/scheduler.hpp"

namespace heddle::detail::cpu {

inline constexpr std::size_t local_memory_bytes = std::size_t{256} << 10;

/// A breach of a kernel's rules. It unwinds the item that found it, and is no std::exception for a kernel to catch.
struct kernel_failure {
  errc code;
  std::string message;

  /// What the queue reports of it.
  error in_kernel(const char* signature) const;
};

/// A group of a cooperative launch, which runs in turns: from its start or one root collective to the next.
struct resident_group {
  const char* waits_at = nullptr;  ///< the collective's name; null before the group starts and once it has returned
  void* values = nullptr;          ///< what `root_values` gives in this turn
  std::span<std::byte> local;      ///< in place of the worker's local memory
  snapshot saved;                  ///< its frames and fibers, while another group has its worker
};

class worker {
public:
  struct job {
    void (*run)(void* argument, std::byte* local_memory);
    void* argument;
    std::size_t item_stack_bytes;
    const std::atomic<bool>* given_up;  ///< lets `interrupt` end it
    const char* signature = nullptr;    ///< the kernel's
  };

  worker();

  /// Runs a job on this worker's stack, and gives the fault that ended it, if any.
  std::optional<kernel_failure> run(const job& work);

  /// Starts `work` as `group`, or goes on with it, until it returns or calls `end_turn`. Any thread may give a group
  /// its next turn, but only on the same worker. If another group waits on this one, that is first copied aside: its
  /// items' frames are far smaller than stacks of their own would be, and the system limits the number of those.
  std::optional<kernel_failure> take_turn(const job& work, resident_group& group);
  /// The group whose turn it is; null if the job is no part of a cooperative launch.
  resident_group* resident() const { return resident_; }
  /// Suspends that group, and returns in its next turn.
  void end_turn(const char* waits_at);
  /// Comes after the last turn of a launch, and drops the groups that still wait.
  void release_groups();

  /// Abandons the job that `thread` runs, wherever it stands, if that job is given up.
  static void interrupt(pthread_t thread);

  /// From now on a kernel's access to unmapped memory fails that kernel, as on a GPU, and not the process. `notify` is
  /// called from the signal handler.
  static void contain_memory_faults(void (*notify)());

  /// The one that runs on this thread.
  static worker& current();

  /// Calls `f` at the base of a stack. If it throws, the whole job is abandoned.
  template <class F>
  static void contain(const F& f) noexcept {
    try {
      return f();
    } catch (...) {
      current().keep_current_exception();
    }
    current().abandon();
  }

  std::size_t item_stack_bytes() const { return job_.item_stack_bytes; }
  scheduler& fibers() { return fibers_; }
  bool is_local(const void* address) const {
    const std::span<const std::byte> own = resident_ != nullptr ? resident_->local : std::span<const std::byte>{local_};
    return address >= own.data() && address < own.data() + own.size();
  }

private:
  static context& main(void* self);
  static void on_memory_fault(int signal, siginfo_t* info, void* machine_state);
  static void on_interrupt(int signal, siginfo_t* info, void* machine_state);
  static void on_exit_from_kernel(int status, void* self);
  static void catch_overflows_on_this_thread();
  static void catch_exit_on_this_thread();

  void start(const job& work);
  std::optional<kernel_failure> enter();
  void keep_current_exception();
  /// Returns from `run`. Suspended items are dropped where they stand, as on a GPU.
  [[noreturn]] void abandon();
  [[noreturn]] void abandon_from_handler(void* machine_state);
  kernel_failure overflow_failure() const;

  job job_{};
  resident_group* resident_ = nullptr;
  std::atomic<bool> on_own_stacks_{false};
  std::optional<kernel_failure> failure_;
  const stack* overflowed_ = nullptr;
  std::optional<const void*> illegal_address_;

  std::optional<stack> stack_;
  context caller_;
  context own_;
  scheduler fibers_;
  alignas(4096) std::byte local_[local_memory_bytes];
};

}  // namespace heddle::detail::cpu
