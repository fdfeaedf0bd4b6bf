#include "peers/clustering.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "serial_forest.hpp"

namespace bench {

using clusters::cell;
using clusters::cluster;

/// Builds the forest, and counts its roots.
std::uint32_t openmp_clustering::link(const cell* cells, u32 first, u32 last) {
  for (u32 i = first; i < last;) i = clusters::link_module({cells, last}, i, parents_.data());
  u32 roots = 0;
  for (u32 i = first; i < last; ++i) roots += parents_[i] == i ? 1 : 0;
  return roots;
}

void openmp_clustering::measure(const cell* cells, u32 first, u32 last, std::span<cluster> found) {
  std::ranges::fill(found, cluster{last, 0, 0, 0, 0});
  for (u32 i = first, count = 0; i < last; ++i) {  // earlier cells hold their labels by now
    const u32 parent = std::exchange(parents_[i], count);
    count += parent == i ? 1 : 0;
    cluster& c = found[parents_[i] = parents_[parent]];
    const cell own = cells[i];
    c.first_cell = std::min(c.first_cell, i);
    c.num_cells += 1;
    c.value += own.value;
    c.channel0 += own.value * own.channel0();
    c.channel1 += own.value * own.channel1();
  }
  for (cluster& c : found) c.channel0 /= c.value, c.channel1 /= c.value;
}

void openmp_clustering::run(std::span<const cell> cells) {
  const std::size_t slices = counts_.size() - 1;
  const auto start = [&](std::size_t slice) {
    std::size_t i = std::min(slice * slice_cells, cells.size());
    while (i != 0 && i != cells.size() && cells[i].module == cells[i - 1].module) ++i;
    return static_cast<u32>(i);
  };
#pragma omp parallel
  {
#pragma omp for schedule(static)
    for (std::size_t s = 0; s < slices; ++s) counts_[s + 1] = link(cells.data(), start(s), start(s + 1));
#pragma omp single
    std::partial_sum(counts_.begin(), counts_.end(), counts_.begin());
#pragma omp for schedule(static) nowait
    for (std::size_t s = 0; s < slices; ++s) {
      measure(cells.data(), start(s), start(s + 1), {clusters_.data() + counts_[s], clusters_.data() + counts_[s + 1]});
    }
  }
}

}  // namespace bench
