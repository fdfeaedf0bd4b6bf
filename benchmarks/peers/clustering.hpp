#pragma once

#include <span>

#include "cells.hpp"

namespace bench {

/// Two-pass labelling by union-find, with OpenMP over slices of whole modules. It takes positive values only, and
/// allocates nothing during a run.
class openmp_clustering {
public:
  explicit openmp_clustering(std::size_t capacity)
      : parents_(capacity), counts_(capacity / slice_cells + 2), clusters_(capacity) {}

  void run(std::span<const clusters::cell> cells);
  std::span<const clusters::cluster> found() const { return {clusters_.data(), counts_.back()}; }

private:
  using u32 = std::uint32_t;
  static constexpr u32 slice_cells = 4096;

  u32 link(const clusters::cell* cells, u32 first, u32 last);
  void measure(const clusters::cell* cells, u32 first, u32 last, std::span<clusters::cluster> found);

  std::vector<u32> parents_;
  std::vector<u32> counts_;  ///< of the clusters before each slice, and then of all
  std::vector<clusters::cluster> clusters_;
};

}  // namespace bench
