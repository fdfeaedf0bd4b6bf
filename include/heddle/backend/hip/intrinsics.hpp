// Atomics, fences and printing on AMD GPUs. HIP's NVIDIA platform has CUDA's.
#pragma once

#ifndef __HIP__
#include <heddle/backend/cuda/intrinsics.hpp>

namespace heddle::detail::hip {
using cuda::intrinsics;
}
#else
#include <hip/hip_runtime.h>

#include <heddle/collective/team.hpp>
#include <heddle/core/memory_model.hpp>
#include <heddle/core/number.hpp>

namespace heddle::detail::hip {

// What clang turns a device `printf` into. It tells strings from pointers by reading the format, so a plain call
// with a format that is not a literal would hand the host an address where it expects characters.
namespace ockl {
__device__ std::uint64_t begin(std::uint64_t version) __asm__("__ockl_printf_begin");
__device__ std::uint64_t append_text(std::uint64_t message, const char* text, std::uint64_t bytes,
                                     std::uint32_t is_last) __asm__("__ockl_printf_append_string_n");
__device__ std::uint64_t append_words(std::uint64_t message, std::uint32_t count, std::uint64_t, std::uint64_t,
                                      std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t,
                                      std::uint32_t is_last) __asm__("__ockl_printf_append_args");
}  // namespace ockl

struct intrinsics {
  __device__ static constexpr bool is_uncontended(memory_scope) { return false; }

  template <atomic_op Op, class T>
  static constexpr bool has_atomic = Op == atomic_op::exchange || (Op == atomic_op::add && builtin_number<T>) ||
                                     (integer<T> && Op != atomic_op::increment && Op != atomic_op::decrement);

  HEDDLE_DETAIL_FN static void fence(memory_order order, memory_scope scope) {
    // The built-in takes only literals.
#define HEDDLE_DETAIL_FENCE(among)                                                            \
  do {                                                                                        \
    if (order == memory_order::acquire) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, among);      \
    else if (order == memory_order::release) __builtin_amdgcn_fence(__ATOMIC_RELEASE, among); \
    else if (order == memory_order::acq_rel) __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, among); \
    else if (order == memory_order::seq_cst) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, among); \
  } while (false)
    if (scope <= memory_scope::sub_group) HEDDLE_DETAIL_FENCE("wavefront");
    else if (scope == memory_scope::work_group) HEDDLE_DETAIL_FENCE("workgroup");
    else if (scope == memory_scope::device) HEDDLE_DETAIL_FENCE("agent");
    else HEDDLE_DETAIL_FENCE("");
#undef HEDDLE_DETAIL_FENCE
  }

  template <class T>
  HEDDLE_DETAIL_FN static T load(const T* object, memory_order order, memory_scope scope) {
    const ordered a{order, scope};
    return __builtin_bit_cast(T, __hip_atomic_load(reinterpret_cast<const bits<T>*>(object), a.how(), a.among()));
  }

  template <class T>
  HEDDLE_DETAIL_FN static void store(T* object, T value, memory_order order, memory_scope scope) {
    const ordered a{order, scope};
    __hip_atomic_store(reinterpret_cast<bits<T>*>(object), __builtin_bit_cast(bits<T>, value), a.how(), a.among());
  }

  template <class T>
  HEDDLE_DETAIL_FN static bool compare_exchange(T* object, T& expected, T desired, memory_order order,
                                                memory_scope scope) {
    const ordered a{order, scope};
    auto found = __builtin_bit_cast(bits<T>, expected);
    const bool stored = __hip_atomic_compare_exchange_strong(
        reinterpret_cast<bits<T>*>(object), &found, __builtin_bit_cast(bits<T>, desired), a.how(), a.how(), a.among());
    expected = __builtin_bit_cast(T, found);
    return stored;
  }

  template <atomic_op Op, class T>
  HEDDLE_DETAIL_FN static T fetch(T* object, T x, memory_order order, memory_scope scope) {
    using enum atomic_op;
    const ordered a{order, scope};
#define HEDDLE_DETAIL_FETCH                                                                       \
  if constexpr (Op == add) return __hip_atomic_fetch_add(object, x, a.how(), a.among());          \
  else if constexpr (Op == min) return __hip_atomic_fetch_min(object, x, a.how(), a.among());     \
  else if constexpr (Op == max) return __hip_atomic_fetch_max(object, x, a.how(), a.among());     \
  else if constexpr (Op == bit_and) return __hip_atomic_fetch_and(object, x, a.how(), a.among()); \
  else if constexpr (Op == bit_or) return __hip_atomic_fetch_or(object, x, a.how(), a.among());   \
  else return __hip_atomic_fetch_xor(object, x, a.how(), a.among())
    if constexpr (Op == exchange) {
      auto* const at = reinterpret_cast<bits<T>*>(object);
      return __builtin_bit_cast(T, __hip_atomic_exchange(at, __builtin_bit_cast(bits<T>, x), a.how(), a.among()));
    } else {
#if __has_cpp_attribute(clang::atomic)
      // From clang 21 on, an atomic is taken to be on the GPU's own memory. On the host's, the instructions that it
      // then gets lose updates: over PCIe, and for floats at any scope.
      if (scope == memory_scope::system || !integer<T>) {
        [[clang::atomic(fine_grained_memory, remote_memory)]] { HEDDLE_DETAIL_FETCH; }
      }
#endif
      HEDDLE_DETAIL_FETCH;
    }
#undef HEDDLE_DETAIL_FETCH
  }

  __device__ static void wait_for_copy(pending_copy) { __syncthreads(); }

  template <class... Args>
  __device__ static void print(const char* format, Args... args) {
    std::uint32_t left = sizeof...(Args);
    [[maybe_unused]] std::uint64_t message = append(ockl::begin(0), format, left == 0);
    (..., (message = append(message, args, --left == 0)));
  }

  template <class... Args>
  __device__ static void fail(const char* format, Args... args) {
    print(format, args...);
    __builtin_trap();
  }

private:
  /// The built-ins take no `bool` or enumeration, and floats must compare by their bits.
  template <class T>
  using bits = bits_like<T>;

  /// Orders the one atomic access in its lifetime. Short of seq_cst, clang 19 lets a built-in's own order cover only
  /// the object's address space, local or global. So those are relaxed accesses between fences, which cover both.
  struct ordered {
    HEDDLE_DETAIL_FN ordered(memory_order order, memory_scope scope) : order{order}, scope{scope} {
      if (store_part(order) == memory_order::release) fence(memory_order::release, scope);
    }
    HEDDLE_DETAIL_FN ~ordered() {
      if (load_part(order) == memory_order::acquire) fence(memory_order::acquire, scope);
    }

    HEDDLE_DETAIL_FN int how() const { return order == memory_order::seq_cst ? __ATOMIC_SEQ_CST : __ATOMIC_RELAXED; }
    HEDDLE_DETAIL_FN int among() const {
      if (scope <= memory_scope::sub_group) return __HIP_MEMORY_SCOPE_WAVEFRONT;
      if (scope == memory_scope::work_group) return __HIP_MEMORY_SCOPE_WORKGROUP;
      return scope == memory_scope::device ? __HIP_MEMORY_SCOPE_AGENT : __HIP_MEMORY_SCOPE_SYSTEM;
    }

    memory_order order;
    memory_scope scope;
  };

  template <class T>
  __device__ static std::uint64_t append(std::uint64_t message, T value, bool is_last) {
    if constexpr (std::convertible_to<T, const char*>) {
      std::uint64_t bytes = 0;
      while (value != nullptr && value[bytes++] != '\0') {
      }
      return ockl::append_text(message, value, bytes, is_last);
    } else {
      std::uint64_t word = 0;
      if constexpr (std::is_pointer_v<T>) word = reinterpret_cast<std::uintptr_t>(value);
      else if constexpr (real<T>) word = __builtin_bit_cast(std::uint64_t, static_cast<double>(value));
      else word = static_cast<std::uint64_t>(value);
      return ockl::append_words(message, 1, word, 0, 0, 0, 0, 0, 0, is_last);
    }
  }
};

}  // namespace heddle::detail::hip
#endif
