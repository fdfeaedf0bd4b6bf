#include "cells.hpp"

#include <algorithm>
#include <utility>

namespace clusters {

void sort_and_merge(std::vector<cell>& cells) {
  const auto place = [](const cell& c) { return std::pair{c.module, c.position}; };
  std::ranges::stable_sort(cells, {}, place);
  std::size_t kept = 0;
  for (const cell& c : cells) {
    if (kept != 0 && place(cells[kept - 1]) == place(c)) cells[kept - 1].value += c.value;
    else cells[kept++] = c;
  }
  cells.resize(kept);
}

}  // namespace clusters
