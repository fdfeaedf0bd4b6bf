// The radix sort's decoupled look-back: a chain of counts across the tiles, for each digit.
#pragma once

#include <heddle/algorithm/portable/tile.hpp>

namespace heddle::detail::algorithm {

/// For each digit, a tile publishes its own count, and later the place in the result where its keys end. A word holds
/// the number with a stamp that grows from pass to pass, so the memory is zeroed only once.
class digit_chain {
public:
  static std::size_t words_for(std::size_t passes, std::size_t tiles) { return header + (passes + tiles) * radix; }

  /// Queues zeroing its memory.
  digit_chain(const queue& q, view<std::uint64_t> words, std::size_t passes)
      : tickets_{words.data()}, links_{starts() + passes * radix} {
    q.fill(words, 0);
  }

  /// For each pass and digit, where its keys start in the result. They must be added up before the first pass.
  HEDDLE_DETAIL_FN std::uint64_t* starts() const { return tickets_ + header; }

  /// Tiles go out in the order in which groups start, so a group waits only for those that have.
  HEDDLE_DETAIL_FN std::size_t take_tile(const auto& group, std::uint32_t pass) const {
    return group.single([&] { return atomic_ref<std::uint64_t>{tickets_[pass]}.fetch_add(1); });
  }

  /// The first tile knows at once where its keys end.
  HEDDLE_DETAIL_FN void publish(std::uint32_t pass, std::size_t tile, std::uint32_t digit, std::uint64_t count) const {
    if (tile == 0) link(0, digit).store((starts()[pass * radix + digit] + count) << stamp_bits | end_stamp(pass));
    else link(tile, digit).store(count << stamp_bits | count_stamp(pass));
  }

  /// Where the tile's `count` keys with this digit begin in the result.
  ///
  /// A barrier must lie between `publish` and this. All items may then spin at once, which the progress rule does not
  /// grant in general: whatever they wait for is published before any item of its group begins to wait.
  HEDDLE_DETAIL_FN std::size_t look_back(std::uint32_t pass, std::size_t tile, std::uint32_t digit,
                                         std::uint32_t count) const {
    if (tile == 0) return starts()[pass * radix + digit];
    std::uint64_t begin = 0;
    for (std::size_t earlier = tile - 1;;) {
      const std::uint64_t word = link(earlier, digit).load();
      const std::uint32_t stamp = static_cast<std::uint8_t>(word);
      if (stamp < count_stamp(pass)) continue;
      begin += word >> stamp_bits;
      if (stamp == end_stamp(pass)) break;
      --earlier;
    }
    link(tile, digit).store((begin + count) << stamp_bits | end_stamp(pass));
    return begin;
  }

private:
  static constexpr std::size_t header = 16;  ///< a ticket counter for each pass, in a cache line of their own
  static constexpr int stamp_bits = 8;

  HEDDLE_DETAIL_FN static std::uint32_t count_stamp(std::uint32_t pass) { return 2 * pass + 1; }
  HEDDLE_DETAIL_FN static std::uint32_t end_stamp(std::uint32_t pass) { return 2 * pass + 2; }

  HEDDLE_DETAIL_FN atomic_ref<std::uint64_t> link(std::size_t tile, std::uint32_t digit) const {
    return atomic_ref<std::uint64_t>{links_[tile * radix + digit]};
  }

  std::uint64_t* tickets_;
  std::uint64_t* links_;
};

}  // namespace heddle::detail::algorithm
