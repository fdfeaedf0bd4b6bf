#include "backend/cpu/sanitizers.hpp"

extern "C" {
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, std::size_t* old_size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
}

namespace heddle::detail::cpu::sanitizers {
namespace {

/// The stack that called into heddle. It is learnt anew each time, as it may be a fiber of the program's.
thread_local stack_record outside;
thread_local stack_record* running = nullptr;
thread_local stack_record* departed = nullptr;

/// AddressSanitizer frees a fake stack only as its fiber leaves for good. So this pretends to go there and leave.
void free_fake_stack(const stack_record& other) {
  stack_record own;
  __sanitizer_start_switch_fiber(&own.fake_stack, other.bottom, other.size);
  __sanitizer_finish_switch_fiber(other.fake_stack, &own.bottom, &own.size);
  __sanitizer_start_switch_fiber(nullptr, own.bottom, own.size);
  __sanitizer_finish_switch_fiber(own.fake_stack, nullptr, nullptr);
}

}  // namespace

void unpoison(const void* address, std::size_t bytes) {
  if (has_asan()) __asan_unpoison_memory_region(address, bytes);
}

void stack_record::begin_fiber(const std::byte* lowest, const std::byte* end) {
  if (has_frames) forget();
  bottom = lowest;
  size = static_cast<std::size_t>(end - lowest);
  has_frames = true;
  if (has_tsan() && tsan_fiber == nullptr) tsan_fiber = __tsan_create_fiber(0);
}

void stack_record::forget() {
  if (has_frames) unpoison(bottom, size);
  if (fake_stack != nullptr) free_fake_stack(*this);
  if (tsan_fiber != nullptr) __tsan_destroy_fiber(tsan_fiber);
  *this = {};
}

stack_record& running_stack() { return running != nullptr ? *running : outside; }

void depart_for(stack_record& next) {
  departed = &running_stack();
  running = &next;
  if (has_asan()) __sanitizer_start_switch_fiber(&departed->fake_stack, next.bottom, next.size);
  if (has_tsan()) {
    departed->tsan_fiber = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(next.tsan_fiber, 0);
  }
}

void arrive() {
  if (has_asan()) __sanitizer_finish_switch_fiber(running->fake_stack, &departed->bottom, &departed->size);
}

}  // namespace heddle::detail::cpu::sanitizers
