// A stable radix sort, lowest byte first, after Adinets and Merrill's Onesweep. One launch counts the digits of all
// bytes. Each byte then takes one pass over memory, in which a tile learns from those before it where its keys go.
#pragma once

#include <heddle/algorithm/portable/digit_chain.hpp>
#include <heddle/algorithm/portable/histogram.hpp>
#include <heddle/algorithm/sort_buffers.hpp>

namespace heddle::detail::algorithm {

/// Finds where each digit's keys start, for each byte: a group adds the keys of its share that have a lower digit.
template <class Tile, class Order>
struct count_digits {
  template <class Key>
  HEDDLE_FN void operator()(auto group, view<const Key> keys, std::size_t share, std::uint64_t* starts,
                            std::uint32_t* counts) const {
    constexpr std::size_t counters = sizeof(Key) * radix;
    const std::size_t begin = group.get_group_linear_id() * share;
    const std::size_t end = lesser(begin + share, keys.size());
    group.parallel_for_work_item(counters, [&](auto item) { counts[item.get_local_id(0)] = 0; });
    for (std::size_t first = begin; first < end; first += Tile::size) {
      algorithm::count_tile<Tile>(group, keys.data() + first, Tile::count(first, end), [&](const Key& key) {
        tiling<1, sizeof(Key)>::repeat(
            [&](std::uint32_t byte) { local_counter{counts[byte * radix + Order::digit(key, byte)]}.fetch_add(1); });
      });
    }
    heddle::group_barrier(group);
    for (std::size_t row = 0; row < counters; row += radix) {
      auto own = heddle::private_memory<std::uint32_t>(group);
      group.parallel_for_work_item(no_barrier, [&](auto item) { own(item) = counts[row + item.get_local_id(0)]; });
      const auto lower = heddle::exclusive_scan_over_group(group, own, plus<>{});
      group.parallel_for_work_item(no_barrier, [&](auto item) {
        atomic_ref<std::uint64_t>{starts[row + item.get_local_id(0)]}.fetch_add(lower(item));
      });
    }
  }
};

/// `Count` numbers of `Bits` bits, in as few registers as can hold them.
template <std::uint32_t Bits, std::uint32_t Count>
struct packed_numbers {
  static constexpr std::uint32_t in_word = 32 / Bits;

  /// Numbers are set in rising order.
  HEDDLE_DETAIL_FN void set(std::uint32_t k, std::uint32_t number) {
    words[k / in_word] = (k % in_word == 0 ? 0 : words[k / in_word]) | number << k % in_word * Bits;
  }
  HEDDLE_DETAIL_FN std::uint32_t operator[](std::uint32_t k) const {
    return (words[k / in_word] >> k % in_word * Bits) % (1u << Bits);
  }

  std::uint32_t words[ceil_div(Count, in_word)];
};

/// One pass. A group has an item for each digit. It orders its tile by digit in local memory, so that keys with the
/// same digit leave together. Their values then go the same way through the same memory, which keeps the tile long.
template <class Tile, class Order, class Key, class Value>
struct scatter_digits {
  static constexpr bool has_values = records<Key, Value>::has_values;

  struct staging {
    std::size_t shifts[radix];  ///< from a place in the tile to the place in the result, for each digit
    union {
      Key keys[Tile::size];
      Value values[Tile::size];
    };
    std::uint32_t byte;  ///< a copy, or nvcc 13.0 keeps each key's digit from counting to ranking, and spills
  };

  digit_chain chain;
  std::uint32_t byte;
  std::size_t n;
  records<Key, Value> from, to;

  /// `tallies` has `radix` counters for each sub-group.
  HEDDLE_FN void operator()(auto group, staging* stage, view<std::uint32_t> tallies) const {
    const auto each_tally = [&](const auto& item, const auto& f) {  // of the digit that this item stands for
      for (std::uint32_t s = 0; s < item.get_sub_group().get_group_linear_range(); ++s) {
        f(tallies[s * radix + item.get_local_linear_id()]);
      }
    };
    group.parallel_for_work_item(no_barrier, [&](auto item) {
      each_tally(item, [](std::uint32_t& t) { t = 0; });
      if (item.get_local_linear_id() == 0) stage->byte = byte;
    });
    const std::size_t tile = chain.take_tile(group, byte);
    const std::size_t first = tile * Tile::size;
    const std::uint32_t count = Tile::count(first, n);

    // A short tile is filled up with the last key in the order, and those copies stay at its end.
    auto keys = heddle::private_memory<Key[Tile::each]>(group);
    group.parallel_for_work_item([&](auto item) {
      load_rows(item, from.keys + first, count, Order::last(), keys(item));
      Tile::repeat([&, counted = stage->byte](std::uint32_t k) {
        local_counter{tally(tallies, item, Order::digit(keys(item)[k], counted))}.fetch_add(1);
      });
    });

    // The counts go out before the keys are ranked, so that later tiles seldom wait for them.
    auto total = heddle::private_memory<std::uint32_t>(group, 0);
    group.parallel_for_work_item(no_barrier, [&](auto item) {
      each_tally(item, [&](std::uint32_t t) { total(item) += t; });
      chain.publish(byte, tile, item.get_local_linear_id(), total(item));
    });

    // Each tally becomes the place in the tile of the first key that it counted.
    const auto start = heddle::exclusive_scan_over_group(group, total, plus<>{});
    group.parallel_for_work_item([&](auto item) {
      std::uint32_t place = start(item);
      each_tally(item, [&](std::uint32_t& t) {
        place += t;
        t = place - t;
      });
    });

    auto places = heddle::private_memory<packed_numbers<16, Tile::each>>(group);
    group.parallel_for_sub_group(no_barrier, [&](auto lanes) {
      Tile::repeat([&](std::uint32_t k) {
        const auto put = [&](const auto& item, std::uint32_t place) {
          stage->keys[place] = keys(item)[k];
          if constexpr (has_values) places(item).set(k, place);
        };
        place_row(lanes, tallies, [&](const auto& item) { return keys(item)[k]; }, put);
      });
    });

    auto values = heddle::private_memory<own_elements<Value, Tile>>(group);
    group.parallel_for_work_item([&](auto item) {
      if constexpr (has_values) load_rows(item, from.values + first, count, zeroed<Value>().value, values(item).of);
      const std::uint32_t digit = item.get_local_linear_id();
      stage->shifts[digit] = chain.look_back(byte, tile, digit, total(item)) - start(item);
    });

    auto digits = heddle::private_memory<packed_numbers<8, Tile::each>>(group, {});
    group.parallel_for_work_item(no_barrier, [&](auto item) {
      Key* const column = to.keys + item.get_local_linear_id();
      Tile::striped(item, count, [&](std::uint32_t k, std::uint32_t j) {
        const std::uint32_t digit = Order::digit(stage->keys[j], byte);
        (column + stage->shifts[digit])[k * Tile::items] = stage->keys[j];
        if constexpr (has_values) digits(item).set(k, digit);
      });
    });
    if constexpr (has_values) {
      heddle::group_barrier(group);
      group.parallel_for_work_item(
          [&](auto item) { Tile::repeat([&](std::uint32_t k) { stage->values[places(item)[k]] = values(item)[k]; }); });
      group.parallel_for_work_item(no_barrier, [&](auto item) {
        Value* const column = to.values + item.get_local_linear_id();
        Tile::striped(item, count, [&](std::uint32_t k, std::uint32_t j) {
          (column + stage->shifts[digits(item)[k]])[k * Tile::items] = stage->values[j];
        });
      });
    }
  }

  /// A sub-group has consecutive elements, and its lanes take them in rows.
  template <class T>
  HEDDLE_DETAIL_FN static void load_rows(const auto& item, const T* tile, std::uint32_t count, const T& filler,
                                         T* own) {
    constexpr std::uint32_t width = decltype(item.get_sub_group())::width;
    const std::uint32_t id = item.get_local_linear_id(), first = id / width * width * Tile::each + id % width;
    Tile::repeat([&](std::uint32_t k) { own[k] = filler; });
    Tile::strided(first, width, count, [&](std::uint32_t k, std::uint32_t) { own[k] = (tile + first)[k * width]; });
  }

  HEDDLE_DETAIL_FN static std::uint32_t& tally(view<std::uint32_t> tallies, const auto& item, std::uint32_t digit) {
    return tallies[item.get_sub_group().get_group_linear_id() * radix + digit];
  }

  /// Calls `put(item, place)` with the next free places for the lanes' digits, in the order of the lanes.
  template <class Lanes>
  HEDDLE_DETAIL_FN void place_row(const Lanes& lanes, view<std::uint32_t> tallies, const auto& key,
                                  const auto& put) const {
    const auto digit = [&](const auto& item) { return Order::digit(key(item), byte); };
    auto peers = heddle::private_memory<typename Lanes::mask_type>(lanes, Lanes::mask_type::full());
    auto is_set = heddle::private_memory<bool>(lanes);
    tiling<1, 8>::repeat([&](std::uint32_t bit) {  // match_any takes a round per distinct digit
      // nvcc 13.0 tests a variable mask in one instruction, and a constant one in three.
      const auto mask = typename Order::bits_type{1} << (8 * byte + bit);
      lanes.parallel_for_work_item(no_barrier, [&](auto item) { is_set(item) = (Order::bits(key(item)) & mask) != 0; });
      const auto set = heddle::group_ballot(lanes, is_set);
      lanes.parallel_for_work_item(no_barrier, [&](auto item) { peers(item) &= is_set(item) ? set : ~set; });
    });
    auto place = heddle::private_memory<std::uint32_t>(lanes);
    lanes.parallel_for_work_item([&](auto item) {
      const std::uint32_t lane = item.get_sub_group().get_local_linear_id();
      place(item) = tally(tallies, item, digit(item)) + peers(item).below(lane).count();
    });
    lanes.parallel_for_work_item([&](auto item) {
      const std::uint32_t lane = item.get_sub_group().get_local_linear_id();
      const bool is_last = (peers(item) & ~Lanes::mask_type::first(lane + 1)).none();
      if (is_last) tally(tallies, item, digit(item)) = place(item) + 1;
      put(item, place(item));
    });
  }
};

template <class B, class L, class Key, radix_value Value, bool Descending>
void run_radix_sort(const portable<B, L>& on, records<Key, Value> data, std::size_t n, radix_order<Key, Descending>) {
  using order = radix_order<Key, Descending>;
  using count_tiling = tiling<radix, 8>;
  // At most 40 KiB, which with the tallies fits in the 64 KiB of AMD's and Intel's GPUs.
  using tile = tiling<radix, std::min<std::size_t>(32, 160 / std::max(sizeof(Key), sizeof(Value)))>;
  using scatter = scatter_digits<tile, order, Key, Value>;
  const std::size_t sub_groups = radix / on.info().default_sub_group_size;

  sort_buffers<Key, Value> buffers{on.q, data, n};
  const scratch<std::uint64_t> words{on.q, digit_chain::words_for(sizeof(Key), tile::tiles(n))};
  const digit_chain chain{on.q, words, sizeof(Key)};
  const std::size_t share = algorithm::share_to_count<count_tiling>(on.info(), n);
  on.template launch<radix>(ceil_div(n, share), count_digits<count_tiling, order>{}, view<const Key>{data.keys, n},
                            share, chain.starts(), local_memory<std::uint32_t[sizeof(Key) * radix]>());
  for (std::uint32_t byte = 0; byte < sizeof(Key); ++byte, buffers.flip()) {
    on.template launch<radix, scatter::has_values ? 3 : 4>(
        tile::tiles(n), scatter{chain, byte, n, buffers.from, buffers.to}, local_memory<typename scatter::staging>(),
        local_memory<std::uint32_t>(sub_groups * radix));
  }
  buffers.finish(on.q);
}

}  // namespace heddle::detail::algorithm
