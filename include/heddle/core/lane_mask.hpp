#pragma once

#include <concepts>
#include <cstddef>
#include <heddle/core/bits.hpp>
#include <heddle/core/diagnostics.hpp>

namespace heddle {
namespace detail {
struct call_bits_or_count_or_any;  // nvcc 13.0 prints no reason for a deleted function, only its arguments
}

/// A set of the lanes of a sub-group that is `Width` wide: one register up to 32 lanes, two above.
/// Bits past `Width` are always clear, and it never converts to or from an integer implicitly.
///
///     const auto keepers = heddle::group_ballot(sg, keep);
///     if (keep) out[base + keepers.below(lane).count()] = value;
template <std::uint32_t Width>
class lane_mask {
  static_assert(Width >= 1 && Width <= 64, "heddle: a lane_mask has 1 to 64 lanes");

public:
  using bits_type = std::conditional_t<(Width > 32), std::uint64_t, std::uint32_t>;
  static constexpr std::uint32_t width = Width;

  /// Visits the set lanes, lowest first.
  class iterator {
  public:
    using value_type = std::uint32_t;
    using difference_type = std::ptrdiff_t;

    constexpr iterator() = default;
    HEDDLE_DETAIL_FN constexpr std::uint32_t operator*() const {
      return static_cast<std::uint32_t>(heddle::countr_zero(remaining_));
    }
    HEDDLE_DETAIL_FN constexpr iterator& operator++() {
      remaining_ &= remaining_ - 1;
      return *this;
    }
    HEDDLE_DETAIL_FN constexpr iterator operator++(int) {
      const iterator before = *this;
      ++*this;
      return before;
    }
    constexpr bool operator==(const iterator&) const = default;

  private:
    friend lane_mask;
    HEDDLE_DETAIL_FN constexpr explicit iterator(bits_type remaining) : remaining_{remaining} {}

    bits_type remaining_ = 0;
  };

  constexpr lane_mask() = default;
  template <detail::bit_pattern Bits>
  HEDDLE_DETAIL_FN constexpr explicit lane_mask(Bits bits) : bits_{static_cast<bits_type>(bits) & all_lanes} {}
  template <std::integral Integer, class Instead = detail::call_bits_or_count_or_any>
  operator Integer() const HEDDLE_DETAIL_DELETED("heddle: a mask is not an integer: call bits(), count() or any()");

  HEDDLE_DETAIL_FN static constexpr lane_mask full() { return lane_mask{all_lanes}; }
  /// Lanes 0 to n - 1; all of them from `width` on.
  HEDDLE_DETAIL_FN static constexpr lane_mask first(std::uint32_t n) { return ~(full() << n); }

  HEDDLE_DETAIL_FN constexpr bits_type bits() const { return bits_; }
  HEDDLE_DETAIL_FN constexpr bool test(std::uint32_t lane) const { return ((*this >> lane).bits_ & 1) != 0; }
  HEDDLE_DETAIL_FN constexpr std::uint32_t count() const { return static_cast<std::uint32_t>(heddle::popcount(bits_)); }
  HEDDLE_DETAIL_FN constexpr bool any() const { return bits_ != 0; }
  HEDDLE_DETAIL_FN constexpr bool none() const { return bits_ == 0; }
  HEDDLE_DETAIL_FN constexpr bool all() const { return bits_ == all_lanes; }

  /// The lowest set lane; `width` when there is none.
  HEDDLE_DETAIL_FN constexpr std::uint32_t lowest() const {
    return static_cast<std::uint32_t>(heddle::countr_zero(static_cast<bits_type>(bits_ | ~all_lanes)));
  }
  /// The highest set lane; `width` when there is none.
  HEDDLE_DETAIL_FN constexpr std::uint32_t highest() const {
    return none() ? Width : word_bits - 1 - static_cast<std::uint32_t>(heddle::countl_zero(bits_));
  }
  /// This mask's lanes under `lane`.
  HEDDLE_DETAIL_FN constexpr lane_mask below(std::uint32_t lane) const { return *this & first(lane); }

  HEDDLE_DETAIL_FN constexpr iterator begin() const { return iterator{bits_}; }
  HEDDLE_DETAIL_FN constexpr iterator end() const { return {}; }

  constexpr bool operator==(const lane_mask&) const = default;
  HEDDLE_DETAIL_FN constexpr lane_mask operator~() const { return lane_mask{~bits_}; }
  HEDDLE_DETAIL_FN constexpr lane_mask operator&(lane_mask other) const { return lane_mask{bits_ & other.bits_}; }
  HEDDLE_DETAIL_FN constexpr lane_mask operator|(lane_mask other) const { return lane_mask{bits_ | other.bits_}; }
  HEDDLE_DETAIL_FN constexpr lane_mask operator^(lane_mask other) const { return lane_mask{bits_ ^ other.bits_}; }
  /// Shifts of `width` and more give the empty mask. (Templates, to outrank the built-in shifts.)
  template <std::convertible_to<std::uint32_t> Count>
  HEDDLE_DETAIL_FN constexpr lane_mask operator<<(Count count) const {
    const auto n = static_cast<std::uint32_t>(count);
    return lane_mask{n < word_bits ? bits_ << n : bits_type{0}};
  }
  template <std::convertible_to<std::uint32_t> Count>
  HEDDLE_DETAIL_FN constexpr lane_mask operator>>(Count count) const {
    const auto n = static_cast<std::uint32_t>(count);
    return lane_mask{n < word_bits ? bits_ >> n : bits_type{0}};
  }
  HEDDLE_DETAIL_FN constexpr lane_mask& operator&=(lane_mask other) { return *this = *this & other; }
  HEDDLE_DETAIL_FN constexpr lane_mask& operator|=(lane_mask other) { return *this = *this | other; }
  HEDDLE_DETAIL_FN constexpr lane_mask& operator^=(lane_mask other) { return *this = *this ^ other; }
  HEDDLE_DETAIL_FN constexpr lane_mask& operator<<=(std::uint32_t n) { return *this = *this << n; }
  HEDDLE_DETAIL_FN constexpr lane_mask& operator>>=(std::uint32_t n) { return *this = *this >> n; }

private:
  static constexpr std::uint32_t word_bits = sizeof(bits_type) * 8;
  static constexpr bits_type all_lanes = ~bits_type{0} >> (word_bits - Width);

  bits_type bits_ = 0;
};

namespace detail {

/// The set lane that has `rank` set lanes under it, by bisection.
template <std::uint32_t Width>
HEDDLE_DETAIL_FN constexpr std::uint32_t nth_lane(lane_mask<Width> lanes, std::uint32_t rank) {
  std::uint32_t lane = 0;
  for (std::uint32_t step = Width / 2; step > 0; step /= 2) {
    if (lanes.below(lane + step).count() <= rank) lane += step;
  }
  return lane;
}

}  // namespace detail
}  // namespace heddle
