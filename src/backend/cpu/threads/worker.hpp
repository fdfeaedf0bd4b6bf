// What it takes to run kernels on one core: a stack, local memory and a scheduler.
#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <optional>

#include "backend/cpu/fibers/scheduler.hpp"

namespace heddle::detail::cpu {

inline constexpr std::size_t local_memory_bytes = std::size_t{256} << 10;

/// A breach of a kernel's rules. It unwinds the item that found it, and is no std::exception for a kernel to catch.
struct kernel_failure {
  errc code;
  std::string message;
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
  bool is_local(const void* address) const { return address >= local_ && address < local_ + local_memory_bytes; }

private:
  static context& main(void* self);
  static void on_memory_fault(int signal, siginfo_t* info, void* machine_state);
  static void on_interrupt(int signal, siginfo_t* info, void* machine_state);
  static void on_exit_from_kernel(int status, void* self);
  static void catch_overflows_on_this_thread();
  static void catch_exit_on_this_thread();

  void keep_current_exception();
  /// Returns from `run`. Suspended items are dropped where they stand, as on a GPU.
  [[noreturn]] void abandon();
  [[noreturn]] void abandon_from_handler(void* machine_state);
  kernel_failure overflow_failure() const;

  job job_{};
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
