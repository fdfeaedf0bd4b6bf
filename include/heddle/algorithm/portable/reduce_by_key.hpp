// One pass: a scan, with a decoupled look-back, of the runs begun so far and the values of the last of them.
#pragma once

#include <heddle/algorithm/portable/chain.hpp>

namespace heddle::detail::algorithm {

/// A count of 64 bits that asks no alignment of the stretch around it, which then takes fewer words in a chain.
class split_count {
public:
  HEDDLE_DETAIL_FN split_count(std::uint64_t n)
      : low_{static_cast<std::uint32_t>(n)}, high_{static_cast<std::uint32_t>(n >> 32)} {}
  HEDDLE_DETAIL_FN operator std::uint64_t() const { return std::uint64_t{high_} << 32 | low_; }

private:
  std::uint32_t low_, high_;
};

/// A tile is reduced on its own, as if its first element started a run. Its runs are packed in local memory, so that
/// they leave in whole lines. Only the first of them may need values from earlier tiles.
template <class Tile, class Key, class Value, class Op>
struct reduce_runs {
  using prefix = stretch<Value, split_count>;

  chain<prefix> prefixes;
  view<const Key> keys;
  const Value* values;
  run_writer<Key, Value> writer;
  join_stretches<Op> join;

  HEDDLE_FN void operator()(auto group, Key* local_keys, Value* local_values, prefix* before) const {
    const std::size_t tile = prefixes.take_tile(group);
    const std::size_t first = tile * Tile::size;
    const std::uint32_t count = Tile::count(first, keys.size());
    const auto loading_keys = group.async_work_group_copy(local_keys, keys.data() + first, count);
    const auto loading_values = group.async_work_group_copy(local_values, values + first, count);
    const std::uint32_t continued = tile != 0 && keys[first - 1] == keys[first] ? 1 : 0;
    group.wait_for(loading_keys, loading_values);

    const auto total = pack_runs(group, local_keys, local_values, count);
    const std::uint32_t runs = total.runs;
    prefixes.look_back(group, tile, prefix{runs - continued, total.open}, before, join);

    // The last run stays open, for the next tile to write.
    const bool is_last = first + count == keys.size();
    const std::size_t first_run = tile == 0 ? 0 : before->runs - continued;
    group.parallel_for_work_item(no_barrier, runs, [&](auto item) {
      const std::uint32_t run = item.get_local_linear_id();
      Value result = local_values[run];
      if (run < continued) result = detail::combine(join.op, before->open, result);
      else writer.out.keys[first_run + run] = local_keys[run];
      if (run + 1 < runs || is_last) writer.out.values[first_run + run] = result;
      if (run != 0) return;
      if (tile != 0 && continued == 0) writer.out.values[first_run - 1] = before->open;
      if (is_last) *writer.count = first_run + runs;
    });
  }

  /// Overwrites the tile with the key and the result of each run, and needs a barrier after it. Gives the number of
  /// runs and, if the tile is whole, the last one's result.
  HEDDLE_DETAIL_FN stretch<Value, std::uint32_t> pack_runs(const auto& group, Key* local_keys, Value* local_values,
                                                           std::uint32_t count) const {
    using part = stretch<Value, std::uint32_t>;
    const part filler{0, local_values[0]};
    auto own_keys = heddle::private_memory<own_elements<Key, Tile>>(group);
    auto own_values = heddle::private_memory<own_elements<Value, Tile>>(group);
    auto starts = heddle::private_memory<std::uint32_t>(group, 0);
    auto own = heddle::private_memory<part>(group, filler);
    group.parallel_for_work_item(no_barrier, [&](auto item) {
      Value& open = own(item).open;
      Tile::blocked(item, count, [&](std::uint32_t k, std::uint32_t j) {
        const Key& key = own_keys(item)[k] = local_keys[j];
        const Value& value = own_values(item)[k] = local_values[j];
        const bool is_start = k == 0 ? j == 0 || !(local_keys[j - 1] == key) : !(own_keys(item)[k - 1] == key);
        if (is_start) starts(item) |= 1u << k;
        open = k == 0 || is_start ? value : detail::combine(join.op, open, value);
      });
      own(item).runs = heddle::popcount(starts(item));
    });
    const auto earlier = heddle::exclusive_scan_with_total(group, own, filler, join);
    group.parallel_for_work_item(no_barrier, Tile::busy(count), [&](auto item) {
      std::uint32_t run = earlier.values(item).runs;
      Value open = earlier.values(item).open;
      Tile::blocked(item, count, [&](std::uint32_t k, std::uint32_t j) {
        if ((starts(item) >> k & 1) != 0) {
          if (j != 0) local_values[run - 1] = open;
          local_keys[run++] = own_keys(item)[k];
          open = own_values(item)[k];
        } else {
          open = detail::combine(join.op, open, own_values(item)[k]);
        }
      });
      if (item.get_local_linear_id() + 1 == Tile::busy(count)) local_values[run - 1] = open;
    });
    return earlier.total;
  }
};

template <class B, class L, class Key, class Value, class Op>
void run_reduce_by_key(const portable<B, L>& on, view<const Key> keys, const Value* values,
                       const run_writer<Key, Value>& writer, const Op& op) {
  using tile = local_tiling<sizeof(Key) + sizeof(Value), 40 << 10>;
  using kernel = reduce_runs<tile, Key, Value, Op>;
  using prefix = typename kernel::prefix;
  const scratch<std::uint64_t> words{on.q, chain<prefix>::words_for(tile::tiles(keys.size()))};
  on.template launch<tile::items, 4>(tile::tiles(keys.size()), kernel{{on.q, words}, keys, values, writer, {op}},
                                     local_memory<Key[tile::size]>(), local_memory<Value[tile::size]>(),
                                     local_memory<prefix>());
}

}  // namespace heddle::detail::algorithm
