// Switching between stacks: heddle's own few instructions on x86-64 and AArch64, POSIX ucontext elsewhere.
#pragma once

#include "backend/cpu/fibers/stack.hpp"

#if !defined(HEDDLE_USE_UCONTEXT) && !(defined(__ELF__) && (defined(__x86_64__) || defined(__aarch64__)))
#define HEDDLE_USE_UCONTEXT 1
#endif

#ifdef HEDDLE_USE_UCONTEXT
#include <ucontext.h>
#else
extern "C" [[gnu::visibility("hidden")]] void heddle_switch_stack(void** save, void* load);
#endif

namespace heddle::detail::cpu {

/// Suspended execution.
class context {
public:
  /// A fiber's whole life. It gives the context that goes on after it.
  using body = context& (*)(void* argument);

  /// Makes it ready to call `Body(argument)` on `on`.
  template <body Body>
  void prepare(stack& on, void* argument) {
    if (sanitizers::follow_stacks()) return prepare_announced(on, Body, argument);
    lay_out(on.bottom(), on.top(), [](void* a) { leave_for(Body(a)); }, argument);
  }

  /// Suspends the caller into this context, and resumes `next`. It is fastest as a tail call: a return that follows
  /// it goes where the processor does not expect.
  void switch_to(context& next) {
    if (sanitizers::follow_stacks()) return switch_announced(next);
#ifdef HEDDLE_USE_UCONTEXT
    note_stack_pointer();
    swapcontext(&state_, &next.state_);
#else
    heddle_switch_stack(&stack_pointer_, next.stack_pointer_);
#endif
  }

  /// All its frames lie above this.
  std::byte* stack_pointer() const { return static_cast<std::byte*>(stack_pointer_); }

  /// Fetches the saved registers and the frame above them.
  void prefetch() const {
#ifndef HEDDLE_USE_UCONTEXT
    __builtin_prefetch(stack_pointer_);
    __builtin_prefetch(static_cast<const char*>(stack_pointer_) + 64);
#endif
  }

private:
  /// `entry` must never return.
  void lay_out(std::byte* bottom, std::byte* top, void (*entry)(void*), void* argument);
  [[gnu::cold]] void prepare_announced(stack& on, body run, void* argument);
  [[gnu::cold]] void switch_announced(context& next);

#ifdef HEDDLE_USE_UCONTEXT
  static void start(unsigned high, unsigned low);
  static void leave_for(context& next) { setcontext(&next.state_); }
  [[gnu::noinline]] void note_stack_pointer() { stack_pointer_ = __builtin_frame_address(0); }

  ucontext_t state_{};
  void (*entry_)(void*) = nullptr;
  void* argument_ = nullptr;
#else
  static void leave_for(context& next) {
    void* unused = nullptr;
    heddle_switch_stack(&unused, next.stack_pointer_);
  }
#endif
  void* stack_pointer_ = nullptr;
  sanitizers::stack_record* record_ = nullptr;  ///< of the stack it is suspended on, under a sanitizer
};

}  // namespace heddle::detail::cpu
