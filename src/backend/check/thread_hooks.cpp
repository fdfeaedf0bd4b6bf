// The functions here stand in for the C library's, in the program and in its shared libraries, and then call those.
#include "backend/check/thread_hooks.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "backend/check/device.hpp"
#include "backend/check/host_order.hpp"

namespace heddle::detail::check {
namespace {

/// The code of the library that has malloc. The checker allocates, and so must keep out while jemalloc holds a lock.
address_range malloc_library;

bool may_pass_news(const volatile void* object) {
  if (inside_checker) return false;
  const bool is_task = this_agent != nullptr && this_agent->called_from != 0;
  return (is_task || host_order::has_news()) && !is_allocators(object);
}

/// It may come before the C++ library is ready, so it takes no lock and throws nothing.
[[noreturn]] void refuse_static_link() {
  dprintf(STDERR_FILENO,
          "heddle: a checked program needs the shared C library: in place of -static, link it with -static-libstdc++ "
          "-static-libgcc\n");
  _exit(EXIT_FAILURE);
}

/// The C library's function of that name. `found` keeps it.
template <class Function>
Function next_definition(void*& found, const char* name) {
  void* function = __atomic_load_n(&found, __ATOMIC_RELAXED);
  // Before glibc 2.36, dlsym gives an obsolete version of the functions for condition variables.
  if (function == nullptr && std::strstr(name, "_cond_") != nullptr) function = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
  if (function == nullptr) function = dlsym(RTLD_NEXT, name);
  if (function == nullptr) refuse_static_link();
  __atomic_store_n(&found, function, __ATOMIC_RELAXED);
  return reinterpret_cast<Function>(function);
}

/// Whether a thread that starts at `routine` is the program's own, and not of a runtime such as OpenMP or oneTBB.
bool is_programs(void* (*routine)(void*)) {
  Dl_info its{}, ours{};
  if (dladdr(reinterpret_cast<void*>(routine), &its) == 0) return false;
  dladdr(reinterpret_cast<void*>(&follow_this_thread), &ours);
  return its.dli_fbase == ours.dli_fbase || std::strstr(its.dli_fname, "libstdc++") != nullptr;
}

const void* key_of(pthread_t thread) { return pointer_to(static_cast<std::uintptr_t>(thread)); }

struct thread_start {
  void* (*routine)(void*);
  void* argument;
  host_agent* agent;  ///< null for a thread of heddle's own
};

/// Made first of a thread's variables, so that it goes after them.
struct thread_end {
  thread_end() = default;
  thread_end(const thread_end&) = delete;
  thread_end& operator=(const thread_end&) = delete;
  ~thread_end() {
    host_release(key_of(pthread_self()));
    const checker_scope scope;
    host_order::get().remove_thread(std::exchange(this_agent, nullptr));
  }
};

void* run_followed_thread(void* argument) {
  const thread_start start = *static_cast<thread_start*>(argument);
  delete static_cast<thread_start*>(argument);
  this_agent = start.agent;
  inside_checker = start.agent == nullptr;
  if (inside_checker) return start.routine(start.argument);
  thread_local const thread_end end;
  return start.routine(start.argument);
}

}  // namespace

void host_release(const volatile void* object) {
  if (!may_pass_news(object)) return;
  const checker_scope scope;
  host_order::get().release(address_of(object));
}

void host_acquire(const volatile void* object) {
  if (!may_pass_news(object)) return;
  const checker_scope scope;
  host_order::get().acquire(address_of(object));
}

void follow_this_thread() {
  const checker_scope scope;
  this_agent = host_order::get().add_thread();
  for (const address_range segment : read_only_segments()) {
    if (segment.holds(address_of(dlsym(RTLD_NEXT, "malloc")))) malloc_library = segment;
  }
}

/// Defines `name`, which releases `released` before the call, and acquires `acquired` if that succeeds.
#define HOOK(name, parameters, arguments, released, acquired)                                            \
  int name parameters {                                                                                  \
    static void* found = nullptr;                                                                        \
    const bool counts = !malloc_library.holds(address_of(__builtin_return_address(0)));                  \
    if (const volatile void* const object = released; object != nullptr && counts) host_release(object); \
    const int result = next_definition<int(*) parameters>(found, #name) arguments;                       \
    if (const volatile void* const object = acquired; object != nullptr && counts) host_acquire(object); \
    return result;                                                                                       \
  }
#define LOCK_HOOK(name, parameters, arguments) HOOK(name, parameters, arguments, nullptr, result == 0 ? lock : nullptr)
#define UNLOCK_HOOK(name, parameters) HOOK(name, parameters, (lock), lock, nullptr)
#define WAIT_HOOK(name, parameters, arguments) HOOK(name, parameters, arguments, lock, lock)

extern "C" {

LOCK_HOOK(pthread_mutex_lock, (pthread_mutex_t * lock) noexcept, (lock))
LOCK_HOOK(pthread_mutex_trylock, (pthread_mutex_t * lock) noexcept, (lock))
LOCK_HOOK(pthread_mutex_timedlock, (pthread_mutex_t * lock, const timespec* t) noexcept, (lock, t))
LOCK_HOOK(pthread_mutex_clocklock, (pthread_mutex_t * lock, clockid_t c, const timespec* t) noexcept, (lock, c, t))
UNLOCK_HOOK(pthread_mutex_unlock, (pthread_mutex_t * lock) noexcept)

LOCK_HOOK(pthread_rwlock_rdlock, (pthread_rwlock_t * lock) noexcept, (lock))
LOCK_HOOK(pthread_rwlock_wrlock, (pthread_rwlock_t * lock) noexcept, (lock))
LOCK_HOOK(pthread_rwlock_tryrdlock, (pthread_rwlock_t * lock) noexcept, (lock))
LOCK_HOOK(pthread_rwlock_trywrlock, (pthread_rwlock_t * lock) noexcept, (lock))
LOCK_HOOK(pthread_rwlock_clockrdlock, (pthread_rwlock_t * lock, clockid_t c, const timespec* t) noexcept, (lock, c, t))
LOCK_HOOK(pthread_rwlock_clockwrlock, (pthread_rwlock_t * lock, clockid_t c, const timespec* t) noexcept, (lock, c, t))
UNLOCK_HOOK(pthread_rwlock_unlock, (pthread_rwlock_t * lock) noexcept)

LOCK_HOOK(pthread_spin_lock, (pthread_spinlock_t * lock) noexcept, (lock))
LOCK_HOOK(pthread_spin_trylock, (pthread_spinlock_t * lock) noexcept, (lock))
UNLOCK_HOOK(pthread_spin_unlock, (pthread_spinlock_t * lock) noexcept)

LOCK_HOOK(sem_wait, (sem_t * lock), (lock))
LOCK_HOOK(sem_trywait, (sem_t * lock) noexcept, (lock))
LOCK_HOOK(sem_timedwait, (sem_t * lock, const timespec* t), (lock, t))
UNLOCK_HOOK(sem_post, (sem_t * lock) noexcept)

WAIT_HOOK(pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t* lock), (condition, lock))
WAIT_HOOK(pthread_cond_timedwait, (pthread_cond_t * condition, pthread_mutex_t* lock, const timespec* t),
          (condition, lock, t))
WAIT_HOOK(pthread_cond_clockwait, (pthread_cond_t * condition, pthread_mutex_t* lock, clockid_t c, const timespec* t),
          (condition, lock, c, t))
WAIT_HOOK(pthread_barrier_wait, (pthread_barrier_t * lock) noexcept, (lock))

HOOK(pthread_join, (pthread_t thread, void** value), (thread, value), nullptr, key_of(thread))

int pthread_once(pthread_once_t* flag, void (*routine)()) {
  static void* found = nullptr;
  constinit thread_local struct {
    pthread_once_t* flag;
    void (*routine)();
  } request{};
  request = {flag, routine};
  const auto run_and_release = [] {
    const auto [its_flag, its_routine] = request;
    its_routine();
    host_release(its_flag);
  };
  const int result =
      next_definition<int (*)(pthread_once_t*, void (*)())>(found, "pthread_once")(flag, run_and_release);
  host_acquire(flag);
  return result;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                   void* argument) noexcept {
  static void* found = nullptr;
  const auto create =
      next_definition<int (*)(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)>(found, "pthread_create");
  const bool is_heddles = inside_checker;
  if ((!is_heddles && this_agent == nullptr) || !is_programs(routine))
    return create(thread, attributes, routine, argument);
  const checker_scope scope;
  auto* const start = new (std::nothrow) thread_start{routine, argument, nullptr};
  if (start == nullptr) return EAGAIN;
  if (!is_heddles) start->agent = host_order::get().add_thread();
  const int failure = create(thread, attributes, run_followed_thread, start);
  if (failure != 0 && !is_heddles) host_order::get().remove_thread(start->agent);
  if (failure != 0) delete start;
  return failure;
}

}  // extern "C"

}  // namespace heddle::detail::check
