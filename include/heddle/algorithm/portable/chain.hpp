// Prefixes across tiles in one pass: the decoupled look-back of Merrill and Garland.
#pragma once

#include <heddle/algorithm/portable/tile.hpp>

namespace heddle::detail::algorithm {

/// Each tile publishes its own total, and later the total of all tiles up to it.
///
/// A value travels in pieces, each in one atomic word with the state that it belongs to. When the states of all
/// pieces agree the value is whole, so a T of any size needs no fence.
template <class T>
class chain {
public:
  static std::size_t words_for(std::size_t tiles) { return header + tiles * pieces; }

  /// Queues zeroing its memory.
  chain(const queue& q, view<std::uint64_t> words) : words_{words.data()} { q.fill(words, 0); }

  /// Tiles go out in the order in which groups start, so a group waits only for those that have.
  HEDDLE_DETAIL_FN std::size_t take_tile(const auto& group) const {
    return group.single([&] { return atomic_ref<std::uint64_t>{words_[0]}.fetch_add(1); });
  }

  /// Publishes `total` and, but for tile 0, writes the earlier tiles combined to `before`. Ends with a barrier.
  template <class Op>
  HEDDLE_DETAIL_FN void look_back(const auto& group, std::size_t tile, const T& total, T* before, const Op& op) const {
    group.parallel_for_sub_group([&](auto lanes) {
      if (lanes.get_group_linear_id() != 0) return;
      lanes.single([&] { publish(tile, tile == 0 ? all_so_far : own_total, total); });
      if (tile == 0) return;
      const T earlier = gather(lanes, tile, total, op);
      lanes.single([&] {
        publish(tile, all_so_far, detail::combine(op, earlier, total));
        *before = earlier;
      });
    });
  }

private:
  enum state : std::uint32_t { missing, own_total, all_so_far };
  static constexpr std::size_t piece_bits = sizeof(T) <= 8 ? 32 : 56;  ///< halves need no shifts
  static constexpr std::size_t pieces = ceil_div(8 * sizeof(T), piece_bits);
  static constexpr std::size_t header = 16;  ///< the ticket counter has a cache line to itself

  HEDDLE_DETAIL_FN atomic_ref<std::uint64_t> word(std::size_t tile, std::size_t piece) const {
    return atomic_ref<std::uint64_t>{words_[header + tile * pieces + piece]};
  }

  HEDDLE_DETAIL_FN void publish(std::size_t tile, state s, const T& value) const {
    std::uint64_t bits[pieces + 1]{};
    __builtin_memcpy(bits, &value, sizeof(T));
    for (std::size_t p = 0; p < pieces; ++p) {
      const std::size_t at = p * piece_bits / 64, shift = p * piece_bits % 64;
      const std::uint64_t piece = bits[at] >> shift | bits[at + 1] << 1 << (63 - shift);
      word(tile, p).store(piece << (64 - piece_bits) | s);
    }
  }

  /// Sets `value` unless it is missing.
  HEDDLE_DETAIL_FN state peek(std::size_t tile, T& value) const {
    std::uint64_t bits[pieces + 1]{};
    std::uint32_t common = own_total | all_so_far;
    for (std::size_t p = 0; p < pieces; ++p) {
      const std::size_t at = p * piece_bits / 64, shift = p * piece_bits % 64;
      const std::uint64_t both = word(tile, p).load(), piece = both >> (64 - piece_bits);
      bits[at] |= piece << shift;
      bits[at + 1] |= piece >> 1 >> (63 - shift);
      common &= static_cast<std::uint32_t>(both);
    }
    if (common != missing) __builtin_memcpy(static_cast<void*>(&value), bits, sizeof(T));
    return static_cast<state>(common);
  }

  /// Reads a window of tiles at a time, the nearest in lane 0, back to one that knows everything before it.
  template <class Op>
  HEDDLE_DETAIL_FN T gather(const auto& lanes, std::size_t end, const T& filler, const Op& op) const {
    const auto backwards = [&](const T& later, const T& sooner) { return detail::combine(op, sooner, later); };
    const std::uint32_t width = lanes.get_local_linear_range();
    auto value = heddle::private_memory<T>(lanes, filler);
    auto absent = heddle::private_memory<bool>(lanes);
    auto complete = heddle::private_memory<bool>(lanes);
    running<T> sum;
    for (std::uint32_t spinner = width;;) {
      lanes.parallel_for_work_item(no_barrier, [&](auto item) {
        const std::uint32_t lane = item.get_sub_group().get_local_linear_id();
        state s = own_total;
        if (lane < end) {
          do s = peek(end - 1 - lane, value(item));
          while (s == missing && lane == spinner);  // the progress rule lets one item spin
        }
        absent(item) = s == missing;
        complete(item) = s == all_so_far;
      });
      const std::uint32_t last = heddle::group_ballot(lanes, complete).lowest();
      spinner = heddle::group_ballot(lanes, absent).lowest();
      if (spinner < last) continue;
      const auto through = heddle::inclusive_scan_over_group(lanes, value, backwards);
      sum.add(heddle::group_broadcast(lanes, through, lesser(last, width - 1)), backwards);
      if (last < width) return *sum;
      end -= width;
    }
  }

  std::uint64_t* words_;
};

}  // namespace heddle::detail::algorithm
