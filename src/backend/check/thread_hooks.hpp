// How the program's host threads synchronise.
#pragma once

namespace heddle::detail::check {

/// What the caller knows now, whoever acquires `object` later knows too. Nothing happens inside the checker.
void host_release(const volatile void* object);
void host_acquire(const volatile void* object);

/// Makes the calling thread one that the checker follows.
void follow_this_thread();

}  // namespace heddle::detail::check
