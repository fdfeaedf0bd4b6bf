// SYCL's atomics, over heddle's.
#pragma once

#include <heddle/kernel/atomic_pointer.hpp>
#include <sycl/core/multi_ptr.hpp>

namespace sycl {
namespace detail {

/// Only its own group can reach local memory, and that scope needs no locked instruction.
constexpr heddle::memory_scope scope_within(access::address_space space, memory_scope scope) {
  const bool is_local = space == access::address_space::local_space;
  return to_heddle(is_local && scope > memory_scope::work_group ? memory_scope::work_group : scope);
}

}  // namespace detail

HEDDLE_FN inline void atomic_fence(memory_order order, memory_scope scope) {
  heddle::atomic_fence(detail::to_heddle(order), detail::to_heddle(scope));
}

template <class T, memory_order Order, memory_scope Scope,
          access::address_space Space = access::address_space::generic_space>
class atomic_ref {
  using native = heddle::atomic_ref<T, detail::to_heddle(Order), detail::scope_within(Space, Scope)>;

public:
  using value_type = T;
  using difference_type = typename native::difference_type;
  static constexpr std::size_t required_alignment = native::required_alignment;
  static constexpr bool is_always_lock_free = true;
  static constexpr auto default_read_order = static_cast<memory_order>(native::default_read_order);
  static constexpr auto default_write_order = static_cast<memory_order>(native::default_write_order);
  static constexpr memory_order default_read_modify_write_order = Order;
  static constexpr memory_scope default_scope = Scope;

  explicit atomic_ref(T& object) : native_{object} {}

  bool is_lock_free() const noexcept { return true; }

  HEDDLE_FN T load(memory_order order = default_read_order, memory_scope scope = Scope) const {
    return native_.load(detail::to_heddle(order), narrowed(scope));
  }
  HEDDLE_FN void store(T value, memory_order order = default_write_order, memory_scope scope = Scope) const {
    native_.store(value, detail::to_heddle(order), narrowed(scope));
  }
  HEDDLE_FN operator T() const { return load(); }
  HEDDLE_FN T operator=(T value) const { return store(value), value; }  // NOLINT(misc-unconventional-assign-operator)

  HEDDLE_FN bool compare_exchange_strong(T& expected, T desired, memory_order order = Order,
                                         memory_scope scope = Scope) const {
    return native_.compare_exchange_strong(expected, desired, detail::to_heddle(order), narrowed(scope));
  }
  HEDDLE_FN bool compare_exchange_strong(T& expected, T desired, memory_order success, memory_order failure,
                                         memory_scope scope = Scope) const {
    return native_.compare_exchange_strong(expected, desired, detail::to_heddle(success), detail::to_heddle(failure),
                                           narrowed(scope));
  }
  template <class... OrdersAndScope>
  HEDDLE_FN bool compare_exchange_weak(T& expected, T desired, OrdersAndScope... rest) const {
    return compare_exchange_strong(expected, desired, rest...);
  }

#define HEDDLE_DETAIL_FETCH(name, Operand)                                                          \
  HEDDLE_FN T name(Operand operand, memory_order order = Order, memory_scope scope = Scope) const { \
    return native_.name(operand, detail::to_heddle(order), narrowed(scope));                        \
  }
  HEDDLE_DETAIL_FETCH(exchange, T)
  HEDDLE_DETAIL_FETCH(fetch_add, difference_type)
  HEDDLE_DETAIL_FETCH(fetch_sub, difference_type)
  HEDDLE_DETAIL_FETCH(fetch_min, T)
  HEDDLE_DETAIL_FETCH(fetch_max, T)
  HEDDLE_DETAIL_FETCH(fetch_and, T)
  HEDDLE_DETAIL_FETCH(fetch_or, T)
  HEDDLE_DETAIL_FETCH(fetch_xor, T)
#undef HEDDLE_DETAIL_FETCH

  HEDDLE_FN T operator+=(difference_type x) const { return native_ += x; }
  HEDDLE_FN T operator-=(difference_type x) const { return native_ -= x; }
  HEDDLE_FN T operator&=(T x) const { return fetch_and(x) & x; }
  HEDDLE_FN T operator|=(T x) const { return fetch_or(x) | x; }
  HEDDLE_FN T operator^=(T x) const { return fetch_xor(x) ^ x; }
  HEDDLE_FN T operator++() const { return *this += 1; }
  HEDDLE_FN T operator--() const { return *this -= 1; }
  HEDDLE_FN T operator++(int) const { return fetch_add(1); }
  HEDDLE_FN T operator--(int) const { return fetch_sub(1); }

private:
  static constexpr heddle::memory_scope narrowed(memory_scope scope) { return detail::scope_within(Space, scope); }

  native native_;
};

/// SYCL 1.2.1's atomic: relaxed, and for the whole device.
template <class T, access::address_space Space = access::address_space::global_space>
class atomic : public atomic_ref<T, memory_order::relaxed, memory_scope::device, Space> {
public:
  static constexpr access::address_space space = Space;

  template <access::decorated Decorated>
  atomic(multi_ptr<T, Space, Decorated> object) : atomic::atomic_ref{*object} {}
};

#define HEDDLE_DETAIL_FREE(name)                                 \
  template <class T, access::address_space Space, class... Args> \
  auto atomic_##name(atomic<T, Space> object, Args&&... args) {  \
    return object.name(args...);                                 \
  }
// clang-format off
HEDDLE_DETAIL_FREE(load) HEDDLE_DETAIL_FREE(store) HEDDLE_DETAIL_FREE(exchange)
HEDDLE_DETAIL_FREE(compare_exchange_strong)
HEDDLE_DETAIL_FREE(fetch_add) HEDDLE_DETAIL_FREE(fetch_sub) HEDDLE_DETAIL_FREE(fetch_min) HEDDLE_DETAIL_FREE(fetch_max)
HEDDLE_DETAIL_FREE(fetch_and) HEDDLE_DETAIL_FREE(fetch_or) HEDDLE_DETAIL_FREE(fetch_xor)
// clang-format on
#undef HEDDLE_DETAIL_FREE

}  // namespace sycl
