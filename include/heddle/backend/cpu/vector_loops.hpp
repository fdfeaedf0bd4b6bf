// Getting vector code from the host compiler: the instruction set chosen at run time, and loops over items.
//
// On the way to a kernel, local structs are not const: g++ 12 leaves those in memory, which stops the vectoriser.
#pragma once

#include <heddle/backend/cpu/runtime.hpp>

// A kernel's entry: everything inlined and, as g++ -O2 leaves most loops scalar, vectorised as at -O3. Short copies
// stay vector loops: as calls of memcpy they start slowly, and stall the wider loads that follow. Jamming rows together
// and carrying values from item to item cost short loops more than they save.
#if !defined(__OPTIMIZE__)
#define HEDDLE_DETAIL_ENTRY
#elif defined(__clang__)
#define HEDDLE_DETAIL_ENTRY __attribute__((flatten, no_builtin("memcpy", "memmove")))
#else
#define HEDDLE_DETAIL_ENTRY                                                                            \
  __attribute__((flatten, optimize("O3", "no-tree-loop-distribute-patterns", "no-loop-unroll-and-jam", \
                                   "no-predictive-commoning")))
#endif

// A loop pragma for g++ alone.
#if defined(__clang__)
#define HEDDLE_DETAIL_GCC_PRAGMA(text)
#elif defined(HEDDLE_DETAIL_NVCC)  // as in HEDDLE_UNROLL
#define HEDDLE_DETAIL_GCC_PRAGMA(text) \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma(text) _Pragma("nv_diagnostic pop")
#else
#define HEDDLE_DETAIL_GCC_PRAGMA(text) _Pragma(text)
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
#ifndef __AVX2__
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

/// `n`, hidden from clang until it is about to vectorise. Sooner, it would unroll a short loop into scalar code, which
/// cannot check for overlap. It answers `__builtin_constant_p` only that late, and either answer gives `n`.
HEDDLE_DETAIL_FN std::size_t known_late(std::size_t n) {
#ifdef HEDDLE_DETAIL_CLANG_HOST_PASS
  std::size_t hidden = n;
  asm("" : "+r"(hidden));
  if (__builtin_constant_p(hidden)) return hidden;
#endif
  return n;
}

/// Calls `f(i)` for each i in [first, last), side by side where the compiler can tell that it changes nothing.
///
/// It carries no `ivdep` or `assume_safety`. Those would also cover an array that an item declares, which all turns
/// share, and give wrong results. The compiler checks for overlap at run time instead.
template <class F>
HEDDLE_DETAIL_FN void vector_loop(std::size_t first, std::size_t last, const F& f) {
  for (std::size_t i = first; i < last; ++i) f(i);
}

/// The same over [0, count), for a count that may be a small constant. g++ would unroll up to 16 turns into scalar
/// code. This lets it unroll only two, which cannot fill a vector, so that the loop around them can.
template <class F>
HEDDLE_DETAIL_FN void short_vector_loop(std::size_t count, const F& f) {
  if (count > 2) count = known_late(count);
  HEDDLE_DETAIL_GCC_PRAGMA("GCC unroll 2")
  for (std::size_t i = 0; i < count; ++i) f(i);
}

/// The same for a loop that a kernel is likely to spend its time in. Unlike clang, g++ unrolls none unasked.
template <class F>
HEDDLE_DETAIL_FN void hot_vector_loop(std::size_t count, const F& f) {
  count = known_late(count);
  HEDDLE_DETAIL_GCC_PRAGMA("GCC unroll 4")
  for (std::size_t i = 0; i < count; ++i) f(i);
}

/// Rows of a length that is known only at run time are cut into strips of this many items. Their loops have no set-up
/// and no remainder, which would cost a short row as much as its work.
inline constexpr std::size_t strip = 16;

/// Calls `row(its first position)` for each row of `bounds`.
template <int N, class Row>
HEDDLE_DETAIL_FN void for_each_row(const range<N>& bounds, const Row& row) {
  if constexpr (N == 1) {
    row(id<1>{});
  } else {
    for (std::size_t i = 0; i < bounds[0]; ++i) {
      if constexpr (N == 2) {
        row(id<2>{i, 0});
      } else {
        for (std::size_t j = 0; j < bounds[1]; ++j) row(id<3>{i, j, 0});
      }
    }
  }
}

/// Calls `f(position, linear id within extents)` inside `bounds`, nested by dimension so that the last vectorises.
template <int N, class F>
HEDDLE_DETAIL_FN void for_each_position(const range<N>& extents, const range<N>& bounds, const F& f) {
  const std::size_t columns = bounds[N - 1];
  if (columns > max_group_items) return;  // never, but it tells the compiler that 32-bit sums of ids do not wrap
  for_each_row(bounds, [&](id<N> start) HEDDLE_DETAIL_FLATTEN {
    const std::size_t first = linearize(start, extents) % max_group_items;
    vector_loop(0, known_late(columns), [&](std::size_t column) HEDDLE_DETAIL_FLATTEN {
      id<N> position = start;
      position[N - 1] = column;
      f(position, static_cast<std::uint32_t>(first + column));
    });
  });
}

/// The same for all of `extents`, when they are known only at run time.
template <int N, class F>
HEDDLE_DETAIL_FN void for_each_in_strips(const range<N>& extents, const F& f) {
  const std::size_t columns = extents[N - 1], whole = columns - columns % strip;
  if (columns > max_group_items) return;  // as above
  const auto run = [&](id<N> position, std::size_t column) HEDDLE_DETAIL_FLATTEN {
    const std::size_t first = linearize(position, extents) % max_group_items;
    position[N - 1] += column;
    f(position, static_cast<std::uint32_t>(first + column));
  };
  for (std::size_t left = 0; left < whole; left += strip) {  // outermost, so that a column's values stay in registers
    for_each_row(extents, [&](id<N> start) HEDDLE_DETAIL_FLATTEN {
      start[N - 1] = left;
      short_vector_loop(strip, [&](std::size_t column) HEDDLE_DETAIL_FLATTEN { run(start, column); });
    });
  }
  if (whole == columns) return;
  for_each_row(extents, [&](id<N> start) HEDDLE_DETAIL_FLATTEN {
    start[N - 1] = whole;
    vector_loop(0, columns % strip, [&](std::size_t column) HEDDLE_DETAIL_FLATTEN { run(start, column); });
  });
}

/// The same for a whole group, in the order of its linear ids.
///
/// In one dimension the loop counts global ids. g++ then splits it at a guard into plain vector code and a rest. clang
/// does not, but drops a guard that `ids.bound` implies.
template <int N, class F>
HEDDLE_DETAIL_FN void for_each_item(const range<N>& extents, [[maybe_unused]] global_ids ids, const F& f) {
  if constexpr (N == 1) {
    int item = 0;  // signed, so it cannot wrap
    vector_loop(ids.origin, ids.origin + known_late(extents[0]), [&](std::size_t i) HEDDLE_DETAIL_FLATTEN {
#ifdef HEDDLE_DETAIL_CLANG_HOST_PASS
      __builtin_assume(i < ids.bound);
#endif
      f(id<1>{i - ids.origin}, static_cast<std::uint32_t>(item++));
    });
  } else {
    for_each_position(extents, extents, f);
  }
}

}  // namespace heddle::detail::cpu
