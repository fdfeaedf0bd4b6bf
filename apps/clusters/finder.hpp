#pragma once

#include <heddle/host.hpp>

#include "cells.hpp"

namespace clusters {

/// Finds the clusters among cells on a device. It holds all the memory for that, and serves any number of events.
class finder {
public:
  /// Allocates for events of up to `capacity` cells.
  finder(const heddle::queue& q, std::size_t capacity);

  /// Queues three kernels and returns. `cells` are as `sort_and_merge` leaves them.
  void run(heddle::view<const cell> cells);

  /// Waits for the last run, and gives its clusters in the order of their first cells.
  std::vector<cluster> download() const;

  std::size_t device_bytes() const;

private:
  heddle::queue q_;
  heddle::buffer<std::uint32_t> labels_;          ///< for each cell, its cluster's number within the partition
  heddle::buffer<std::uint32_t> cell_starts_;     ///< for each partition, then the end
  heddle::buffer<std::uint32_t> cluster_starts_;  ///< likewise
  heddle::buffer<std::uint32_t> shared_;          ///< the partitions that share a module
  heddle::buffer<cluster> clusters_;
  std::size_t partitions_ = 0;
};

}  // namespace clusters
