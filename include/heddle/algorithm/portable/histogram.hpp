#pragma once

#include <algorithm>
#include <heddle/algorithm/portable/tile.hpp>

namespace heddle::detail::algorithm {

using local_counter = atomic_ref<std::uint32_t, memory_order::relaxed, memory_scope::work_group>;

/// The elements that each group counts in local memory: whole tiles, and too few for a counter to overflow.
template <class Tile>
std::size_t share_to_count(const device_info& device, std::size_t n) {
  constexpr std::size_t groups_per_unit = 4;
  constexpr std::size_t longest_share = std::size_t{1} << 31;
  return lesser(round_up(ceil_div(n, groups_per_unit * device.compute_units), Tile::size), longest_share);
}

/// Calls `count(x)` for each element of a tile. All its loads come before the first atomic operation.
template <class Tile, class T, class Count>
HEDDLE_DETAIL_FN void count_tile(const auto& group, const T* in, std::uint32_t size, const Count& count) {
  group.parallel_for_work_item(no_barrier, [&](auto item) {
    auto own = zeroed<T[Tile::each]>();
    Tile::striped(item, size, [&](std::uint32_t k, std::uint32_t j) { own.value[k] = in[j]; });
    Tile::striped(item, size, [&](std::uint32_t k, std::uint32_t) { count(own.value[k]); });
  });
}

/// Each group counts its share in `local` bins, if there are any, and then adds those to the result.
template <class Tile>
struct histogram_shares {
  template <class T, class Count, class BinOf>
  HEDDLE_FN void operator()(auto group, view<const T> in, std::size_t share, view<Count> bins, const BinOf& bin_of,
                            view<std::uint32_t> local) const {
    const std::size_t begin = group.get_group_linear_id() * share;
    const std::size_t end = lesser(begin + share, in.size());
    const auto count_share = [&](const auto& add_one) {
      for (std::size_t first = begin; first < end; first += Tile::size) {
        algorithm::count_tile<Tile>(group, in.data() + first, Tile::count(first, end), [&](T& x) {
          if (const auto bin = static_cast<std::size_t>(bin_of(x)); bin < bins.size()) add_one(bin);
        });
      }
    };
    if (local.empty()) return count_share([&](std::size_t bin) { atomic_ref<Count>{bins[bin]}.fetch_add(1); });

    group.parallel_for_work_item(local.size(), [&](auto item) { local[item.get_local_id(0)] = 0; });
    count_share([&](std::size_t bin) { local_counter{local[bin]}.fetch_add(1); });
    heddle::group_barrier(group);
    group.parallel_for_work_item(no_barrier, local.size(), [&](auto item) {
      const std::size_t bin = item.get_local_id(0);
      if (local[bin] != 0) atomic_ref<Count>{bins[bin]}.fetch_add(static_cast<Count>(local[bin]));
    });
  }
};

template <class B, class L, class T, class Count, class BinOf>
void run_histogram(const portable<B, L>& on, view<const T> in, view<Count> bins, const BinOf& bin_of) {
  using tile = tiling<256, (sizeof(T) <= 8 ? 8 : 1)>;
  const device_info& device = on.info();
  const std::size_t share = algorithm::share_to_count<tile>(device, in.size());
  const bool is_local = bins.size() <= lesser(share, device.max_local_memory / 2 / sizeof(std::uint32_t));
  on.template launch<tile::items>(ceil_div(in.size(), share), histogram_shares<tile>{}, in, share, bins, bin_of,
                                  local_memory<std::uint32_t>(is_local ? bins.size() : 0));
}

}  // namespace heddle::detail::algorithm
