// Atomics, fences and printing on a CPU.
#pragma once

#include <cstdio>
#include <heddle/backend/cpu/fibers/runtime.hpp>
#include <heddle/backend/cpu/widened/markers.hpp>
#include <heddle/core/memory_model.hpp>
#include <heddle/core/number.hpp>

#if defined(__SANITIZE_THREAD__)
#define HEDDLE_DETAIL_TSAN 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define HEDDLE_DETAIL_TSAN 1
#endif
#endif

namespace heddle::detail::cpu {

/// ThreadSanitizer ignores fences, and would report what they order. Under it the atomics order everything instead.
#if defined(HEDDLE_DETAIL_TSAN) && !defined(HEDDLE_DETAIL_CHECKED)
inline constexpr bool atomics_replace_fences = true;
#else
inline constexpr bool atomics_replace_fences = false;
#endif

/// The plug-in makes one atomic of the lanes' sums into one address, if it sees them as sums.
#if defined(HEDDLE_DETAIL_WIDENS) && defined(HEDDLE_DETAIL_CLANG_HOST_PASS)
inline constexpr bool joins_float_sums = true;
#else
inline constexpr bool joins_float_sums = false;
#endif

struct intrinsics {
  /// One thread runs a whole group, so within that scope nothing can come between a load and a store.
  static constexpr bool is_uncontended(memory_scope scope) { return scope <= memory_scope::work_group; }

  template <atomic_op Op, class T>
  static constexpr bool has_atomic =
      integer<T> ? Op == atomic_op::exchange || Op == atomic_op::add || Op == atomic_op::bit_and ||
                       Op == atomic_op::bit_or || Op == atomic_op::bit_xor
                 : joins_float_sums && Op == atomic_op::add && float_or_double<T>;

  // Within a group a volatile access is enough.
  template <class T>
  HEDDLE_DETAIL_FN static T load(const T* object, memory_order order, memory_scope scope) {
    if (is_uncontended(scope) && order == memory_order::relaxed) return *static_cast<const volatile T*>(object);
    T value;
    __atomic_load(object, &value, builtin(order));
    return value;
  }

  template <class T>
  HEDDLE_DETAIL_FN static void store(T* object, T value, memory_order order, memory_scope scope) {
    if (is_uncontended(scope)) *static_cast<volatile T*>(object) = value;
    else __atomic_store(object, &value, builtin(order));
  }

  template <class T>
  HEDDLE_DETAIL_FN static bool compare_exchange(T* object, T& expected, T desired, memory_order order,
                                                memory_scope scope) {
    if (!is_uncontended(scope)) {
      return __atomic_compare_exchange(object, &expected, &desired, false, builtin(order), builtin(load_part(order)));
    }
    const T found = replace_if_same(object, expected, desired, order, scope);
    const bool same = __builtin_memcmp(&found, &expected, sizeof(T)) == 0;
    expected = found;
    return same;
  }

  template <atomic_op Op, class T>
  HEDDLE_DETAIL_FN static T fetch(T* object, T operand, memory_order order, memory_scope) {
    T old;
    if constexpr (Op == atomic_op::exchange) old = __atomic_exchange_n(object, operand, builtin(order));
    else if constexpr (Op == atomic_op::add) old = __atomic_fetch_add(object, operand, builtin(order));
    else if constexpr (Op == atomic_op::bit_and) old = __atomic_fetch_and(object, operand, builtin(order));
    else if constexpr (Op == atomic_op::bit_or) old = __atomic_fetch_or(object, operand, builtin(order));
    else old = __atomic_fetch_xor(object, operand, builtin(order));
#ifndef __clang__
    // g++ 12 may give the result the operand's register, and then reads the operand again. Keeping it alive stops that.
    asm("" : : "r"(operand));
#endif
    return old;
  }

  HEDDLE_DETAIL_FN static void fence(memory_order order, memory_scope scope) {
    if (is_uncontended(scope)) __atomic_signal_fence(builtin(order));
    else if constexpr (!atomics_replace_fences) __atomic_thread_fence(builtin(order));
  }

  /// Copies are done when they return, so only the item form has something to wait for: its barrier.
  /// The ticket is the item's local linear id.
  static void wait_for_copy(pending_copy copy) {
#ifdef HEDDLE_DETAIL_WIDENS
    if (heddle_is_widened()) return heddle_group_barrier(plain_barrier.name);
#endif
    arrive_at_group(*static_cast<item_group_state*>(copy.group), copy.ticket, plain_barrier, nullptr);
  }

  template <class... Args>
  static void print(const char* format, Args... args) {
    std::printf(format, args..., 0);  // the spare argument tells -Wformat-security that `format` is meant as one
  }

  template <class... Args>
  [[noreturn]] static void fail(const char* format, Args... args) {
    cpu::fail(errc::kernel_fault, format, args...);
  }

private:
  /// Gives what `object` held.
  template <class T>
  HEDDLE_DETAIL_FN static T replace_if_same(T* object, T expected, T desired, memory_order order, memory_scope scope) {
    HEDDLE_DETAIL_ONE_LANE_AT_A_TIME;
    const T found = load(object, order, scope);
    if (__builtin_memcmp(&found, &expected, sizeof(T)) == 0) store(object, desired, order, scope);
    return found;
  }

  HEDDLE_DETAIL_FN static constexpr int builtin(memory_order order) {
    switch (atomics_replace_fences ? memory_order::seq_cst : order) {
      case memory_order::relaxed: return __ATOMIC_RELAXED;
      case memory_order::acquire: return __ATOMIC_ACQUIRE;
      case memory_order::release: return __ATOMIC_RELEASE;
      case memory_order::acq_rel: return __ATOMIC_ACQ_REL;
      default: return __ATOMIC_SEQ_CST;
    }
  }
};

}  // namespace heddle::detail::cpu
