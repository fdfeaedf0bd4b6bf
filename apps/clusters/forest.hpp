// What the kernels share: which cells touch, and the trees that join them.
#pragma once

#include <heddle/heddle.hpp>

#include "cells.hpp"

namespace clusters {

using heddle::view;
using u32 = std::uint32_t;

inline constexpr u32 group_size = 256;

HEDDLE_FN constexpr u32 least(u32 a, u32 b) { return a < b ? a : b; }

/// The first cell in the module of `cells[i]` whose position is at most `reach` before that cell's. It takes O(log d)
/// steps for a distance of d cells.
HEDDLE_FN inline u32 first_within(const cell* cells, u32 i, std::uint64_t reach) {
  const cell own = cells[i];
  const auto is_near = [&](u32 step) {
    return step <= i && (cells[i - step].module == own.module) & (own.position - cells[i - step].position <= reach);
  };
  u32 step = 8;
  for (; is_near(step); step *= 2) i -= step;
  for (step /= 2; step != 0; step /= 2) i -= step * is_near(step);
  return i;
}

/// Whether a cut before `cells[i]` goes through a module.
HEDDLE_FN inline bool splits_module(view<const cell> cells, u32 i) {
  return i != 0 && i != cells.size() && cells[i - 1].module == cells[i].module;
}

/// A union-find that all items within `Scope` change at once. No parent comes after its child, so a root is the first
/// cell of its tree.
template <heddle::memory_scope Scope>
struct forest {
  using link = heddle::atomic_ref<u32, heddle::memory_order::relaxed, Scope>;

  u32* parents;

  /// Any ancestor is a valid parent. Between groups a plain store spares a CPU the lock, and may undo a longer step.
  HEDDLE_FN void skip_to(u32 i, u32 ancestor) const {
    if constexpr (Scope == heddle::memory_scope::work_group) link{parents[i]}.fetch_min(ancestor);
    else link{parents[i]}.store(ancestor);
  }

  /// Shortens the path as it goes.
  HEDDLE_FN u32 root_of(u32 i) const {
    u32 parent = link{parents[i]};
    for (;;) {
      const u32 grandparent = link{parents[parent]};
      if (grandparent == parent) return parent;
      skip_to(i, grandparent);
      i = parent;
      parent = grandparent;
    }
  }

  /// No trees may be united meanwhile.
  HEDDLE_FN void flatten(u32 i) const { skip_to(i, root_of(link{parents[i]})); }

  /// Hangs `later` under `earlier`, unless it is no root any more.
  HEDDLE_FN bool try_attach(u32 later, u32 earlier) const {
    return link{parents[later]}.compare_exchange_strong(later, earlier);
  }

  HEDDLE_FN void unite(u32 a, u32 b) const {
    do {
      a = root_of(a);
      b = root_of(b);
    } while (a != b && !(a > b ? try_attach(a, b) : try_attach(b, a)));
  }
};

/// Finds the neighbours of each cell of [first, last) on the left and in the row above, which a cursor follows. Calls
/// `first_link(i, neighbour)` for each, with `i` again if it has none, and `second_link` for those that need one more.
HEDDLE_FN void find_links(const cell* cells, u32 first, u32 last, const auto& first_link, const auto& second_link) {
  u32 above = first_within(cells, first, one_row + 1);
  for (u32 i = first; i < last; ++i) {
    // In the row above the cell, columns 0, 1 and 2 touch it.
    const std::uint64_t origin = cells[i].position - one_row - 1;
    const auto column = [&](u32 j) { return static_cast<std::int64_t>(cells[j].position - origin); };
    above = cells[above].module == cells[i].module ? above : i;
    while (column(above) < 0) ++above;

    const u32 any = above != i;
    const u32 left = i - (column(i - any) == one_row);
    first_link(i, column(above) <= 2 ? above : left);

    // The neighbours touch each other, and need no second link, unless column 1 is a gap between them.
    const std::int64_t nearest = column(above), next = column(above + any);
    const bool straddles = (nearest == 0) & (next == 2);
    if (straddles | ((nearest == 2) & (left != i))) second_link(i, straddles ? above + 1 : left);
  }
}

}  // namespace clusters
