// Tells AddressSanitizer and ThreadSanitizer what they cannot see: switches of stack, and hand-overs between threads.
// Their entry points are weak, so it is the program's link that turns this on, and otherwise each use costs a branch.
#pragma once

#include <cstddef>

extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t size);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
}

namespace heddle::detail::cpu::sanitizers {

/// What a thread did before `release` happens before what another does after a later `acquire` of that address.
inline void release(const void* address) {
  if (__tsan_release != nullptr) __tsan_release(const_cast<void*>(address));
}
inline void acquire(const void* address) {
  if (__tsan_acquire != nullptr) __tsan_acquire(const_cast<void*>(address));
}

inline bool has_asan() { return __sanitizer_start_switch_fiber != nullptr; }
inline bool has_tsan() { return __tsan_switch_to_fiber != nullptr; }
/// Whether switches must be announced.
inline bool follow_stacks() { return has_asan() || has_tsan(); }

/// Lets all of these bytes be read and written, whatever AddressSanitizer knew of the variables in them.
void unpoison(const void* address, std::size_t bytes);

/// What the sanitizers keep for one stack. That is dear to make, so it serves fiber after fiber.
struct stack_record {
  void begin_fiber(const std::byte* lowest, const std::byte* end);
  void end_fiber() { has_frames = false; }
  /// Drops it all, and with it the frames of a fiber that was abandoned.
  void forget();

  const void* bottom = nullptr;
  std::size_t size = 0;
  void* fake_stack = nullptr;  ///< where AddressSanitizer keeps variables, to find uses after return
  void* tsan_fiber = nullptr;
  bool has_frames = false;
};

stack_record& running_stack();

/// The last and the first thing to do around a switch. Fibers of one thread are ordered as they ran.
void depart_for(stack_record& next);
void arrive();

}  // namespace heddle::detail::cpu::sanitizers
