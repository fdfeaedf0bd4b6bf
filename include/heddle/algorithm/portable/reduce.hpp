// Groups reduce shares of the input, and further launches their results. The pairing of operands depends on the length
// and the types alone, so this reduction gives the same bits everywhere.
#pragma once

#include <heddle/algorithm/portable/tile.hpp>

namespace heddle::detail::algorithm {

/// Writes `init`, if any, and `*total` combined to the group's place in `out`.
template <class T, class Op>
HEDDLE_DETAIL_FN void finish_share(const auto& group, const T* total, T* out, const running<T>& init, const Op& op) {
  group.single([&] {
    running<T> result = init;
    result.add(*total, op);
    out[group.get_group_linear_id()] = *result;
  });
}

/// For operators that commute: each item runs down a column of the group's share, straight from global memory.
template <class Tile>
struct reduce_columns {
  template <class T, class In, class Op>
  HEDDLE_FN void operator()(auto group, In in, std::size_t n, std::size_t share, T* out, running<T> init, const Op& op,
                            T* sums) const {
    std::size_t first = group.get_group_linear_id() * share;
    const std::size_t end = lesser(first + share, n);
    auto sum = heddle::private_memory<T>(group, neutral<Op, T>());
    for (; end - first >= Tile::size; first += Tile::size) {
      group.parallel_for_work_item(no_barrier, [&](auto item) {
        const In column = in + first + item.get_local_linear_id();
        T own = sum(item);
        HEDDLE_UNROLL
        for (std::size_t k = 0; k < Tile::each; ++k) own = detail::combine(op, own, column[k * Tile::items]);
        sum(item) = own;
      });
    }
    group.parallel_for_work_item(no_barrier, end - first, [&](auto item) {
      sum(item) = detail::combine(op, sum(item), in[first + item.get_local_id(0)]);
    });
    group.parallel_for_work_item([&](auto item) { sums[item.get_local_linear_id()] = sum(item); });
    HEDDLE_UNROLL
    for (std::uint32_t half = Tile::items / 2; half != 0; half /= 2) {
      group.parallel_for_work_item(half, [&](auto item) {
        const std::size_t i = item.get_local_id(0);
        sums[i] = detail::combine(op, sums[i], sums[i + half]);
      });
    }
    algorithm::finish_share(group, sums, out, init, op);
  }
};

/// For any operator: a tile goes through local memory, so that each item gets consecutive elements.
template <class Tile>
struct reduce_in_order {
  template <class T, class In, class Op>
  HEDDLE_FN void operator()(auto group, In in, std::size_t n, T* out, running<T> init, const Op& op, T* local,
                            T* sums) const {
    const std::size_t first = group.get_group_linear_id() * Tile::size;
    const std::uint32_t count = Tile::count(first, n);
    algorithm::load_tile<Tile>(group, local, in + first, count);
    group.parallel_for_work_item([&](auto item) {
      sums[item.get_local_linear_id()] = fold_own<Tile, T>(item, count, [&](std::uint32_t j) { return local[j]; }, op);
    });
    algorithm::scan_by_network(group, sums, Tile::busy(count), op);
    algorithm::finish_share(group, sums + Tile::busy(count) - 1, out, init, op);
  }
};

/// Writes the total of each `local_tiling` tile.
template <class B, class L, class T, class In, class Op>
void reduce_tiles(const portable<B, L>& on, const In& in, std::size_t n, T* out, const running<T>& init, const Op& op) {
  using tile = local_tiling<sizeof(T)>;
  on.template launch<tile::items>(tile::tiles(n), reduce_in_order<tile>{}, in, n, out, init, op,
                                  local_memory<T[tile::size]>(), local_memory<T[tile::items]>());
}

template <class B, class L, class T, class In, class F, class Op>
void run_reduce(const portable<B, L>& on, const mapped<T, In, F>& in, std::size_t n, T* out, const T& init,
                const Op& op) {
  using column_tile = tiling<256, 16>;
  constexpr std::size_t most_shares = 1024;  // about what a GPU runs at once
  const std::size_t share =
      known_operator<Op, T> ? round_up(ceil_div(n, most_shares), 4 * column_tile::size) : local_tiling<sizeof(T)>::size;
  const std::size_t groups = ceil_div(n, share);
  const scratch<T> partial{on.q, groups == 1 ? 0 : groups};
  T* const to = groups == 1 ? out : partial.data();
  const running<T> start = groups == 1 ? running<T>{init} : running<T>{};
  if constexpr (known_operator<Op, T>) {
    on.template launch<column_tile::items>(groups, reduce_columns<column_tile>{}, in, n, share, to, start, op,
                                           local_memory<T[column_tile::items]>());
  } else {
    algorithm::reduce_tiles(on, in, n, to, start, op);
  }
  if (groups > 1) algorithm::run_reduce(on, mapped<T, T, unchanged>{to, {}}, groups, out, init, op);
}

}  // namespace heddle::detail::algorithm
