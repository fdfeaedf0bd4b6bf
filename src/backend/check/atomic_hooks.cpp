// The functions that compilers emit in place of atomic operations for ThreadSanitizer.
#include <sched.h>

#include "backend/check/host_accesses.hpp"
#include "backend/check/host_order.hpp"
#include "backend/check/kernel_run.hpp"
#include "backend/check/thread_hooks.hpp"

namespace heddle::detail::check {
namespace {

memory_order order_of(int builtin) {
  using enum memory_order;
  constexpr memory_order orders[] = {relaxed, acquire, acquire, release, acq_rel, seq_cst};
  return orders[builtin & 7];
}

__extension__ using uint128 = unsigned __int128;

/// The one instruction that all atomic operations are built on.
template <class T>
bool exchange_if(volatile T* object, T& expected, T desired) {
  return __atomic_compare_exchange_n(object, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
template <class T>
T value_of(const volatile T* object) {
  return __atomic_load_n(object, __ATOMIC_SEQ_CST);
}

/// Sixteen bytes take a lock, as under ThreadSanitizer: the instruction would need libatomic.
template <class F>
auto with_wide_lock(const F& f) {
  static constinit bool is_locked = false;
  while (__atomic_test_and_set(&is_locked, __ATOMIC_SEQ_CST)) sched_yield();
  const auto result = f();
  __atomic_clear(&is_locked, __ATOMIC_SEQ_CST);
  return result;
}
bool exchange_if(volatile uint128* object, uint128& expected, uint128 desired) {
  return with_wide_lock([&] {
    const uint128 found = *object;
    const bool same = found == expected;
    if (same) *object = desired;
    expected = found;
    return same;
  });
}
uint128 value_of(const volatile uint128* object) {
  return with_wide_lock([&]() -> uint128 { return *object; });
}

/// Host fences are rare, so they all pair with each other.
constinit char host_fences = 0;

void begin_on_host(const volatile void* object, std::size_t bytes, int order, bool writes, std::uintptr_t caller) {
  if (inside_checker) return;
  if (arena::contains(address_of(object))) {
    check_host_access({address_of(object), bytes}, writes ? plain_write : plain_read, host_access::signal, caller);
  }
  if (writes && order >= __ATOMIC_RELEASE) host_release(object);
}

void end_on_host(const volatile void* object, int order) {
  if (inside_checker) return;
  if (arena::contains(address_of(object))) receive_host_signal(address_of(object));
  if (order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE) host_acquire(object);
}

/// One atomic operation, in a kernel or on the host. The operation itself is always sequentially consistent.
template <class T>
struct atomic_hook {
  volatile T* object;
  int order;
  std::uintptr_t caller;

  T load() const {
    begin(order, true, false);
    const T value = value_of(object);
    end(order, false);
    return value;
  }

  void store(T value) const {
    begin(order, false, true);
    for (T old = value_of(object); !exchange_if(object, old, value);) continue;
    end(__ATOMIC_RELAXED, true);
  }

  template <class F>
  T update(const F& next) const {
    begin(order, true, true);
    T old = value_of(object);
    while (!exchange_if(object, old, static_cast<T>(next(old)))) continue;
    end(order, static_cast<T>(next(old)) != old);
    return old;
  }

  T compare_exchange(T expected, T desired, int failure_order) const {
    // A host thread must release before another can see the value. A kernel's item runs alone, and can look first.
    const bool may_look = arena::contains(address_of(object)) && address_of(object) % sizeof(T) == 0;
    const bool will_write = running == nullptr || (may_look && value_of(object) == expected);
    begin(will_write ? order : failure_order, true, will_write);
    const bool same = exchange_if(object, expected, desired);
    if (same && !will_write) begin(order, true, true);
    end(same ? order : failure_order, same && expected != desired);
    return expected;
  }

private:
  void begin(int as, bool reads, bool writes) const {
    if (running == nullptr) begin_on_host(object, sizeof(T), as & 7, writes, caller);
    else checker_code()->begin_atomic(address_of(object), sizeof(T), order_of(as), reads, writes, caller);
  }
  void end(int as, bool changed) const {
    if (running == nullptr) end_on_host(object, as & 7);
    else checker_code()->end_atomic(address_of(object), sizeof(T), changed, caller);
  }
};

}  // namespace

void scope_next_atomic(memory_scope scope) {
  if (running != nullptr) running->scope_next_atomic(scope);
}

void fence(memory_order order, memory_scope scope) {
  if (running != nullptr) return checker_code()->fence(order, scope);
  host_release(&host_fences);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  host_acquire(&host_fences);
}

extern "C" {

#define UPDATE_HOOK(bits, T, name, next)                                                                 \
  T __tsan_atomic##bits##_##name(volatile T* p, T x, int order) {                                        \
    return atomic_hook<T>{p, order, HEDDLE_CALLER}.update([x]([[maybe_unused]] T old) { return next; }); \
  }
#define EXCHANGE_HOOK(bits, T, name)                                                                       \
  int __tsan_atomic##bits##_##name(volatile T* p, T* expected, T desired, int order, int failure) {        \
    const T found = atomic_hook<T>{p, order, HEDDLE_CALLER}.compare_exchange(*expected, desired, failure); \
    return std::exchange(*expected, found) == found ? 1 : 0;                                               \
  }
#define ATOMIC_HOOKS(bits, T)                                                                                       \
  T __tsan_atomic##bits##_load(volatile T* p, int order) { return atomic_hook<T>{p, order, HEDDLE_CALLER}.load(); } \
  void __tsan_atomic##bits##_store(volatile T* p, T x, int order) {                                                 \
    atomic_hook<T>{p, order, HEDDLE_CALLER}.store(x);                                                               \
  }                                                                                                                 \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* p, T expected, T desired, int order, int failure) {      \
    return atomic_hook<T>{p, order, HEDDLE_CALLER}.compare_exchange(expected, desired, failure);                    \
  }                                                                                                                 \
  EXCHANGE_HOOK(bits, T, compare_exchange_strong)                                                                   \
  EXCHANGE_HOOK(bits, T, compare_exchange_weak)                                                                     \
  UPDATE_HOOK(bits, T, exchange, x)                                                                                 \
  UPDATE_HOOK(bits, T, fetch_add, old + x)                                                                          \
  UPDATE_HOOK(bits, T, fetch_sub, old - x)                                                                          \
  UPDATE_HOOK(bits, T, fetch_and, old& x)                                                                           \
  UPDATE_HOOK(bits, T, fetch_or, old | x)                                                                           \
  UPDATE_HOOK(bits, T, fetch_xor, old ^ x)                                                                          \
  UPDATE_HOOK(bits, T, fetch_nand, ~(old & x))
ATOMIC_HOOKS(8, std::uint8_t)
ATOMIC_HOOKS(16, std::uint16_t)
ATOMIC_HOOKS(32, std::uint32_t)
ATOMIC_HOOKS(64, std::uint64_t)
ATOMIC_HOOKS(128, uint128)

void __tsan_atomic_thread_fence(int order) { fence(order_of(order), memory_scope::system); }
void __tsan_atomic_signal_fence(int) {}

// Libraries describe their own locks with these, as libstdc++ does for std::atomic<std::shared_ptr>. The checker needs
// only the atomics that such a lock is made of.
void __tsan_mutex_create(void*, unsigned) {}
void __tsan_mutex_destroy(void*, unsigned) {}
void __tsan_mutex_pre_lock(void*, unsigned) {}
void __tsan_mutex_post_lock(void*, unsigned, int) {}
int __tsan_mutex_pre_unlock(void*, unsigned) { return 0; }
void __tsan_mutex_post_unlock(void*, unsigned) {}
void __tsan_mutex_pre_signal(void*, unsigned) {}
void __tsan_mutex_post_signal(void*, unsigned) {}
void __tsan_mutex_pre_divert(void*, unsigned) {}
void __tsan_mutex_post_divert(void*, unsigned) {}

}  // extern "C"

}  // namespace heddle::detail::check
