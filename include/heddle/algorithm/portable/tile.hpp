// The portable algorithms are group-form kernels in which a group works on a tile of consecutive elements.
#pragma once

#include <bit>
#include <heddle/algorithm/scratch.hpp>
#include <heddle/algorithm/serial.hpp>
#include <heddle/heddle.hpp>

namespace heddle::detail::algorithm {

/// Selects the portable `run_` functions, compiled for one back end of a file's set. A back end with faster ones
/// derives from it, and overloads those.
template <class Backends, class Launcher>
struct portable {
  struct only : backend_list<Launcher> {};

  const queue& q;

  const device_info& info() const {
    const device own = q.get_device();
    return own.info();  // a device lasts as long as the program
  }

  const portable& portably() const { return *this; }

  /// The version of a HEDDLE_LAMBDA that runs here.
  template <class F>
  static const auto& lambda(const F& f) {
    return lambda_for<Launcher::runs_device_code>(f);
  }

  /// `Occupancy`, if any, is the grid's `min_occupancy`.
  template <std::uint32_t Items, std::uint32_t... Occupancy, class Kernel, class... Args>
  void launch(std::size_t groups, const Kernel& kernel, const Args&... args) const {
    q.template parallel_for_work_group<only>(grid{groups, fixed<Items>, occupancy_option<Occupancy>{}...}, kernel,
                                             args...);
  }
};

/// `Items` items with `Each` elements each.
template <std::uint32_t Items, std::uint32_t Each>
struct tiling {
  static constexpr std::uint32_t items = Items, each = Each, size = Items * Each;

  HEDDLE_DETAIL_FN static std::size_t tiles(std::size_t n) { return ceil_div<std::size_t>(n, size); }
  /// The elements from `first` to `end` that fit in a tile.
  HEDDLE_DETAIL_FN static std::uint32_t count(std::size_t first, std::size_t end) {
    return static_cast<std::uint32_t>(lesser<std::size_t>(size, end - first));
  }
  /// The items that `blocked` gives an element. The compiler can see that they fit the group.
  HEDDLE_DETAIL_FN static std::uint32_t busy(std::uint32_t count) { return lesser(ceil_div(count, each), items); }

  /// Calls `f(k, j)` for the item's k-th element j < count. Neighbours take neighbours, which suits global memory.
  template <class F>
  HEDDLE_DETAIL_FN static void striped(const concepts::item auto& item, std::uint32_t count, const F& f) {
    strided(item.get_local_linear_id(), items, count, f);
  }
  /// The same with consecutive elements for each item, which keeps their order.
  template <class F>
  HEDDLE_DETAIL_FN static void blocked(const concepts::item auto& item, std::uint32_t count, const F& f) {
    strided(item.get_local_linear_id() * each, 1, count, f);
  }

  template <class F>
  HEDDLE_DETAIL_FN static void strided(std::uint32_t first, std::uint32_t step, std::uint32_t count, const F& f) {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
    if (count == size) {  // with no test between them, all of an item's loads are in flight together
      return repeat([&](std::uint32_t k) { f(k, first + k * step); });
    }
#endif
    repeat([&](std::uint32_t k) {
      if (first + k * step < count) f(k, first + k * step);
    });
  }

  /// Calls `f(k)` for k < each; unrolled on a GPU alone, where that keeps arrays in registers.
  template <class F>
  HEDDLE_DETAIL_FN static void repeat(const F& f) {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
    HEDDLE_UNROLL
#endif
    for (std::uint32_t k = 0; k < each; ++k) f(k);
  }
};

template <std::size_t Bytes, std::size_t Room>
struct local_tiling_for {
  static_assert(Bytes <= 4096, "heddle: an algorithm's elements may have at most 4096 bytes");
  static constexpr std::uint32_t items = std::bit_floor(lesser<std::size_t>(256, 16384 / Bytes));
  static constexpr std::uint32_t fit = lesser<std::size_t>(32, Room / (items * Bytes));
  using type = tiling<items, (fit < 2 ? 1 : (fit - 2) | 1)>;
};
/// A tile of about `Room` bytes of local memory. `each` is odd, so that blocked accesses meet no bank twice, and
/// under 32. It depends on nothing but the size of an element: reproducible results rest on that.
template <std::size_t Bytes, std::size_t Room = 24576>
using local_tiling = typename local_tiling_for<Bytes, Room>::type;

/// An item's elements in a `private_memory`, which then runs none of their constructors.
template <class T, class Tile>
struct own_elements {
  own_elements() = delete;

  HEDDLE_DETAIL_FN T& operator[](std::uint32_t k) { return of[k]; }

  T of[Tile::each];
};

/// Brings `count` elements into local memory, and ends with a barrier.
template <class Tile, class T, class In>
HEDDLE_DETAIL_FN void load_tile(const auto& group, T* local, const In& in, std::uint32_t count) {
  if constexpr (std::same_as<In, mapped<T, T, unchanged>>) {
    group.wait_for(group.async_work_group_copy(local, in.data, count));
  } else {
    group.parallel_for_work_item(
        [&](auto item) { Tile::striped(item, count, [&](std::uint32_t, std::uint32_t j) { local[j] = in[j]; }); });
  }
}

/// Sets `out[j] = element(j)` for j < count. All of an item's loads come before its first store, which might alias
/// them.
template <class Tile, class T, class Element>
HEDDLE_DETAIL_FN void copy_tile(const auto& group, T* out, std::uint32_t count, const Element& element) {
  group.parallel_for_work_item(no_barrier, [&](auto item) {
    if constexpr (sizeof(T[Tile::each]) <= 256) {
      auto own = zeroed<T[Tile::each]>();
      Tile::striped(item, count, [&](std::uint32_t k, std::uint32_t j) { own.value[k] = element(j); });
      Tile::striped(item, count, [&](std::uint32_t k, std::uint32_t j) { out[j] = own.value[k]; });
    } else {  // too many for the registers
      Tile::striped(item, count, [&](std::uint32_t, std::uint32_t j) { out[j] = element(j); });
    }
  });
}

template <class Tile, class T>
HEDDLE_DETAIL_FN void store_tile(const auto& group, T* out, const T* local, std::uint32_t count) {
  group.parallel_for_work_item(no_barrier, [&](auto item) {
    Tile::striped(item, count, [&](std::uint32_t, std::uint32_t j) { out[j] = local[j]; });
  });
}

/// The item's own consecutive `element(j)` combined. An item past the end gives the tile's first, as a filler.
template <class Tile, class T, class Element, class Op>
HEDDLE_DETAIL_FN T fold_own(const concepts::item auto& item, std::uint32_t count, const Element& element,
                            const Op& op) {
  running<T> sum;
  Tile::blocked(item, count, [&](std::uint32_t, std::uint32_t j) { sum.add(element(j), op); });
  return sum.any ? *sum : element(0);
}

/// An inclusive scan, in place, of at most one value an item, by Sklansky's network. Unlike the group's own scan it
/// pairs the operands in the same way on every back end and at every width.
template <class T, class Op>
HEDDLE_DETAIL_FN void scan_by_network(const auto& group, T* values, std::uint32_t count, const Op& op) {
  for (std::uint32_t half = 1; half < count; half *= 2) {
    group.parallel_for_work_item(group.get_local_linear_range() / 2, [&](auto item) {
      const std::uint32_t offset = item.get_local_linear_id() & (half - 1);
      const std::uint32_t upper = 2 * (item.get_local_linear_id() - offset) + half;
      if (upper + offset < count)
        values[upper + offset] = detail::combine(op, values[upper - 1], values[upper + offset]);
    });
  }
}

}  // namespace heddle::detail::algorithm
