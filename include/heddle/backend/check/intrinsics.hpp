// Atomics and fences in the checked build: the CPU's widest, with a note of the scope that was asked for.
#pragma once

#include <heddle/backend/check/runtime.hpp>
#include <heddle/backend/cpu/intrinsics.hpp>

namespace heddle::detail::check {

struct intrinsics : cpu::intrinsics {
  static constexpr bool is_uncontended(memory_scope) { return false; }

  template <class T>
  HEDDLE_DETAIL_FN static T load(const T* object, memory_order order, memory_scope scope) {
    return cpu::intrinsics::load(object, order, noted(scope));
  }

  template <class T>
  HEDDLE_DETAIL_FN static void store(T* object, T value, memory_order order, memory_scope scope) {
    cpu::intrinsics::store(object, value, order, noted(scope));
  }

  template <class T>
  HEDDLE_DETAIL_FN static bool compare_exchange(T* object, T& expected, T desired, memory_order order,
                                                memory_scope scope) {
    return cpu::intrinsics::compare_exchange(object, expected, desired, order, noted(scope));
  }

  template <atomic_op Op, class T>
  HEDDLE_DETAIL_FN static T fetch(T* object, T operand, memory_order order, memory_scope scope) {
    return cpu::intrinsics::fetch<Op>(object, operand, order, noted(scope));
  }

  HEDDLE_DETAIL_FN static void fence(memory_order order, memory_scope scope) { check::fence(order, scope); }
  HEDDLE_DETAIL_FN static void wait_for_copy(pending_copy copy) { wait_for_copies(copy.ticket); }
  HEDDLE_DETAIL_FN static std::byte* local_argument(std::size_t offset, std::size_t bytes) {
    return check::local_argument(offset, bytes);
  }

private:
  HEDDLE_DETAIL_FN static memory_scope noted(memory_scope scope) {
    scope_next_atomic(scope);
    return memory_scope::system;
  }
};

}  // namespace heddle::detail::check
