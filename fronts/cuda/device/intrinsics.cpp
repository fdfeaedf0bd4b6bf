// The primitives that need no other thread: atomics, the clock and faults.
#include <heddle_cuda/primitives.h>

#include <cstdio>
#include <ctime>

#include "device/thread.hpp"

namespace heddle::detail::cuda_front {
namespace {

/// Calls `f(scope)` with a constant. On a CPU a block's own atomics need no locked instruction.
template <class F>
HEDDLE_DETAIL_FN auto in_scope(scope within, const void* object, const F& f) {
  if (within == scope::block || (within == scope::any && is_shared(object))) return f(memory_scope::work_group);
  return f(memory_scope::device);
}

}  // namespace

HEDDLE_FN bool is_shared(const void* address) {
#ifdef HEDDLE_DETAIL_CHECKED
  return check::is_local(address);
#else
  const thread& self = this_thread();
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(self.shared) <
         self.static_shared_bytes + self.dynamic_shared_bytes;
#endif
}

template <operation Op, class T>
HEDDLE_FN T atomic_fetch(T* object, T operand, scope within) {
  return in_scope(within, object, [&](memory_scope where) HEDDLE_FN {
    constexpr auto order = memory_order::relaxed;
    const atomic_ref atom{*object};
    if constexpr (Op == operation::add) return atom.fetch_add(operand, order, where);
    else if constexpr (Op == operation::min) return atom.fetch_min(operand, order, where);
    else if constexpr (Op == operation::max) return atom.fetch_max(operand, order, where);
    else if constexpr (Op == operation::bit_and) return atom.fetch_and(operand, order, where);
    else if constexpr (Op == operation::bit_or) return atom.fetch_or(operand, order, where);
    else if constexpr (Op == operation::bit_xor) return atom.fetch_xor(operand, order, where);
    else if constexpr (Op == operation::increment) return atom.fetch_inc(operand, order, where);
    else if constexpr (Op == operation::decrement) return atom.fetch_dec(operand, order, where);
    else return atom.exchange(operand, order, where);
  });
}

template <class T>
HEDDLE_FN T atomic_swap_if(T* object, T expected, T desired, scope within) {
  in_scope(within, object, [&](memory_scope where) HEDDLE_FN {
    return atomic_ref{*object}.compare_exchange_strong(expected, desired, memory_order::relaxed, where);
  });
  return expected;
}

long long nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);  // a call of the C library leaves a kernel fit to be widened
  return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

HEDDLE_FN void trap() { fail_kernel(cudaErrorLaunchFailure, "a thread called __trap()"); }

[[noreturn]] [[gnu::cold]] [[gnu::noinline]] static void fail_assertion_in(uint3 block, uint3 thread,
                                                                           const char* condition, const char* file,
                                                                           unsigned line, const char* function) {
  std::fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file, line,
               function, block.x, block.y, block.z, thread.x, thread.y, thread.z, condition);
  fail_kernel(cudaErrorAssert, "an assertion failed");
}

HEDDLE_FN void fail_assertion(const char* condition, const char* file, unsigned line, const char* function) {
  fail_assertion_in(this_thread().built_ins[1], this_thread().built_ins[0], condition, file, line, function);
}

#define HEDDLE_CUDA_FETCH(op, T) template T atomic_fetch<operation::op>(T*, T, scope);
#define HEDDLE_CUDA_INSTANTIATE(T) \
  HEDDLE_CUDA_FETCH(add, T)        \
  HEDDLE_CUDA_FETCH(min, T)        \
  HEDDLE_CUDA_FETCH(max, T)        \
  HEDDLE_CUDA_FETCH(bit_and, T)    \
  HEDDLE_CUDA_FETCH(bit_or, T)     \
  HEDDLE_CUDA_FETCH(bit_xor, T)    \
  HEDDLE_CUDA_FETCH(exchange, T)   \
  template T atomic_swap_if(T*, T, T, scope);
HEDDLE_CUDA_INSTANTIATE(int)
HEDDLE_CUDA_INSTANTIATE(unsigned)
HEDDLE_CUDA_INSTANTIATE(long long)
HEDDLE_CUDA_INSTANTIATE(unsigned long long)
HEDDLE_CUDA_FETCH(increment, unsigned)
HEDDLE_CUDA_FETCH(decrement, unsigned)
HEDDLE_CUDA_FETCH(add, float)
HEDDLE_CUDA_FETCH(exchange, float)
HEDDLE_CUDA_FETCH(add, double)
template unsigned short atomic_swap_if(unsigned short*, unsigned short, unsigned short, scope);
#undef HEDDLE_CUDA_INSTANTIATE
#undef HEDDLE_CUDA_FETCH

}  // namespace heddle::detail::cuda_front
