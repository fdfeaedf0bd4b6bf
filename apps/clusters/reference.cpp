#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>

namespace clusters {
namespace {

cluster measure(std::span<const cell> cells, const std::vector<std::uint32_t>& members) {
  cluster c{members.front(), static_cast<std::uint32_t>(members.size()), 0, 0, 0};
  double magnitude = 0;
  for (const std::uint32_t i : members) {
    c.value += cells[i].value;
    magnitude += std::fabs(cells[i].value);
  }
  if (std::fabs(c.value) <= cancellation * magnitude) c.value = 0;
  for (const std::uint32_t i : members) {
    const double share = c.value == 0 ? 1. / c.num_cells : cells[i].value / c.value;
    c.channel0 += share * cells[i].channel0();
    c.channel1 += share * cells[i].channel1();
  }
  return c;
}

std::string describe(const cluster& c) {
  using std::to_string;
  return to_string(c.num_cells) + " cells from cell " + to_string(c.first_cell) + " with value " + to_string(c.value) +
         " at (" + to_string(c.channel0) + ", " + to_string(c.channel1) + ")";
}

}  // namespace

std::vector<cell> generate_event(std::uint32_t modules, std::uint64_t seed) {
  std::mt19937_64 random{seed};
  const auto below = [&](std::uint32_t n) { return static_cast<std::uint32_t>(random() % n); };
  std::vector<cell> cells;
  for (std::uint32_t m = 0; m < modules; ++m) {
    const std::uint64_t module = random();
    for (std::uint32_t tracks = 1 + below(below(20) == 0 ? 150 : 6); tracks != 0; --tracks) {
      std::uint32_t x = 8 + below(320);
      std::uint32_t y = below(1280);
      for (std::uint32_t steps = 1 + below(7); steps != 0; --steps, x += below(3) - 1, y += below(2)) {
        cells.push_back(cell::at(module, x, y, (1 + below(1000)) / 1000.));
      }
    }
  }
  std::ranges::shuffle(cells, random);
  return cells;
}

std::vector<cell> generate_spiral(std::uint64_t module, std::uint32_t length) {
  const auto centre = static_cast<std::uint32_t>(std::sqrt(length)) + 4;
  std::uint32_t place[2] = {centre, centre};
  std::vector<cell> cells;
  for (std::uint32_t side = 0; cells.size() < length; ++side) {
    for (std::uint32_t steps = side / 2 * 2 + 2; steps != 0 && cells.size() < length; --steps) {
      cells.push_back(cell::at(module, place[0], place[1], 1 + steps % 7));
      place[side % 2] += side % 4 < 2 ? 1 : -1;
    }
  }
  return cells;
}

std::vector<cluster> flood_fill(std::span<const cell> cells) {
  const auto place = [](const cell& c) { return std::pair{c.module, c.position}; };
  std::vector<cluster> clusters;
  std::vector<bool> reached(cells.size());
  std::vector<std::uint32_t> members;
  for (std::uint32_t seed = 0; seed < cells.size(); ++seed) {
    if (reached[seed]) continue;
    reached[seed] = true;
    members = {seed};
    for (std::size_t next = 0; next < members.size(); ++next) {
      const cell own = cells[members[next]];
      for (std::uint32_t y = std::max(own.channel1(), 1U) - 1; y <= own.channel1() + 1; ++y) {
        const auto from = place(cell::at(own.module, std::max(own.channel0(), 1U) - 1, y, 0));
        const auto to = place(cell::at(own.module, own.channel0() + 1, y, 0));
        auto i = static_cast<std::uint32_t>(std::ranges::lower_bound(cells, from, {}, place) - cells.begin());
        for (; i < cells.size() && place(cells[i]) <= to; ++i) {
          if (!reached[i]) members.push_back(i);
          reached[i] = true;
        }
      }
    }
    clusters.push_back(measure(cells, members));
  }
  return clusters;
}

void require_same(std::span<const cluster> found, std::span<const cluster> expected) {
  const auto close = [](double a, double b, double floor) { return std::fabs(a - b) <= floor + 1e-9 * std::fabs(b); };
  const auto [a, b] = std::ranges::mismatch(found, expected, [&](const cluster& x, const cluster& y) {
    return x.first_cell == y.first_cell && x.num_cells == y.num_cells && close(x.value, y.value, 0) &&
           close(x.channel0, y.channel0, 1e-6) && close(x.channel1, y.channel1, 1e-6);
  });
  if (a == found.end() && b == expected.end()) return;
  throw std::runtime_error{"cluster " + std::to_string(a - found.begin()) + " has " +
                           (a == found.end() ? "no cells" : describe(*a)) + ", but should have " +
                           (b == expected.end() ? "none" : describe(*b))};
}

}  // namespace clusters
