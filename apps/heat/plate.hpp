// The problem: u_t = u_xx + u_yy on a rectangle whose shorter side is 1 and whose rim is held at 0.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace heat {

/// A grid of points inside the rim, as far apart across as down.
struct plate {
  std::size_t columns, rows;

  double spacing() const { return 1. / (std::min(columns, rows) + 1); }

  /// With this step the explicit scheme gives each point the mean of itself and its four neighbours.
  double time_step() const { return spacing() * spacing() / 5; }

  /// The exact temperatures of `count` rows from `first` on. At time 0 they are a spiral of hot spots.
  std::vector<double> exact(double time, std::size_t first, std::size_t count) const;
};

}  // namespace heat
