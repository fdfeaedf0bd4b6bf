// The first pass of a serial union-find over sorted cells, which the benchmarks' peers share.
#pragma once

#include <algorithm>
#include <span>

#include "cells.hpp"

namespace clusters {

inline void unite(std::uint32_t* parents, std::uint32_t a, std::uint32_t b) {
  while (parents[a] != a) a = parents[a] = parents[parents[a]];
  while (parents[b] != b) b = parents[b] = parents[parents[b]];
  parents[std::max(a, b)] = std::min(a, b);
}

/// Builds the forest of the module that begins at `start`, and gives its end. A cursor follows the row above, and a
/// cell makes at most one union.
inline std::uint32_t link_module(std::span<const cell> cells, std::uint32_t start, std::uint32_t* parents) {
  parents[start] = start;
  std::uint32_t i = start + 1;
  for (std::uint32_t above = start; i < cells.size() && cells[i].module == cells[start].module; ++i) {
    const std::uint64_t own = cells[i].position;
    while (cells[above].position + one_row + 1 < own) ++above;
    const std::uint64_t column = cells[above].position + one_row + 1 - own;
    const bool has_left = cells[i - 1].position + 1 == own;
    parents[i] = column <= 2 ? parents[above] : has_left ? parents[i - 1] : i;
    if (column == 0 && cells[above + 1].position + one_row - 1 == own) unite(parents, i, above + 1);
    else if (column == 2 && has_left) unite(parents, i, i - 1);
  }
  return i;
}

}  // namespace clusters
