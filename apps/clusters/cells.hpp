// What goes into pixel clustering and what comes out.
#pragma once

#include <cstdint>
#include <vector>

namespace clusters {

inline constexpr std::uint32_t max_cells = 0x7fff'ffff;
inline constexpr std::uint32_t max_channel = 0x7fff'ffff;
inline constexpr double max_value = 1e100;  ///< in magnitude; no sum can overflow

/// A sum counts as 0 up to this share of its terms' magnitudes. So 0.1 + 0.2 - 0.3 is 0, in whatever order it is added.
inline constexpr double cancellation = 1e-12;

/// The distance between the positions of a cell and the one below it.
inline constexpr std::uint64_t one_row = std::uint64_t{1} << 32;

struct cell {
  std::uint64_t module;
  std::uint64_t position;  ///< channel1 * one_row + channel0
  double value;

  static constexpr cell at(std::uint64_t module, std::uint32_t channel0, std::uint32_t channel1, double value) {
    return {module, channel1 * one_row + channel0, value};
  }
  constexpr std::uint32_t channel0() const { return static_cast<std::uint32_t>(position % one_row); }
  constexpr std::uint32_t channel1() const { return static_cast<std::uint32_t>(position / one_row); }
  bool operator==(const cell&) const = default;
};

struct cluster {
  std::uint32_t first_cell;  ///< an index into the sorted cells, which gives the module
  std::uint32_t num_cells;
  double value;
  double channel0, channel1;  ///< the mean weighted by value, or the plain mean where `value` is 0
};

/// Orders cells by module and position, and makes one of those that repeat by adding their values.
void sort_and_merge(std::vector<cell>& cells);

}  // namespace clusters
