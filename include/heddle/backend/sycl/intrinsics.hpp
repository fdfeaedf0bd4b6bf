// Atomics, fences and printing on SYCL devices.
#pragma once

#include <heddle/backend/narrow_atomics.hpp>
#include <heddle/backend/sycl/extensions.hpp>
#include <heddle/collective/team.hpp>
#include <heddle/core/memory_model.hpp>
#include <heddle/core/number.hpp>

namespace heddle::detail::sycl_backend {

struct intrinsics {
  static constexpr bool is_uncontended(memory_scope) { return false; }

  /// SYCL's minimum and maximum of floats leave -0 and NaN open.
  template <atomic_op Op, class T>
  static constexpr bool has_atomic =
      sizeof(T) >= 4 && (Op == atomic_op::exchange || Op == atomic_op::add ||
                         (integer<T> && Op != atomic_op::increment && Op != atomic_op::decrement));

  HEDDLE_DETAIL_FN static void fence(memory_order order, memory_scope scope) {
    if (order != memory_order::relaxed) sycl::atomic_fence(native(order), native(scope));
  }

  // SYCL has no atomics under 32 bits. Within a group a volatile access serves; beyond it, the word around the object.

  template <class T>
  HEDDLE_DETAIL_FN static T load(const T* object, memory_order order, memory_scope scope) {
    if (is_plain(order, scope)) return *static_cast<const volatile T*>(object);
    const auto word = word_around(object).load(native(order), native(scope));
    return __builtin_bit_cast(T, static_cast<bits<T>>(word >> shift_of(object)));
  }

  template <class T>
  HEDDLE_DETAIL_FN static void store(T* object, T value, memory_order order, memory_scope scope) {
    const auto word = word_around(object);
    if (is_plain(order, scope)) {
      *static_cast<volatile T*>(object) = value;
    } else if constexpr (sizeof(T) >= 4) {
      word.store(to_bits(value), native(order), native(scope));
    } else {
      const std::uint32_t others = ~(std::uint32_t{bits<T>(-1)} << shift_of(object));
      const std::uint32_t own = std::uint32_t{to_bits(value)} << shift_of(object);
      std::uint32_t old = word.load(sycl::memory_order::relaxed, native(scope));
      while (!word.compare_exchange_strong(old, (old & others) | own, native(order), native(scope))) {
      }
    }
  }

  template <class T>
  HEDDLE_DETAIL_FN static bool compare_exchange(T* object, T& expected, T desired, memory_order order,
                                                memory_scope scope) {
    if constexpr (sizeof(T) < 4) {
      return compare_exchange_in_word<intrinsics>(object, expected, desired, order, scope);
    } else {
      bits<T> found = to_bits(expected);
      const bool same = word_around(object).compare_exchange_strong(found, to_bits(desired), native(order),
                                                                    native(load_part(order)), native(scope));
      expected = __builtin_bit_cast(T, found);
      return same;
    }
  }

  template <atomic_op Op, class T>
  HEDDLE_DETAIL_FN static T fetch(T* object, T x, memory_order order, memory_scope scope) {
    using enum atomic_op;
    const auto o = native(order);
    const auto s = native(scope);
    if constexpr (Op == exchange) return __builtin_bit_cast(T, word_around(object).exchange(to_bits(x), o, s));
    else if constexpr (Op == add) return reference<T>{*object}.fetch_add(x, o, s);
    else if constexpr (Op == min) return reference<T>{*object}.fetch_min(x, o, s);
    else if constexpr (Op == max) return reference<T>{*object}.fetch_max(x, o, s);
    else if constexpr (Op == bit_and) return reference<T>{*object}.fetch_and(x, o, s);
    else if constexpr (Op == bit_or) return reference<T>{*object}.fetch_or(x, o, s);
    else return reference<T>{*object}.fetch_xor(x, o, s);
  }

  /// Each item has done its share of the copy by now.
  HEDDLE_DETAIL_FN static void wait_for_copy(pending_copy) { sycl::group_barrier(ext::this_group()); }

  template <class... Args>
  HEDDLE_DETAIL_FN static void print(const char* format, Args... args) {
    ext::print(format, args...);
  }

  template <class... Args>
  HEDDLE_DETAIL_FN static void fail(const char* format, const char* file, int line, const char* condition,
                                    Args... where) {
    ext::print(format, file, line, condition, where...);  // lost if the abort finds it in a buffer
    ext::fail_assertion(condition, file, line);
  }

private:
  template <class T>
  using reference = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

  template <class T>
  using bits = bits_like<T>;

  template <class T>
  HEDDLE_DETAIL_FN static bits<T> to_bits(T value) {
    return __builtin_bit_cast(bits<T>, value);
  }

  /// Where an object starts in its aligned word, in bits.
  template <class T>
  HEDDLE_DETAIL_FN static std::uint32_t shift_of(const T* object) {
    return sizeof(T) < 4 ? reinterpret_cast<std::uintptr_t>(object) % 4 * 8 : 0;
  }

  template <class T>
  HEDDLE_DETAIL_FN static auto word_around(const T* object) {
    using word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    auto* const bytes = reinterpret_cast<char*>(const_cast<T*>(object));
    return reference<word>{*reinterpret_cast<word*>(bytes - shift_of(object) / 8)};
  }

  static constexpr bool is_plain(memory_order order, memory_scope scope) {
    return order == memory_order::relaxed && scope <= memory_scope::work_group;
  }

  HEDDLE_DETAIL_FN static constexpr sycl::memory_order native(memory_order order) {
    switch (order) {
      case memory_order::relaxed: return sycl::memory_order::relaxed;
      case memory_order::acquire: return sycl::memory_order::acquire;
      case memory_order::release: return sycl::memory_order::release;
      case memory_order::acq_rel: return sycl::memory_order::acq_rel;
      default: return sycl::memory_order::seq_cst;
    }
  }

  HEDDLE_DETAIL_FN static constexpr sycl::memory_scope native(memory_scope scope) {
    if (scope <= memory_scope::work_group) return sycl::memory_scope::work_group;
    return scope == memory_scope::device ? sycl::memory_scope::device : sycl::memory_scope::system;
  }
};

}  // namespace heddle::detail::sycl_backend
