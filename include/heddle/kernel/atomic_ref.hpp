#pragma once

#include <concepts>
#include <cstdint>
#include <heddle/backend/cpu/widened/markers.hpp>
#include <heddle/backend/intrinsics.hpp>
#include <heddle/core/number.hpp>
#include <type_traits>

namespace heddle {
namespace detail {

template <class T>
concept atomic_value =
    (number<T> || std::is_enum_v<T> || std::is_pointer_v<T>) && sizeof(T) <= 8 && !std::is_volatile_v<T>;

/// What can be changed in place, not just loaded and stored.
template <class T>
concept atomic_variable = atomic_value<T> && !std::is_const_v<T>;
template <class T>
concept atomic_number = atomic_variable<T> && number<T> && !std::same_as<T, bool>;
template <class T>
concept atomic_integer = atomic_number<T> && integer<T>;

template <class T>
HEDDLE_DETAIL_FN bits_like<T> bits_of(T value) {
  return __builtin_bit_cast(bits_like<T>, value);
}

/// `a < b` with -0 under +0; false if either is NaN.
template <class T>
HEDDLE_DETAIL_FN bool orders_before(T a, T b) {
  if constexpr (real<T>) return a < b || (a == b && bits_of(a) > bits_of(b));
  else return a < b;
}

/// What `Op` leaves in place of `old`.
template <atomic_op Op, class T>
HEDDLE_DETAIL_FN T updated(T old, T operand) {
  using enum atomic_op;
  if constexpr (Op == exchange) return operand;
  else if constexpr (Op == add && integer<T>) return static_cast<T>(bits_of(old) + bits_of(operand));
  else if constexpr (Op == add) return old + operand;
  else if constexpr (Op == min) return orders_before(operand, old) || old != old ? operand : old;
  else if constexpr (Op == max) return orders_before(old, operand) || old != old ? operand : old;
  else if constexpr (Op == bit_and) return old & operand;
  else if constexpr (Op == bit_or) return old | operand;
  else if constexpr (Op == bit_xor) return old ^ operand;
  else if constexpr (Op == increment) return old >= operand ? 0 : old + 1;
  else return old == 0 || old > operand ? operand : old - 1;
}

}  // namespace detail

/// Orders the caller's accesses around it for everyone within `scope`.
HEDDLE_DETAIL_FN void atomic_fence(memory_order order, memory_scope scope) {
  if (order != memory_order::relaxed) detail::target::fence(order, scope);
}

/// Atomic access to a plain, naturally aligned object in global or local memory, as in SYCL 2020.
///
/// It takes integers and floating-point numbers of 8 to 64 bits, and loads a const T.
/// Ask for the narrowest scope that holds all who touch the object. On a CPU, `work_group` scope needs no locked
/// instruction, which makes it several times faster.
///
///     heddle::atomic_ref<unsigned, heddle::memory_order::relaxed, heddle::memory_scope::work_group>{bins[b]}++;
template <detail::atomic_value T, memory_order Order = memory_order::relaxed, memory_scope Scope = memory_scope::device>
class atomic_ref {
  using op = detail::atomic_op;
  using target = detail::target;

public:
  using value_type = std::remove_const_t<T>;
  using difference_type = value_type;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = detail::load_part(Order);
  static constexpr memory_order default_write_order = detail::store_part(Order);
  static constexpr memory_order default_read_modify_write_order = Order;
  static constexpr memory_scope default_scope = Scope;

  HEDDLE_DETAIL_FN explicit atomic_ref(T& object) : object_{&object} {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  ~atomic_ref() = default;

  HEDDLE_DETAIL_FN constexpr bool is_lock_free() const { return is_always_lock_free; }

  HEDDLE_DETAIL_FN value_type load(memory_order order = Order, memory_scope scope = Scope) const {
    return __builtin_bit_cast(value_type, target::load<plain>(as_plain(object_), detail::load_part(order), scope));
  }
  HEDDLE_DETAIL_FN void store(value_type value, memory_order order = Order, memory_scope scope = Scope) const
    requires(!std::is_const_v<T>)
  {
    target::store(as_plain(object_), __builtin_bit_cast(plain, value), detail::store_part(order), scope);
  }
  HEDDLE_DETAIL_FN operator value_type() const { return load(); }
  HEDDLE_DETAIL_FN value_type operator=(value_type value) const  // NOLINT(misc-unconventional-assign-operator)
    requires(!std::is_const_v<T>)
  {
    store(value);
    return value;
  }

  /// Stores `desired` if the object has the bits of `expected`; otherwise sets `expected` to what it holds.
  HEDDLE_DETAIL_FN bool compare_exchange_strong(value_type& expected, value_type desired, memory_order order = Order,
                                                memory_scope scope = Scope) const
    requires detail::atomic_variable<T>
  {
    return target::compare_exchange(as_plain(object_), *as_plain(&expected), *as_plain(&desired), order, scope);
  }
  HEDDLE_DETAIL_FN bool compare_exchange_strong(value_type& expected, value_type desired, memory_order success,
                                                memory_order failure, memory_scope scope = Scope) const
    requires detail::atomic_variable<T>
  {
    return compare_exchange_strong(expected, desired, detail::join(success, failure), scope);
  }
  /// The same; it never fails spuriously.
  template <class... OrdersAndScope>
  HEDDLE_DETAIL_FN bool compare_exchange_weak(value_type& expected, value_type desired, OrdersAndScope... rest) const
    requires detail::atomic_variable<T>
  {
    return compare_exchange_strong(expected, desired, rest...);
  }

  // Each of these gives the value that the object held before.
#define HEDDLE_DETAIL_FETCH(name, Op, Concept, value)                                                                \
  HEDDLE_DETAIL_FN value_type name(value_type operand, memory_order order = Order, memory_scope scope = Scope) const \
    requires Concept                                                                                                 \
  {                                                                                                                  \
    return fetch<op::Op>(value, order, scope);                                                                       \
  }
  HEDDLE_DETAIL_FETCH(exchange, exchange, detail::atomic_variable<T>, operand)
  /// Signed integers wrap.
  HEDDLE_DETAIL_FETCH(fetch_add, add, detail::atomic_number<T>, operand)
  HEDDLE_DETAIL_FETCH(fetch_sub, add, detail::atomic_number<T>, negated(operand))
  /// For floats, IEEE 754's minimumNumber and maximumNumber: -0 is under +0, and a number wins against NaN.
  HEDDLE_DETAIL_FETCH(fetch_min, min, detail::atomic_number<T>, operand)
  HEDDLE_DETAIL_FETCH(fetch_max, max, detail::atomic_number<T>, operand)
  HEDDLE_DETAIL_FETCH(fetch_and, bit_and, detail::atomic_integer<T>, operand)
  HEDDLE_DETAIL_FETCH(fetch_or, bit_or, detail::atomic_integer<T>, operand)
  HEDDLE_DETAIL_FETCH(fetch_xor, bit_xor, detail::atomic_integer<T>, operand)
  /// Counts up through 0 to `operand`, then wraps: `old >= operand ? 0 : old + 1`, as CUDA's atomicInc.
  HEDDLE_DETAIL_FETCH(fetch_inc, increment, detail::atomic_integer<T>&& std::is_unsigned_v<T>, operand)
  /// Counts down likewise: `old == 0 || old > operand ? operand : old - 1`.
  HEDDLE_DETAIL_FETCH(fetch_dec, decrement, detail::atomic_integer<T>&& std::is_unsigned_v<T>, operand)
#undef HEDDLE_DETAIL_FETCH

  // As for plain numbers, these give the new value, and the postfix forms the old.
  HEDDLE_DETAIL_FN value_type operator+=(value_type x) const { return detail::updated<op::add>(fetch_add(x), x); }
  HEDDLE_DETAIL_FN value_type operator-=(value_type x) const { return *this += negated(x); }
  HEDDLE_DETAIL_FN value_type operator&=(value_type x) const { return fetch_and(x) & x; }
  HEDDLE_DETAIL_FN value_type operator|=(value_type x) const { return fetch_or(x) | x; }
  HEDDLE_DETAIL_FN value_type operator^=(value_type x) const { return fetch_xor(x) ^ x; }
  HEDDLE_DETAIL_FN value_type operator++() const { return *this += 1; }
  HEDDLE_DETAIL_FN value_type operator--() const { return *this -= 1; }
  HEDDLE_DETAIL_FN value_type operator++(int) const { return fetch_add(1); }
  HEDDLE_DETAIL_FN value_type operator--(int) const { return fetch_sub(1); }

private:
  /// A target loads, stores and compares a half as the integer that is its only member.
  using plain = std::conditional_t<std::is_class_v<T>, detail::bits_like<T>, value_type>;

  template <class Object>
  HEDDLE_DETAIL_FN static auto* as_plain(Object* object) {
    return reinterpret_cast<std::conditional_t<std::is_const_v<Object>, const plain, plain>*>(object);
  }

  HEDDLE_DETAIL_FN static value_type negated(value_type x) {
    if constexpr (detail::integer<T>) return static_cast<value_type>(0 - detail::bits_of(x));
    else return -x;
  }

  /// The target's instruction if it has one, or else a compare-exchange loop.
  template <op Op>
  HEDDLE_DETAIL_FN value_type fetch(value_type operand, memory_order order, memory_scope scope) const {
    if (target::is_uncontended(scope)) return update_in_place<Op>(object_, operand);
    if constexpr (target::has_atomic<Op, T>) return target::fetch<Op>(object_, operand, order, scope);
    else return update_by_exchange<Op>(object_, operand, order, scope);
  }

  template <op Op>
  HEDDLE_DETAIL_FN static value_type update_in_place(T* object, value_type operand) {
    HEDDLE_DETAIL_ONE_LANE_AT_A_TIME;
    const value_type old = *object;
    *object = detail::updated<Op>(old, operand);
    return old;
  }

  template <op Op>
  HEDDLE_DETAIL_FN static value_type update_by_exchange(T* object, value_type operand, memory_order order,
                                                        memory_scope scope) {
    HEDDLE_DETAIL_ONE_LANE_AT_A_TIME;  // side by side, all but one would fail in every round
    const atomic_ref self{*object};
    value_type old = self.load(memory_order::relaxed, scope);
    for (;;) {
      const value_type next = detail::updated<Op>(old, operand);
      // A bound that changes nothing need not write, unless others are to synchronise with it.
      constexpr bool is_bound = Op == op::min || Op == op::max;
      if (is_bound && order == memory_order::relaxed && detail::bits_of(next) == detail::bits_of(old)) return old;
      if (self.compare_exchange_strong(old, next, order, scope)) return old;
    }
  }

  T* object_;
};

}  // namespace heddle
