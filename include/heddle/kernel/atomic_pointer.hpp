#pragma once

#include <cstddef>
#include <heddle/kernel/atomic_ref.hpp>

namespace heddle {

/// Atomic access to a pointer, which is that to its address. Sums count in elements.
template <class T, memory_order Order, memory_scope Scope>
class atomic_ref<T*, Order, Scope> {
  using address = atomic_ref<std::uint64_t, Order, Scope>;
  static_assert(sizeof(T*) == sizeof(std::uint64_t));

public:
  using value_type = T*;
  using difference_type = std::ptrdiff_t;
  static constexpr std::size_t required_alignment = address::required_alignment;
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = address::default_read_order;
  static constexpr memory_order default_write_order = address::default_write_order;
  static constexpr memory_order default_read_modify_write_order = Order;
  static constexpr memory_scope default_scope = Scope;

  HEDDLE_DETAIL_FN explicit atomic_ref(T*& object) : address_{reinterpret_cast<std::uint64_t&>(object)} {}

  HEDDLE_DETAIL_FN constexpr bool is_lock_free() const { return is_always_lock_free; }

  HEDDLE_DETAIL_FN T* load(memory_order order = Order, memory_scope scope = Scope) const {
    return pointer(address_.load(order, untyped(scope)));
  }
  HEDDLE_DETAIL_FN void store(T* value, memory_order order = Order, memory_scope scope = Scope) const {
    address_.store(bits(value), order, untyped(scope));
  }
  HEDDLE_DETAIL_FN operator T*() const { return load(); }
  HEDDLE_DETAIL_FN T* operator=(T* value) const {  // NOLINT(misc-unconventional-assign-operator)
    store(value);
    return value;
  }

  HEDDLE_DETAIL_FN T* exchange(T* value, memory_order order = Order, memory_scope scope = Scope) const {
    return pointer(address_.exchange(bits(value), order, untyped(scope)));
  }
  HEDDLE_DETAIL_FN bool compare_exchange_strong(T*& expected, T* desired, memory_order order = Order,
                                                memory_scope scope = Scope) const {
    std::uint64_t found = bits(expected);
    const bool stored = address_.compare_exchange_strong(found, bits(desired), order, untyped(scope));
    if (!stored) expected = pointer(found);
    return stored;
  }
  HEDDLE_DETAIL_FN bool compare_exchange_strong(T*& expected, T* desired, memory_order success, memory_order failure,
                                                memory_scope scope = Scope) const {
    return compare_exchange_strong(expected, desired, detail::join(success, failure), scope);
  }
  template <class... OrdersAndScope>
  HEDDLE_DETAIL_FN bool compare_exchange_weak(T*& expected, T* desired, OrdersAndScope... rest) const {
    return compare_exchange_strong(expected, desired, rest...);
  }

  HEDDLE_DETAIL_FN T* fetch_add(std::ptrdiff_t n, memory_order order = Order, memory_scope scope = Scope) const {
    return pointer(address_.fetch_add(static_cast<std::uint64_t>(n) * sizeof(T), order, untyped(scope)));
  }
  HEDDLE_DETAIL_FN T* fetch_sub(std::ptrdiff_t n, memory_order order = Order, memory_scope scope = Scope) const {
    return fetch_add(-n, order, scope);
  }
  HEDDLE_DETAIL_FN T* operator+=(std::ptrdiff_t n) const { return fetch_add(n) + n; }
  HEDDLE_DETAIL_FN T* operator-=(std::ptrdiff_t n) const { return *this += -n; }
  HEDDLE_DETAIL_FN T* operator++() const { return *this += 1; }
  HEDDLE_DETAIL_FN T* operator--() const { return *this -= 1; }
  HEDDLE_DETAIL_FN T* operator++(int) const { return fetch_add(1); }
  HEDDLE_DETAIL_FN T* operator--(int) const { return fetch_sub(1); }

private:
  HEDDLE_DETAIL_FN static std::uint64_t bits(T* p) { return __builtin_bit_cast(std::uint64_t, p); }
  HEDDLE_DETAIL_FN static T* pointer(std::uint64_t word) { return __builtin_bit_cast(T*, word); }

  /// An uncontended access is a plain one, and as that of an integer it could pass the program's own of the pointer.
  HEDDLE_DETAIL_FN static constexpr memory_scope untyped(memory_scope scope) {
    return detail::target::is_uncontended(scope) ? memory_scope::device : scope;
  }

  address address_;
};

}  // namespace heddle
