// Atomics, fences and printing on NVIDIA GPUs, from sm_70 on.
//
// An ordered read-modify-write is the relaxed instruction between fences, which PTX's memory model allows. That keeps
// to CUDA's own atomic functions, whose address space the compiler sees through. docs/architecture.md says why
// libcu++'s `atomic_ref` does not serve.
#pragma once

#include <cassert>
#include <cstdio>
#include <heddle/backend/narrow_atomics.hpp>
#include <heddle/collective/simt/state.hpp>
#include <heddle/collective/team.hpp>
#include <heddle/core/memory_model.hpp>
#include <heddle/core/number.hpp>

// The statement `make(suffix for CUDA's functions, PTX scope)` for the scope in the variable `scope`.
#define HEDDLE_DETAIL_BY_SCOPE(make)                          \
  if (scope <= memory_scope::work_group) make(_block, "cta"); \
  else if (scope == memory_scope::device) make(, "gpu");      \
  else make(_system, "sys")

// From sm_90 and CUDA 12.8 on, a fence may only acquire, which waits for no store, or only release, which keeps the
// cache.
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define HEDDLE_DETAIL_ONE_WAY_FENCE(order) "fence." order "."
#else
#define HEDDLE_DETAIL_ONE_WAY_FENCE(order) "fence.acq_rel."
#endif

namespace heddle::detail::cuda {

struct intrinsics {
  __device__ static constexpr bool is_uncontended(memory_scope) { return false; }

  /// PTX's sum of single halves is no instruction either: the assembler makes a compare-exchange loop of it.
  template <atomic_op Op, class T>
  static constexpr bool has_atomic =
      sizeof(T) >= 4 &&
      (Op == atomic_op::exchange || Op == atomic_op::add ||
       (integer<T> && (sizeof(T) == 4 || (Op != atomic_op::increment && Op != atomic_op::decrement))));

  __device__ static void fence(memory_order order, memory_scope scope) {
#define HEDDLE_DETAIL_FENCE(suffix, ptx)                                                          \
  do {                                                                                            \
    if (order == memory_order::seq_cst) asm volatile("fence.sc." ptx ";" ::: "memory");           \
    else if (order == memory_order::acq_rel) asm volatile("fence.acq_rel." ptx ";" ::: "memory"); \
    else if (order == memory_order::acquire)                                                      \
      asm volatile(HEDDLE_DETAIL_ONE_WAY_FENCE("acquire") ptx ";" ::: "memory");                  \
    else if (order == memory_order::release)                                                      \
      asm volatile(HEDDLE_DETAIL_ONE_WAY_FENCE("release") ptx ";" ::: "memory");                  \
  } while (false)
    HEDDLE_DETAIL_BY_SCOPE(HEDDLE_DETAIL_FENCE);
#undef HEDDLE_DETAIL_FENCE
  }

  template <class T>
  __device__ static T load(const T* object, memory_order order, memory_scope scope) {
    if (order == memory_order::seq_cst) fence(order, scope);
    if (order == memory_order::relaxed && __isShared(object)) return *static_cast<const volatile T*>(object);
    register_for<T> bits;
#define HEDDLE_DETAIL_LOAD_AS(how)                                                                                   \
  if constexpr (sizeof(T) == 1) asm volatile("ld." how ".b8 %0, [%1];" : "=r"(bits) : "l"(object) : "memory");       \
  else if constexpr (sizeof(T) == 2) asm volatile("ld." how ".b16 %0, [%1];" : "=r"(bits) : "l"(object) : "memory"); \
  else if constexpr (sizeof(T) == 4) asm volatile("ld." how ".b32 %0, [%1];" : "=r"(bits) : "l"(object) : "memory"); \
  else asm volatile("ld." how ".b64 %0, [%1];" : "=l"(bits) : "l"(object) : "memory")
#define HEDDLE_DETAIL_LOAD(suffix, ptx)      \
  do {                                       \
    if (order == memory_order::relaxed) {    \
      HEDDLE_DETAIL_LOAD_AS("relaxed." ptx); \
    } else {                                 \
      HEDDLE_DETAIL_LOAD_AS("acquire." ptx); \
    }                                        \
  } while (false)
    HEDDLE_DETAIL_BY_SCOPE(HEDDLE_DETAIL_LOAD);
#undef HEDDLE_DETAIL_LOAD
#undef HEDDLE_DETAIL_LOAD_AS
    return same_bits<T>(bits);
  }

  template <class T>
  __device__ static void store(T* object, T value, memory_order order, memory_scope scope) {
    fence(order, scope);
    if (__isShared(object)) {
      *static_cast<volatile T*>(object) = value;
      return;
    }
    const auto bits = same_bits<register_for<T>>(value);
#define HEDDLE_DETAIL_STORE(suffix, ptx)                                                                               \
  do {                                                                                                                 \
    if constexpr (sizeof(T) == 1) asm volatile("st.relaxed." ptx ".b8 [%0], %1;" ::"l"(object), "r"(bits) : "memory"); \
    else if constexpr (sizeof(T) == 2)                                                                                 \
      asm volatile("st.relaxed." ptx ".b16 [%0], %1;" ::"l"(object), "r"(bits) : "memory");                            \
    else if constexpr (sizeof(T) == 4)                                                                                 \
      asm volatile("st.relaxed." ptx ".b32 [%0], %1;" ::"l"(object), "r"(bits) : "memory");                            \
    else asm volatile("st.relaxed." ptx ".b64 [%0], %1;" ::"l"(object), "l"(bits) : "memory");                         \
  } while (false)
    HEDDLE_DETAIL_BY_SCOPE(HEDDLE_DETAIL_STORE);
#undef HEDDLE_DETAIL_STORE
  }

  template <class T>
    requires(sizeof(T) < 4)
  __device__ static bool compare_exchange(T* object, T& expected, T desired, memory_order order, memory_scope scope) {
    return compare_exchange_in_word<intrinsics>(object, expected, desired, order, scope);
  }

  template <class T>
  __device__ static bool compare_exchange(T* object, T& expected, T desired, memory_order order, memory_scope scope) {
    using word = register_for<T>;
    const word wanted = same_bits<word>(expected);
    word found;
    fence(store_part(order), scope);
#define HEDDLE_DETAIL_CAS(suffix, ptx) \
  found = atomicCAS##suffix(reinterpret_cast<word*>(object), wanted, same_bits<word>(desired))
    HEDDLE_DETAIL_BY_SCOPE(HEDDLE_DETAIL_CAS);
#undef HEDDLE_DETAIL_CAS
    acquire_after(order, scope);
    expected = same_bits<T>(found);
    return found == wanted;
  }

  template <atomic_op Op, class T>
  __device__ static T fetch(T* object, T operand, memory_order order, memory_scope scope) {
    using enum atomic_op;
    // The type that CUDA declares the function for.
    using signed_word = std::conditional_t<sizeof(T) == 8, long long, int>;
    using native = std::conditional_t<
        Op == add && real<T>, T,
        std::conditional_t<(Op == min || Op == max) && std::is_signed_v<T>, signed_word, register_for<T>>>;
    auto* const at = reinterpret_cast<native*>(object);
    const auto x = same_bits<native>(operand);
    native old;
    fence(store_part(order), scope);
#define HEDDLE_DETAIL_FETCH(suffix, ptx)                                \
  do {                                                                  \
    if constexpr (Op == exchange) old = atomicExch##suffix(at, x);      \
    else if constexpr (Op == add) old = atomicAdd##suffix(at, x);       \
    else if constexpr (Op == min) old = atomicMin##suffix(at, x);       \
    else if constexpr (Op == max) old = atomicMax##suffix(at, x);       \
    else if constexpr (Op == bit_and) old = atomicAnd##suffix(at, x);   \
    else if constexpr (Op == bit_or) old = atomicOr##suffix(at, x);     \
    else if constexpr (Op == bit_xor) old = atomicXor##suffix(at, x);   \
    else if constexpr (Op == increment) old = atomicInc##suffix(at, x); \
    else old = atomicDec##suffix(at, x);                                \
  } while (false)
    HEDDLE_DETAIL_BY_SCOPE(HEDDLE_DETAIL_FETCH);
#undef HEDDLE_DETAIL_FETCH
    acquire_after(order, scope);
    return same_bits<T>(old);
  }

  /// Later copies stay in flight, up to four of them: the instruction takes only a constant.
  __device__ static void wait_for_copy([[maybe_unused]] pending_copy copy) {
#if __CUDA_ARCH__ >= 800
    const std::uint32_t later = static_cast<simt_state*>(copy.group)->copies - copy.ticket;
    if (later >= 4) asm volatile("cp.async.wait_group 4;" ::: "memory");
    else if (later >= 3) asm volatile("cp.async.wait_group 3;" ::: "memory");
    else if (later >= 2) asm volatile("cp.async.wait_group 2;" ::: "memory");
    else if (later >= 1) asm volatile("cp.async.wait_group 1;" ::: "memory");
    else asm volatile("cp.async.wait_group 0;" ::: "memory");
#endif
    __syncthreads();
  }

  __device__ static float rsqrt(float x) { return ::rsqrtf(x); }
  __device__ static double rsqrt(double x) { return ::rsqrt(x); }

  template <class T>
  __device__ static T sincos(T x, T* cosine) {
    T sine;
    if constexpr (sizeof(T) == 4) ::sincosf(x, &sine, cosine);
    else ::sincos(x, &sine, cosine);
    return sine;
  }

  template <class... Args>
  __device__ static void print(const char* format, Args... args) {
    ::printf(format, args...);
  }

  /// CUDA's own assertion ends the kernel: unlike a trap, it lets the printed text out.
  template <class... Args>
  __device__ static void fail(const char* format, Args... args) {
    ::printf(format, args...);
    __assert_fail("HEDDLE_ASSERT", "heddle", 0, "kernel");
  }

private:
  template <class T>
  using register_for = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

  /// The low bytes of `from`, or all of them and zeros above.
  template <class To, class From>
  __device__ static To same_bits(From from) {
    To to{};
    __builtin_memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
  }

  __device__ static void acquire_after(memory_order order, memory_scope scope) {
    if (load_part(order) != memory_order::relaxed) fence(memory_order::acquire, scope);
  }
};

}  // namespace heddle::detail::cuda

#undef HEDDLE_DETAIL_BY_SCOPE
#undef HEDDLE_DETAIL_ONE_WAY_FENCE
