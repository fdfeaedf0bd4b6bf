// Loops over items, in the shapes that the host compiler vectorises.
//
// On the way to a kernel, local structs are not const: g++ 12 leaves those in memory, which stops the vectoriser.
#pragma once

#include <heddle/backend/cpu/hints.hpp>

namespace heddle::detail::cpu {

/// A group's global ids along the last dimension.
struct global_ids {
  std::size_t origin;  ///< the first item's
  std::size_t bound;   ///< above them all
};

/// Calls `f(i)` for each i in [first, last), side by side where the compiler can tell that it changes nothing.
///
/// It carries no `ivdep` or `assume_safety`. Those would also cover an array that an item declares, which all turns
/// share, and give wrong results. The compiler checks for overlap at run time instead.
template <class F>
HEDDLE_DETAIL_FN void vector_loop(std::size_t first, std::size_t last, const F& f) {
  for (std::size_t i = first; i < last; ++i) f(i);
}

/// The same over [0, count), for a count that may be a small constant. g++ 12 would unroll up to 16 turns into scalar
/// code. This lets it unroll only two, which cannot fill a vector, so that the loop around them can.
template <class F>
HEDDLE_DETAIL_FN void short_vector_loop(std::size_t count, const F& f) {
  if (count > 2) count = hint::opaque(count);
  HEDDLE_DETAIL_GCC_PRAGMA("GCC unroll 2")
  for (std::size_t i = 0; i < count; ++i) f(i);
}

/// The same for a loop that a kernel is likely to spend its time in. Unlike clang, g++ 12 unrolls none unasked.
template <class F>
HEDDLE_DETAIL_FN void hot_vector_loop(std::size_t count, const F& f) {
  count = hint::opaque(count);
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
  if (hint::impossible(columns > max_group_items)) return;
  for_each_row(bounds, [&](id<N> start) HEDDLE_DETAIL_FLATTEN {
    const std::size_t first = hint::below<max_group_items>(linearize(start, extents));
    vector_loop(0, hint::opaque(columns), [&](std::size_t column) HEDDLE_DETAIL_FLATTEN {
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
  if (hint::impossible(columns > max_group_items)) return;
  const auto run = [&](id<N> position, std::size_t column) HEDDLE_DETAIL_FLATTEN {
    const std::size_t first = hint::below<max_group_items>(linearize(position, extents));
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
/// In one dimension the loop counts global ids. g++ 12 then splits it at a guard into plain vector code and a rest.
/// clang does not, but drops a guard that `ids.bound` implies.
template <int N, class F>
HEDDLE_DETAIL_FN void for_each_item(const range<N>& extents, [[maybe_unused]] global_ids ids, const F& f) {
  if constexpr (N == 1) {
    int item = 0;  // signed, so it cannot wrap
    vector_loop(ids.origin, ids.origin + hint::opaque(extents[0]), [&](std::size_t i) HEDDLE_DETAIL_FLATTEN {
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
