// One rank's rows of the plate, on its device. Nothing here knows of MPI.
#pragma once

#include <functional>
#include <heddle/host.hpp>
#include <vector>

namespace heat {

class slab {
public:
  /// Given the slab's first and last row in host memory, fetches the rows above and below it. Where the slab ends at
  /// the rim, it leaves that row alone.
  using exchange = std::function<void(heddle::view<const double, 2> own, heddle::view<double, 2> beyond)>;

  /// `start` is at least one row.
  slab(const heddle::device& device, const std::vector<double>& start, std::size_t columns, exchange with_neighbours);

  /// Advances by one time step. The halos travel while the device works on the interior.
  void step();

  std::vector<double> download();

private:
  using field = heddle::buffer<double, 2>;

  std::size_t rows_, columns_;
  exchange with_neighbours_;
  heddle::queue edges_, interior_;
  field now_, next_;    // with a frame of one point: the rim, or a neighbour's row
  field own_, beyond_;  // two pinned rows each
};

}  // namespace heat
