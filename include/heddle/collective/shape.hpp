// A group's size as kernels see it: constants for `fixed<>`, otherwise numbers that divide cheaply.
#pragma once

#include <heddle/core/grid.hpp>

namespace heddle::detail {

template <class GroupSize>
class shape;

template <std::size_t... Extents>
class shape<fixed_size<Extents...>> {
public:
  static constexpr int dimensions = sizeof...(Extents);
  static constexpr bool is_fixed = true;
  /// The most items that a group of this type has. (A size outside 1 to 1024 compiles, and throws at the launch.)
  static constexpr auto capacity =
      static_cast<std::uint32_t>((... * Extents) == 0 ? 1 : lesser<std::size_t>((... * Extents), max_group_items));

  constexpr explicit shape(const range<dimensions>&) {}

  HEDDLE_DETAIL_FN static constexpr std::uint32_t size() { return capacity; }
  HEDDLE_DETAIL_FN static constexpr range<dimensions> extents() { return {(Extents == 0 ? 1 : Extents)...}; }
  HEDDLE_DETAIL_FN static constexpr std::uint32_t divide(std::uint32_t n, int d) {
    return n / static_cast<std::uint32_t>(extents()[d]);
  }
};

template <int N>
class shape<range<N>> {
public:
  static constexpr int dimensions = N;
  static constexpr bool is_fixed = false;
  static constexpr std::uint32_t capacity = max_group_items;

  /// `extents` has passed the launch's checks.
  constexpr explicit shape(const range<N>& extents) : size_{static_cast<std::uint16_t>(extents.size())} {
    for (int d = 0; d < N; ++d) {
      extents_[d] = static_cast<std::uint16_t>(extents[d]);
      reciprocals_[d] = ceil_div<std::uint32_t>(1U << fraction_bits, extents_[d]);
    }
  }

  HEDDLE_DETAIL_FN constexpr std::uint32_t size() const { return N == 1 ? extents_[0] : size_; }
  HEDDLE_DETAIL_FN constexpr range<N> extents() const {
    range<N> all;
    for_dimensions<N>([&](int d) { all[d] = extents_[d]; });
    return all;
  }
  /// n / extents()[d] by one multiplication; exact while both are at most 1024.
  HEDDLE_DETAIL_FN constexpr std::uint32_t divide(std::uint32_t n, int d) const {
    return n * reciprocals_[d] >> fraction_bits;
  }

private:
  static constexpr int fraction_bits = 20;

  // Sixteen bits tell the vectoriser that sums of local ids do not wrap.
  std::uint16_t size_;
  std::uint16_t extents_[N]{};
  std::uint32_t reciprocals_[N]{};
};

/// The local id of the item with this local linear id, in 32-bit arithmetic.
template <class Shape>
HEDDLE_DETAIL_FN constexpr id<Shape::dimensions> local_id_of(const Shape& shape, std::uint32_t item) {
  id<Shape::dimensions> position;
  for_dimensions<Shape::dimensions, 1>([&](int step) {
    const int d = Shape::dimensions - step;
    const std::uint32_t rest = shape.divide(item, d);
    const auto extent = static_cast<std::uint32_t>(shape.extents()[d]);
    position[d] = Shape::is_fixed ? item % extent : item - rest * extent;  // `%` shows the compiler its bounds
    item = rest;
  });
  position[0] = item;
  return position;
}

}  // namespace heddle::detail
