// The functions that instrumented code calls: those that compilers emit for ThreadSanitizer, and heddle's own.
#include <sched.h>

#include <cstring>
#include <heddle/core/check_hooks.hpp>

#include "backend/check/device.hpp"
#include "backend/check/kernel_run.hpp"

#define CALLER heddle::detail::check::address_of(__builtin_return_address(0))

namespace heddle::detail::check {
namespace {

/// Leaves the kernel's code for the checker's. The run is behind the result's `->`.
running_as checker_code() { return running_as{nullptr}; }

[[gnu::always_inline]] inline void on_access(const volatile void* pointer, std::size_t bytes, access_kind kind,
                                             std::uintptr_t caller, bool is_aligned = false) {
  const std::uintptr_t address = address_of(pointer);
  if (running == nullptr) {
    if (arena::contains(address) && bytes != 0) check_host_access(address, bytes, kind, caller);
  } else if (!running->is_own(address, address_of(__builtin_frame_address(0)), kind.writes) && bytes != 0) {
    const auto run = checker_code();
    if (is_aligned && address % bytes != 0) run->check_alignment(address, bytes, kind, caller);
    run->touch(address, bytes, kind, caller);
  }
}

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

/// One atomic operation, in a kernel or on the host. The operation itself is always sequentially consistent.
template <class T>
struct atomic_hook {
  volatile T* object;
  int order;
  std::uintptr_t caller;

  T load() const {
    read(order);
    end(false);
    return value_of(object);
  }

  void store(T value) const {
    write(false);
    end(true);
    for (T old = value_of(object); !exchange_if(object, old, value);) continue;
  }

  template <class F>
  T update(const F& next) const {
    read(order);
    write(true);
    T old = value_of(object);
    while (!exchange_if(object, old, static_cast<T>(next(old)))) continue;
    end(static_cast<T>(next(old)) != old);
    return old;
  }

  T compare_exchange(T expected, T desired, int failure_order) const {
    read(failure_order);
    const bool same = exchange_if(object, expected, desired);
    if (same && order != failure_order) read(order);
    if (same) write(true);
    end(same && expected != desired);
    return expected;
  }

private:
  void read(int as) const {
    if (running == nullptr) on_access(object, sizeof(T), plain_read, caller);
    else checker_code()->atomic_read(address_of(object), sizeof(T), order_of(as), caller);
  }
  void write(bool has_read) const {
    if (running == nullptr) on_access(object, sizeof(T), plain_write, caller);
    else checker_code()->atomic_write(address_of(object), sizeof(T), order_of(order), has_read, caller);
  }
  void end(bool changed) const {
    if (running != nullptr) checker_code()->end_atomic(address_of(object), changed, caller);
  }
};

}  // namespace

// Views, private memory, atomics and fences also work in host code, where there is nothing to note.

void note_outside_view(const void* element, std::size_t bytes, std::size_t index, std::size_t extent) {
  if (running != nullptr) checker_code()->note_outside_view({address_of(element), bytes}, index, extent);
}
void private_object(const void* object, std::size_t bytes) {
  if (running != nullptr) checker_code()->note_private({address_of(object), bytes});
}
void scope_next_atomic(memory_scope scope) {
  if (running != nullptr) checker_code()->scope_next_atomic(scope);
}
void fence(memory_order order, memory_scope scope) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (running != nullptr) checker_code()->fence(order, scope);
}

void note_uniform(const char* what, std::uint64_t bits) { checker_code()->note_uniform(what, bits); }
std::byte* local_argument(std::size_t offset, std::size_t bytes) {
  return checker_code()->local_argument(offset, bytes);
}
void attend(const attendance& at) { checker_code()->attend(at, CALLER); }
std::uint64_t active_lanes(call_site site) { return checker_code()->active_lanes(site); }
void read_operand(const void* operand, std::size_t bytes) { on_access(operand, bytes, plain_read, CALLER); }
void require_between_loops(bool of_group, const char* operation) {
  checker_code()->require_between_loops(of_group, operation, CALLER);
}
void run_nested(nesting body, void (*f)(const void*), const void* argument) {
  checker_code()->run_nested(body, f, argument, CALLER);
}
pending_copy start_copy(const group_copy& copy) { return checker_code()->start_copy(copy, CALLER); }
void wait_for_copies(std::uint32_t ticket) { checker_code()->wait_for_copies(ticket, CALLER); }

extern "C" {

/// Every instrumented file calls it before any constructor of the program runs.
void __tsan_init() { sole_device = checked_device; }

void __tsan_func_entry(void* caller) {
  if (running != nullptr) checker_code()->enter_function(address_of(caller));
}
void __tsan_func_exit() {
  if (running != nullptr) checker_code()->leave_function();
}

#define PLAIN_HOOKS(bytes)                                                                \
  void __tsan_read##bytes(void* p) { on_access(p, bytes, plain_read, CALLER, true); }     \
  void __tsan_write##bytes(void* p) { on_access(p, bytes, plain_write, CALLER, true); }   \
  void __tsan_unaligned_read##bytes(void* p) { on_access(p, bytes, plain_read, CALLER); } \
  void __tsan_unaligned_write##bytes(void* p) { on_access(p, bytes, plain_write, CALLER); }
PLAIN_HOOKS(1)
PLAIN_HOOKS(2)
PLAIN_HOOKS(4)
PLAIN_HOOKS(8)
PLAIN_HOOKS(16)

void __tsan_read_range(void* p, std::size_t bytes) { on_access(p, bytes, plain_read, CALLER); }
void __tsan_write_range(void* p, std::size_t bytes) { on_access(p, bytes, plain_write, CALLER); }
void __tsan_vptr_read(void** p) { on_access(p, sizeof *p, plain_read, CALLER); }
void __tsan_vptr_update(void** p, void*) { on_access(p, sizeof *p, plain_write, CALLER); }

void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  on_access(from, bytes, plain_read, CALLER);
  on_access(to, bytes, plain_write, CALLER);
  return std::memmove(to, from, bytes);
}
[[gnu::alias("__tsan_memmove")]] void* __tsan_memcpy(void* to, const void* from, std::size_t bytes);
void* __tsan_memset(void* to, int value, std::size_t bytes) {
  on_access(to, bytes, plain_write, CALLER);
  return std::memset(to, value, bytes);
}

#define UPDATE_HOOK(bits, T, name, next)                                                          \
  T __tsan_atomic##bits##_##name(volatile T* p, T x, int order) {                                 \
    return atomic_hook<T>{p, order, CALLER}.update([x]([[maybe_unused]] T old) { return next; }); \
  }
#define EXCHANGE_HOOK(bits, T, name)                                                                \
  int __tsan_atomic##bits##_##name(volatile T* p, T* expected, T desired, int order, int failure) { \
    const T found = atomic_hook<T>{p, order, CALLER}.compare_exchange(*expected, desired, failure); \
    return std::exchange(*expected, found) == found ? 1 : 0;                                        \
  }
#define ATOMIC_HOOKS(bits, T)                                                                                    \
  T __tsan_atomic##bits##_load(volatile T* p, int order) { return atomic_hook<T>{p, order, CALLER}.load(); }     \
  void __tsan_atomic##bits##_store(volatile T* p, T x, int order) { atomic_hook<T>{p, order, CALLER}.store(x); } \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* p, T expected, T desired, int order, int failure) {   \
    return atomic_hook<T>{p, order, CALLER}.compare_exchange(expected, desired, failure);                        \
  }                                                                                                              \
  EXCHANGE_HOOK(bits, T, compare_exchange_strong)                                                                \
  EXCHANGE_HOOK(bits, T, compare_exchange_weak)                                                                  \
  UPDATE_HOOK(bits, T, exchange, x)                                                                              \
  UPDATE_HOOK(bits, T, fetch_add, old + x)                                                                       \
  UPDATE_HOOK(bits, T, fetch_sub, old - x)                                                                       \
  UPDATE_HOOK(bits, T, fetch_and, old& x)                                                                        \
  UPDATE_HOOK(bits, T, fetch_or, old | x)                                                                        \
  UPDATE_HOOK(bits, T, fetch_xor, old ^ x)                                                                       \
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
