// Scans, and the selections that build on them. Each reads its input once.
#pragma once

#include <heddle/algorithm/portable/chain.hpp>
#include <heddle/algorithm/portable/reduce.hpp>

namespace heddle::detail::algorithm {

// The two ways in which a group learns what comes before its items. `resolve` takes each item's own sum. It leaves the
// earlier tiles combined in `sums[0]`, and the items up to i combined in `sums[1 + i]`, and ends with a barrier.

/// From the groups that run beside it.
template <class T>
struct by_look_back : chain<T> {
  using chain<T>::chain;

  template <class Op>
  HEDDLE_DETAIL_FN void resolve(const auto& group, std::size_t tile, const auto& own, T* sums, const Op& op) const {
    const auto scanned = heddle::inclusive_scan_with_total(group, own, op);
    group.parallel_for_work_item(no_barrier,
                                 [&](auto item) { sums[1 + item.get_local_linear_id()] = scanned.values(item); });
    this->look_back(group, tile, scanned.total, sums, op);
  }
};

/// From earlier launches, with the same pairing of operands everywhere.
template <class T>
struct by_totals {
  const T* through_tile;

  HEDDLE_DETAIL_FN std::size_t take_tile(const auto& group) const { return group.get_group_linear_id(); }

  template <class Op>
  HEDDLE_DETAIL_FN void resolve(const auto& group, std::size_t tile, const auto& own, T* sums, const Op& op) const {
    group.parallel_for_work_item([&](auto item) {
      sums[1 + item.get_local_linear_id()] = own(item);
      if (item.get_local_linear_id() == 0 && tile != 0) sums[0] = through_tile[tile - 1];
    });
    algorithm::scan_by_network(group, sums + 1, group.get_local_linear_range(), op);
  }
};

/// `init` and all that `resolve` found before an item.
template <class T, class Op>
HEDDLE_DETAIL_FN running<T> sum_before(const concepts::item auto& item, std::size_t tile, running<T> init,
                                       const T* sums, const Op& op) {
  if (tile != 0) init.add(sums[0], op);
  if (item.get_local_linear_id() != 0) init.add(sums[item.get_local_linear_id()], op);
  return init;
}

/// A scan is exclusive if it has an initial value.
template <class Tile>
struct scan_tiles {
  template <class T, class In, class Op>
  HEDDLE_FN void operator()(auto group, const auto& prefixes, In in, view<T> out, running<T> init, const Op& op,
                            T* local, T* sums) const {
    const std::size_t tile = prefixes.take_tile(group);
    const std::size_t first = tile * Tile::size;
    const std::uint32_t count = Tile::count(first, out.size());
    algorithm::load_tile<Tile>(group, local, in + first, count);
    auto own = heddle::private_memory<T>(group);
    group.parallel_for_work_item(no_barrier, [&](auto item) {
      own(item) = fold_own<Tile, T>(item, count, [&](std::uint32_t j) { return local[j]; }, op);
    });
    prefixes.resolve(group, tile, own, sums, op);
    group.parallel_for_work_item([&](auto item) {
      running<T> sum = algorithm::sum_before(item, tile, init, sums, op);
      Tile::blocked(item, count, [&](std::uint32_t, std::uint32_t j) {
        const T before = *sum;
        sum.add(local[j], op);
        local[j] = init.any ? before : *sum;
      });
    });
    algorithm::store_tile<Tile>(group, out.data() + first, local, count);
  }
};

template <class B, class L, class Prefixes, class In, class T, class Init, class Op>
void launch_scan(const portable<B, L>& on, const Prefixes& prefixes, const In* in, view<T> out, const Init& init,
                 const Op& op) {
  using tile = local_tiling<sizeof(T)>;
  on.template launch<tile::items>(tile::tiles(out.size()), scan_tiles<tile>{}, prefixes,
                                  mapped<T, In, unchanged>{in, {}}, out, running<T>{init}, op,
                                  local_memory<T[tile::size]>(), local_memory<T[1 + tile::items]>());
}

template <class B, class L, class In, class T, class Init, class Op>
void run_scan(const portable<B, L>& on, const In* in, view<T> out, const Init& init, const Op& op) {
  const scratch<std::uint64_t> words{on.q, chain<T>::words_for(local_tiling<sizeof(T)>::tiles(out.size()))};
  algorithm::launch_scan(on, by_look_back<T>{on.q, words}, in, out, init, op);
}

/// Reads the input twice: how far a look-back goes depends on timing, and so would the rounding.
template <class B, class L, class In, class T, class Init, class Op>
void run_reproducible_scan(const portable<B, L>& on, const In* in, view<T> out, const Init& init, const Op& op) {
  using tile = local_tiling<sizeof(T)>;
  const scratch<T> totals{on.q, tile::tiles(out.size()) - 1};
  if (!totals.empty()) {
    algorithm::reduce_tiles(on, mapped<T, In, unchanged>{in, {}}, totals.size() * tile::size, totals.data(),
                            running<T>{}, op);
    algorithm::run_reproducible_scan(on, totals.data(), totals.all(), no_init{}, op);
  }
  algorithm::launch_scan(on, by_totals<T>{totals.data()}, in, out, init, op);
}

/// The element before `local[j]`, in a tile that was loaded from `in[first]` on.
template <class T>
HEDDLE_DETAIL_FN const T* previous_of(const T* local, std::uint32_t j, const T* in, std::size_t first) {
  return j != 0 ? local + (j - 1) : first != 0 ? in + (first - 1) : nullptr;
}

/// Packs the kept elements in local memory, so that they leave in whole lines.
template <class Tile>
struct select_tiles {
  template <class T, class Keep>
  HEDDLE_FN void operator()(auto group, const chain<std::size_t>& counts, view<const T> in, T* out, std::size_t* total,
                            const Keep& keep, T* local, std::size_t* before) const {
    const std::size_t tile = counts.take_tile(group);
    const std::size_t first = tile * Tile::size;
    const std::uint32_t count = Tile::count(first, in.size());
    group.wait_for(group.async_work_group_copy(local, in.data() + first, count));

    auto values = heddle::private_memory<T[Tile::each]>(group);
    auto flags = heddle::private_memory<std::uint32_t>(group, 0);
    auto kept = heddle::private_memory<std::uint32_t>(group);
    group.parallel_for_work_item(no_barrier, [&](auto item) {
      Tile::blocked(item, count, [&](std::uint32_t k, std::uint32_t j) {
        values(item)[k] = local[j];
        if (keep(values(item)[k], algorithm::previous_of(local, j, in.data(), first))) flags(item) |= 1u << k;
      });
      kept(item) = heddle::popcount(flags(item));
    });
    const auto places = heddle::exclusive_scan_with_total(group, kept, plus<>{});
    group.parallel_for_work_item(no_barrier, [&](auto item) {
      std::uint32_t place = places.values(item);
      Tile::repeat([&](std::uint32_t k) {
        if ((flags(item) >> k & 1) != 0) local[place++] = values(item)[k];
      });
    });
    counts.look_back(group, tile, std::size_t{places.total}, before, plus<>{});

    const std::size_t offset = tile == 0 ? 0 : *before;
    algorithm::store_tile<Tile>(group, out + offset, local, places.total);
    if (first + count == in.size()) group.single([&] { *total = offset + places.total; });
  }
};

template <class B, class L, class T, class Keep>
void run_select(const portable<B, L>& on, view<const T> in, T* out, std::size_t* count, const Keep& keep) {
  using tile = local_tiling<sizeof(T)>;
  const scratch<std::uint64_t> words{on.q, chain<std::size_t>::words_for(tile::tiles(in.size()))};
  on.template launch<tile::items>(tile::tiles(in.size()), select_tiles<tile>{}, chain<std::size_t>{on.q, words}, in,
                                  out, count, keep, local_memory<T[tile::size]>(), local_memory<std::size_t>());
}

}  // namespace heddle::detail::algorithm
