#include "plate.hpp"

#include <cmath>
#include <numbers>

namespace heat {
namespace {

/// A Gaussian on a rod with cold ends at 0 and `length`: the ends act as mirrors that negate it.
double between_mirrors(double x, double centre, double variance, double length) {
  const auto bell = [&](double distance) { return std::exp(-distance * distance / (2 * variance)); };
  const int images = 1 + static_cast<int>(5 * std::sqrt(variance) / length);  // the rest are over 10 deviations away
  double sum = 0;
  for (int k = -images; k <= images; ++k) sum += bell(x - centre - 2 * k * length) - bell(x + centre - 2 * k * length);
  return sum;
}

}  // namespace

std::vector<double> plate::exact(double time, std::size_t first, std::size_t count) const {
  constexpr int spots = 34;
  const double h = spacing(), width = (columns + 1) * h, height = (rows + 1) * h;
  std::vector<double> field(count * columns), across(columns);
  for (int spot = 0; spot < spots; ++spot) {
    const double radius = 0.46 * std::sqrt((spot + 0.5) / spots),
                 angle = 2 * std::numbers::pi * std::numbers::phi * spot;
    const double x = (0.5 + radius * std::cos(angle)) * width, y = (0.5 + radius * std::sin(angle)) * height;
    const double at_start = std::pow(0.06 - 0.07 * radius, 2), variance = at_start + 2 * time;
    for (std::size_t j = 0; j < columns; ++j) across[j] = between_mirrors((j + 1) * h, x, variance, width);
    for (std::size_t i = 0; i < count; ++i) {
      const double down = at_start / variance * between_mirrors((first + i + 1) * h, y, variance, height);
      for (std::size_t j = 0; j < columns; ++j) field[i * columns + j] += down * across[j];
    }
  }
  return field;
}

}  // namespace heat
