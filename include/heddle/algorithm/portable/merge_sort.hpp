// A stable merge sort. Groups sort their tiles; then each pass merges pairs of runs, a tile of the result per group.
// Within a tile only keys and positions move, so a value is read and written once a pass.
#pragma once

#include <heddle/algorithm/portable/tile.hpp>
#include <heddle/algorithm/sort_buffers.hpp>

namespace heddle::detail::algorithm {

/// A tile in local memory. If the keys have values, `origins` tells where in the tile each key was at first.
template <class Tile, class Key, bool HasValues>
struct merge_tile {
  /// An item's consecutive elements.
  struct row {
    row() = delete;  // so that no constructor of a key runs

    Key keys[Tile::each];
    std::uint32_t origins[Tile::each];
  };

  Key keys[Tile::size];
  std::uint16_t origins[HasValues ? Tile::size : 1];

  /// Merges an item's row from `cursor` on. The two heads stay in registers, so an element costs one load.
  /// `origin_of(j)` is that of `keys[j]`.
  HEDDLE_DETAIL_FN void merge_row(const concepts::item auto& item, std::uint32_t count, merge_cursor<std::uint32_t> at,
                                  const auto& before, const auto& origin_of, row& own) const {
    const auto key_near = [&](std::uint32_t j) { return keys[lesser(j, count - 1)]; };
    Key left = key_near(at.left), right = key_near(at.right);
    Tile::blocked(item, count, [&](std::uint32_t k, std::uint32_t) {
      const bool takes_right = at.right < at.end && (at.left >= at.middle || before(right, left));
      const std::uint32_t taken = takes_right ? at.right : at.left;
      own.keys[k] = takes_right ? right : left;
      if constexpr (HasValues) own.origins[k] = origin_of(taken);
      const Key next = key_near(taken + 1);
      if (takes_right) right = next, at.right = taken + 1;
      else left = next, at.left = taken + 1;
    });
  }

  /// Ends with a barrier.
  HEDDLE_DETAIL_FN void store_rows(const auto& group, std::uint32_t count, const auto& rows) {
    group.parallel_for_work_item([&](auto item) {
      Tile::blocked(item, count, [&](std::uint32_t k, std::uint32_t j) {
        keys[j] = rows(item).keys[k];
        if constexpr (HasValues) origins[j] = static_cast<std::uint16_t>(rows(item).origins[k]);
      });
    });
  }

  /// Writes the keys to `to` from `first` on, each with `value_of(its origin)`.
  template <class Value>
  HEDDLE_DETAIL_FN void write_out(const auto& group, std::uint32_t count, records<Key, Value> to, std::size_t first,
                                  const auto& value_of) const {
    algorithm::store_tile<Tile>(group, to.keys + first, keys, count);
    if constexpr (HasValues) {
      algorithm::copy_tile<Tile>(group, to.values + first, count,
                                 [&](std::uint32_t j) { return value_of(origins[j]); });
    }
  }
};

/// `to` may be `from` if there are no values.
template <class Tile>
struct sort_tiles {
  template <class Key, class Value, class Less, class Local>
  HEDDLE_FN void operator()(auto group, records<Key, Value> from, records<Key, Value> to, std::size_t n,
                            const Less& before, Local* tile) const {
    const std::size_t first = group.get_group_linear_id() * Tile::size;
    const std::uint32_t count = Tile::count(first, n);
    group.wait_for(group.async_work_group_copy(tile->keys, from.keys + first, count));

    auto rows = heddle::private_memory<typename Local::row>(group);
    group.parallel_for_work_item(no_barrier, Tile::busy(count), [&](auto item) {
      const std::uint32_t own = item.get_local_linear_id() * Tile::each;
      Tile::repeat([&](std::uint32_t k) {
        rows(item).keys[k] = tile->keys[lesser(own + k, lesser(own + Tile::each, count) - 1)];
        rows(item).origins[k] = own + k;
      });
      sort_row(rows(item), count - own, before);
    });
    tile->store_rows(group, count, rows);

    const auto precedes = [&](std::uint32_t i, std::uint32_t j) { return before(tile->keys[i], tile->keys[j]); };
    const auto origin_of = [&](std::uint32_t j) { return tile->origins[j]; };
    for (std::uint32_t items = 1; items < Tile::busy(count); items *= 2) {  // that hold one run
      group.parallel_for_work_item(Tile::busy(count), [&](auto item) {
        const std::uint32_t rank = item.get_local_linear_id() & (2 * items - 1);
        const std::uint32_t left = (item.get_local_linear_id() - rank) * Tile::each;
        const std::uint32_t middle = lesser(left + items * Tile::each, count);
        merge_cursor<std::uint32_t> cursor{left, middle, middle, lesser(middle + items * Tile::each, count)};
        cursor.skip(rank * Tile::each, precedes);
        tile->merge_row(item, count, cursor, before, origin_of, rows(item));
      });
      tile->store_rows(group, count, rows);
    }
    tile->write_out(group, count, to, first, [&](std::uint32_t j) { return from.values[first + j]; });
  }

  /// Sorts at most `count` elements by odd-even transposition, which is stable and indexes by constants alone.
  HEDDLE_DETAIL_FN static void sort_row(auto& row, std::uint32_t count, const auto& before) {
    const auto swap_with_next = [](auto* x) {  // nvcc 13.0's std::swap takes only literal types
      const auto first = x[0];
      x[0] = x[1];
      x[1] = first;
    };
    const auto exchange = [&](std::uint32_t k) {
      if (k + 1 >= Tile::each || k + 1 >= count || !before(row.keys[k + 1], row.keys[k])) return;
      swap_with_next(row.keys + k);
      swap_with_next(row.origins + k);
    };
    using pairs = tiling<1, (Tile::each + 1) / 2>;
    for (std::uint32_t round = 0; round < lesser(count, Tile::each); round += 2) {
      pairs::repeat([&](std::uint32_t k) { exchange(2 * k); });
      pairs::repeat([&](std::uint32_t k) { exchange(2 * k + 1); });
    }
  }
};

/// Finds the two pieces that each tile of the result is merged from, an item a tile.
template <class Tile>
struct find_pieces {
  template <class Key, class Less>
  HEDDLE_FN void operator()(auto group, const Key* keys, std::size_t n, std::size_t run, const Less& before,
                            merge_cursor<std::size_t>* pieces) const {
    group.parallel_for_work_item(no_barrier, [&](auto item) {
      const std::size_t first = item.get_global_linear_id() * Tile::size;
      if (first >= n) return;
      const auto precedes = [&](std::size_t i, std::size_t j) { return before(keys[i], keys[j]); };
      const auto begin = algorithm::merge_from(first, run, n, precedes);
      auto end = begin;
      end.skip(Tile::count(first, n), precedes);
      pieces[item.get_global_linear_id()] = {begin.left, end.left, begin.right, end.right};
    });
  }
};

template <class Tile>
struct merge_pieces {
  template <class Key, class Value, class Less, class Local>
  HEDDLE_FN void operator()(auto group, records<Key, Value> from, records<Key, Value> to, std::size_t n,
                            const merge_cursor<std::size_t>* pieces, const Less& before, Local* tile) const {
    const std::size_t first = group.get_group_linear_id() * Tile::size;
    const std::uint32_t count = Tile::count(first, n);
    const merge_cursor<std::size_t> source = pieces[group.get_group_linear_id()];
    const auto lefts = static_cast<std::uint32_t>(source.middle - source.left);
    const auto origin = [&](std::uint32_t j) { return (j < lefts ? source.left : source.right - lefts) + j; };
    algorithm::copy_tile<Tile>(group, tile->keys, count, [&](std::uint32_t j) { return from.keys[origin(j)]; });
    heddle::group_barrier(group);

    auto rows = heddle::private_memory<typename Local::row>(group);
    group.parallel_for_work_item(Tile::busy(count), [&](auto item) {
      merge_cursor<std::uint32_t> cursor{0, lefts, lefts, count};
      cursor.skip(item.get_local_linear_id() * Tile::each,
                  [&](std::uint32_t i, std::uint32_t j) { return before(tile->keys[i], tile->keys[j]); });
      tile->merge_row(item, count, cursor, before, unchanged{}, rows(item));
    });
    tile->store_rows(group, count, rows);
    tile->write_out(group, count, to, first, [&](std::uint32_t j) { return from.values[origin(j)]; });
  }
};

template <class B, class L, class Key, class Value, class Less>
void run_merge_sort(const portable<B, L>& on, records<Key, Value> data, std::size_t n, const Less& before) {
  constexpr bool has_values = records<Key, Value>::has_values;
  using tile = local_tiling<sizeof(Key) + (has_values ? 4 : 0), 20 << 10>;  // an origin takes a whole register
  const auto local = local_memory<merge_tile<tile, Key, has_values>>();
  const std::size_t tiles = tile::tiles(n);
  sort_buffers<Key, Value> buffers{on.q, data, n};
  const scratch<merge_cursor<std::size_t>> pieces{on.q, tiles};

  // Before an even number of passes the tiles stay where they are, so that the last pass brings the result home.
  const bool in_place = !has_values && std::bit_width(tiles - 1) % 2 == 0;
  on.template launch<tile::items>(tiles, sort_tiles<tile>{}, data, in_place ? data : buffers.to, n, before, local);
  if (!in_place) buffers.flip();
  for (std::size_t run = tile::size; run < n; run *= 2, buffers.flip()) {
    on.template launch<64>(ceil_div<std::size_t>(tiles, 64), find_pieces<tile>{}, buffers.from.keys, n, run, before,
                           pieces.data());
    on.template launch<tile::items, 4>(tiles, merge_pieces<tile>{}, buffers.from, buffers.to, n, pieces.data(), before,
                                       local);
  }
  buffers.finish(on.q);
}

}  // namespace heddle::detail::algorithm
