// Compiles a kernel for each of the CPU's instruction sets, and picks one at run time.
#pragma once

#include <heddle/core/macros.hpp>

// A kernel's entry: everything inlined and, as g++ 12 -O2 leaves most loops scalar, vectorised as at -O3. Short copies
// stay vector loops: as calls of memcpy they start slowly, and stall the wider loads that follow. Jamming rows together
// and carrying values from item to item cost short loops more than they save. The last scheduling pass shuffles an
// unrolled loop's loads, which loses the processor's prefetcher.
#if !defined(__OPTIMIZE__)
#define HEDDLE_DETAIL_ENTRY
#elif defined(__clang__)
#define HEDDLE_DETAIL_ENTRY __attribute__((flatten, no_builtin("memcpy", "memmove")))
#else
#define HEDDLE_DETAIL_ENTRY                                                                            \
  __attribute__((flatten, optimize("O3", "no-tree-loop-distribute-patterns", "no-loop-unroll-and-jam", \
                                   "no-predictive-commoning", "no-schedule-insns2")))
#endif

namespace heddle::detail::cpu {

enum class isa { baseline, avx2, avx512 };

/// The best that this CPU has, or less if HEDDLE_CPU_ISA says so.
isa best_isa();

/// `call<Job>(args...)` is `Job::execute<Isa>(args...)`, compiled for that instruction set.
template <isa Isa>
struct compiled_for {
  template <class Job, class... Args>
  HEDDLE_DETAIL_ENTRY static void call(Args... args) {
    Job::template execute<Isa>(args...);
  }
};

#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(HEDDLE_NO_CPU_DISPATCH)
#define HEDDLE_DETAIL_DISPATCH 1
#define HEDDLE_DETAIL_AVX2 "avx2,fma,f16c,bmi,bmi2,lzcnt,popcnt"

template <>
struct compiled_for<isa::avx2> {
  template <class Job, class... Args>
  HEDDLE_DETAIL_ENTRY __attribute__((target(HEDDLE_DETAIL_AVX2))) static void call(Args... args) {
    Job::template execute<isa::avx2>(args...);
  }
};

template <>
struct compiled_for<isa::avx512> {
  template <class Job, class... Args>
  HEDDLE_DETAIL_ENTRY
  __attribute__((target(HEDDLE_DETAIL_AVX2 ",avx512f,avx512vl,avx512bw,avx512dq,avx512cd"))) static void
  call(Args... args) {
    Job::template execute<isa::avx512>(args...);
  }
};
#endif

/// The best entry to `Job` for this CPU. Those that the file's own flags already reach are not compiled twice.
template <class Job, class... Args>
auto best_entry() -> void (*)(Args...) {
#if defined(HEDDLE_DETAIL_DISPATCH) && !defined(__AVX512F__)
  if (best_isa() == isa::avx512) return compiled_for<isa::avx512>::call<Job, Args...>;
#if !defined(__AVX2__) || !defined(__FMA__) || !defined(__F16C__)
  if (best_isa() == isa::avx2) return compiled_for<isa::avx2>::call<Job, Args...>;
#endif
#endif
  return compiled_for<isa::baseline>::call<Job, Args...>;
}

/// Whether a guard such as `if (i < n)` becomes AVX2's masked stores, which on AMD are slower than scalar ones.
template <isa Isa>
inline constexpr bool guards_are_slow =
#if !defined(HEDDLE_DETAIL_CLANG_HOST_PASS) || !defined(__OPTIMIZE__) || defined(__AVX512F__)
    false;
#elif defined(__AVX2__)
    Isa != isa::avx512;
#else
    Isa == isa::avx2;
#endif

}  // namespace heddle::detail::cpu
