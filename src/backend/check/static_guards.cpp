// The initialisation of a static variable orders threads too. heddle::check has the linker send those calls here; this
// file is compiled on its own, so that a program which is linked without that option does not need it.
#include <cstdint>

#include "backend/check/thread_hooks.hpp"

extern "C" {

int __real___cxa_guard_acquire(std::int64_t* guard);
void __real___cxa_guard_release(std::int64_t* guard) noexcept;

int __wrap___cxa_guard_acquire(std::int64_t* guard) {
  const int must_initialise = __real___cxa_guard_acquire(guard);
  if (must_initialise == 0) heddle::detail::check::host_acquire(guard);
  return must_initialise;
}

void __wrap___cxa_guard_release(std::int64_t* guard) noexcept {
  heddle::detail::check::host_release(guard);
  __real___cxa_guard_release(guard);
}

}  // extern "C"
