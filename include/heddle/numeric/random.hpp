// Counter-based random numbers: the same bits on every back end, and no state to keep in memory.
#pragma once

#include <heddle/numeric/box_muller.hpp>

namespace heddle {

/// The Philox4x32-10 generator of Salmon, Moraes, Dror and Shaw (2011). Each seed has 2^64 streams of 2^66 words, and
/// starting anywhere costs nothing, so an item makes its own:
///
///     heddle::philox4x32 random{seed, item.get_global_linear_id()};
///     const float x = random.normal<float>();
///
/// Word i of a stream is element i % 4 of `block({i / 4, stream}, seed)`, low halves first.
class philox4x32 {
public:
  using result_type = std::uint32_t;
  using counter_type = vec<std::uint32_t, 4>;

  /// Starts at word `offset` of `stream`.
  HEDDLE_DETAIL_FN constexpr explicit philox4x32(std::uint64_t seed, std::uint64_t stream = 0, std::uint64_t offset = 0)
      : seed_{seed}, stream_{stream}, next_block_{offset / 4} {
    for (std::uint64_t skipped = 0; skipped < offset % 4; ++skipped) (*this)();
  }

  /// The bijection itself: four random words for each counter, in ten rounds of two multiplications.
  HEDDLE_DETAIL_FN static constexpr counter_type block(const counter_type& counter, std::uint64_t key) {
    std::uint32_t a = counter[0], b = counter[1], c = counter[2], d = counter[3];
    HEDDLE_UNROLL
    for (std::uint32_t round = 0; round < 10; ++round) {
      const std::uint64_t first = std::uint64_t{0xd251'1f53} * a, second = std::uint64_t{0xcd9e'8d57} * c;
      a = high(second) ^ b ^ (low(key) + round * 0x9e37'79b9u);
      b = low(second);
      c = high(first) ^ d ^ (high(key) + round * 0xbb67'ae85u);
      d = low(first);
    }
    return {a, b, c, d};
  }

  /// The next word. With `min` and `max` it makes this a generator for <random>'s distributions.
  HEDDLE_DETAIL_FN constexpr result_type operator()() {
    if (left_ == 0) {
      words_ = block(counter_type{low(next_block_), high(next_block_), low(stream_), high(stream_)}, seed_);
      ++next_block_;
      left_ = 4;
    }
    const result_type word = words_[0];
    words_ = counter_type{words_[1], words_[2], words_[3], 0u};  // an index would force them out of a GPU's registers
    --left_;
    return word;
  }
  HEDDLE_DETAIL_FN static constexpr result_type min() { return 0; }
  HEDDLE_DETAIL_FN static constexpr result_type max() { return ~result_type{0}; }

  /// Uniform on [0, 1): a multiple of 2^-24 from one word, or of 2^-53 from two.
  template <detail::float_or_double T = float>
  HEDDLE_DETAIL_FN constexpr T uniform() {
    if constexpr (sizeof(T) == 4) return static_cast<float>(bits_for<T>() >> 8) * 0x1p-24f;
    else return static_cast<double>(bits_for<T>() >> 11) * 0x1p-53;
  }

  /// Two independent standard normal deviates, from two words for float and four for double. They reach 6.66 and 9.41.
  template <detail::float_or_double T = float>
  HEDDLE_DETAIL_FN vec<T, 2> normal_pair() {
    const auto radial = bits_for<T>();
    return detail::box_muller<T>::transform(radial, bits_for<T>());
  }

  /// The first of a pair, at the cost of both.
  template <detail::float_or_double T = float>
  HEDDLE_DETAIL_FN T normal() {
    return normal_pair<T>().x();
  }

private:
  HEDDLE_DETAIL_FN static constexpr std::uint32_t low(std::uint64_t x) { return static_cast<std::uint32_t>(x); }
  HEDDLE_DETAIL_FN static constexpr std::uint32_t high(std::uint64_t x) { return low(x >> 32); }

  template <class T>
  HEDDLE_DETAIL_FN constexpr auto bits_for() {
    const result_type first = (*this)();
    if constexpr (sizeof(T) == 4) return first;
    else return first | std::uint64_t{(*this)()} << 32;
  }

  counter_type words_{};
  std::uint64_t seed_, stream_, next_block_;
  int left_ = 0;
};

}  // namespace heddle
