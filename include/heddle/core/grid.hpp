// The shape of a launch in groups: how many groups, of what size, with which options.
#pragma once

#include <cstdint>
#include <heddle/core/range.hpp>
#include <type_traits>

namespace heddle {
namespace detail {

/// No device takes a larger group.
inline constexpr std::uint32_t max_group_items = 1024;

template <std::size_t... Extents>
struct fixed_size {
  static constexpr int dimensions = sizeof...(Extents);
  HEDDLE_DETAIL_FN constexpr operator range<dimensions>() const { return {Extents...}; }
  HEDDLE_DETAIL_FN static constexpr std::size_t size() { return (... * Extents); }
};

template <class T>
inline constexpr bool is_fixed_size = false;
template <std::size_t... Extents>
inline constexpr bool is_fixed_size<fixed_size<Extents...>> = true;

template <std::uint32_t Width>
struct sub_group_option {
  static_assert(Width >= 4 && Width <= 64 && (Width & (Width - 1)) == 0,
                "heddle: a sub-group has 4, 8, 16, 32 or 64 lanes");
};

template <class Option>
inline constexpr std::uint32_t width_in = 0;
template <std::uint32_t Width>
inline constexpr std::uint32_t width_in<sub_group_option<Width>> = Width;

template <class... Options>
inline constexpr std::uint32_t required_width = (0 + ... + width_in<Options>);

template <std::uint32_t Groups>
struct occupancy_option {
  static_assert(Groups >= 1, "heddle: min_occupancy counts groups on one compute unit, from 1");
};

template <class Option>
inline constexpr std::uint32_t occupancy_in = 0;
template <std::uint32_t Groups>
inline constexpr std::uint32_t occupancy_in<occupancy_option<Groups>> = Groups;

/// What `cooperative` adds. A front that learns it only at run time may turn it off.
struct cooperative_option {
  bool is_on = true;
};

constexpr bool makes_cooperative(cooperative_option option) { return option.is_on; }
constexpr bool makes_cooperative(auto) { return false; }

template <class T>
concept grid_option = width_in<T> != 0 || occupancy_in<T> != 0 || std::same_as<T, cooperative_option>;

/// An integer, a `range` or a `fixed`.
template <class T>
concept extent = std::integral<T> || is_fixed_size<T> || std::same_as<T, range<T::dimensions>>;

template <extent T>
using extent_type = std::conditional_t<std::integral<T>, range<1>, T>;
template <extent T>
using range_for = range<extent_type<T>::dimensions>;

template <class Extent, class GroupSize>
concept other_dimensions = extent<Extent> && !std::same_as<range_for<Extent>, range_for<GroupSize>>;

}  // namespace detail

/// A group size that the compiler knows, for the fastest code: `fixed<256>`, `fixed<8, 32>`.
template <auto... Extents>  // not std::size_t, which nvcc 13.0 hands to g++ as a cast that does not parse
inline constexpr detail::fixed_size<Extents...> fixed{};

/// A grid option that demands a sub-group width. A device without it throws at the launch.
template <std::uint32_t Width>
inline constexpr detail::sub_group_option<Width> sub_group_size{};

/// A grid option that has the compiler spend so few registers that one compute unit holds `Groups` groups at once, at
/// the price of spills if need be. It needs a `fixed<>` size, and only CUDA and HIP heed it.
template <std::uint32_t Groups>
inline constexpr detail::occupancy_option<Groups> min_occupancy{};

/// `grid{group_count, group_size, options...}`. It counts groups, not items.
template <detail::extent GroupSize, detail::grid_option... Options>
class grid {
  static_assert((0 + ... + (detail::width_in<Options> != 0)) <= 1, "heddle: a grid takes one sub_group_size");
  static_assert((0 + ... + (detail::occupancy_in<Options> != 0)) <= (detail::is_fixed_size<GroupSize> ? 1 : 0),
                "heddle: a grid takes one min_occupancy, and only with a fixed<> group size");

public:
  static constexpr int dimensions = GroupSize::dimensions;
  /// The width that the options demand; 0 leaves it to the device.
  static constexpr std::uint32_t required_sub_group_size = detail::required_width<Options...>;

  constexpr grid(const range<GroupSize::dimensions>& group_count, const GroupSize& group_size, Options... options)
      : group_count_{group_count},
        group_size_{group_size},
        is_cooperative_{(... || detail::makes_cooperative(options))} {}
  template <detail::other_dimensions<GroupSize> Count>
  constexpr grid(const Count&, const GroupSize&, Options...) {
    static_assert(detail::never<Count>, "heddle: give the group size as many dimensions as the count or the extent");
  }

  constexpr range<dimensions> get_group_range() const { return group_count_; }
  constexpr range<dimensions> get_local_range() const { return group_size_; }
  constexpr range<dimensions> get_global_range() const { return group_count_ * get_local_range(); }
  constexpr bool is_cooperative() const { return is_cooperative_; }

private:
  range<dimensions> group_count_;
  GroupSize group_size_;
  bool is_cooperative_ = false;
};

template <class Count, detail::extent GroupSize, class... Options>
grid(Count, GroupSize, Options...) -> grid<detail::extent_type<GroupSize>, Options...>;
template <class... Options>
grid(range<1>, detail::braced<1>, Options...) -> grid<range<1>, Options...>;
template <class... Options>
grid(range<2>, detail::braced<2>, Options...) -> grid<range<2>, Options...>;
template <class... Options>
grid(range<3>, detail::braced<3>, Options...) -> grid<range<3>, Options...>;

/// The same grid, whose groups can wait for each other through `get_root_group()`. A launch throws if it has more of
/// them than the `resident_groups` that `limits_for` gives for this grid.
template <class GroupSize, class... Options>
constexpr auto cooperative(const grid<GroupSize, Options...>& groups) {
  using result = grid<GroupSize, Options..., detail::cooperative_option>;
  if constexpr (detail::is_fixed_size<GroupSize>) return result{groups.get_group_range(), {}, Options{}..., {}};
  else return result{groups.get_group_range(), groups.get_local_range(), Options{}..., {}};
}

/// The smallest grid with an item for each position of `extent`.
template <detail::extent GroupSize, detail::grid_option... Options>
constexpr auto cover(detail::range_for<GroupSize> extent, GroupSize group_size, Options... options) {
  const detail::range_for<GroupSize> size = group_size;
  for (int d = 0; d < size.dimensions; ++d) {
    if (size[d] != 0) extent[d] = ceil_div(extent[d], size[d]);  // the launch refuses an empty group
  }
  return grid{extent, group_size, options...};
}
template <detail::grid_option... Options>
constexpr auto cover(range<2> extent, detail::braced<2> group_size, Options... options) {
  return cover(extent, range<2>{group_size}, options...);
}
template <detail::grid_option... Options>
constexpr auto cover(range<3> extent, detail::braced<3> group_size, Options... options) {
  return cover(extent, range<3>{group_size}, options...);
}
template <detail::extent GroupSize, detail::other_dimensions<GroupSize> Extent, class... Options>
constexpr auto cover(Extent extent, GroupSize group_size, Options... options) {
  return grid{extent, group_size, options...};  // which says what is wrong
}

}  // namespace heddle
