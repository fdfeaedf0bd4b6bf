// Stable sorting of the values that items hold, for back ends whose items are hardware lanes.
#pragma once

#include <heddle/collective/simt/exchange.hpp>

namespace heddle::detail {

/// The `x` of the member whose rank differs by `bits`; unspecified if there is none.
template <simt_team Team, class T>
HEDDLE_DETAIL_FN slot<T> exchange_by_xor(const Team& team, const T& x, std::uint32_t bits) {
  if constexpr (Team::is_group) {
    if (bits < Team::width) return exchange_by_xor(team.sub_group_of(team.item), x, bits);
    // Eight bytes at a time, so that the scratch stays small whatever the type.
    words<T, std::uint64_t> parts{x};
    const std::uint32_t partner = lesser(team.rank() ^ bits, team.size() - 1);
    HEDDLE_UNROLL
    for (std::uint64_t& word : parts.word) {
      auto* shared = next_scratch<std::uint64_t, Team::shape_type::capacity>(team);
      shared[team.rank()] = word;
      team_barrier(team);
      word = shared[partner];
    }
    return parts.joined();
  } else {
    return unguarded_shuffle(team, x, from_xor{bits, Team::width});
  }
}

/// A value and where it stood. Breaking ties by that makes any sorting network stable.
template <class T>
struct placed {
  T value;
  std::uint32_t place;

  template <class Less>
  HEDDLE_DETAIL_FN bool precedes(const placed& other, const Less& before) const {
    return place < other.place ? !before(other.value, value) : before(value, other.value);
  }
};

/// Odd-even transposition: its indices are constants, so the array stays in registers.
template <class T, std::size_t Count, class Less>
HEDDLE_DETAIL_FN void sort_registers(placed<T> (&own)[Count], const Less& before) {
  HEDDLE_UNROLL
  for (std::size_t round = 0; round < Count; ++round) {
    HEDDLE_UNROLL
    for (std::size_t k = round % 2; k + 1 < Count; k += 2) {
      const placed<T> left = own[k];
      if (own[k + 1].precedes(left, before)) {
        own[k] = own[k + 1];
        own[k + 1] = left;
      }
    }
  }
}

/// Sorts the values of the first `count` members; the others only keep them company.
///
/// This bitonic network always sends the lesser value to the lower rank, so missing members act as infinities and
/// any count works. With several values each, a comparator becomes a merge of two sorted runs, split in half.
template <simt_team Team, class Values, class Less>
HEDDLE_DETAIL_FN void sort_members(const Team& team, const Values& values, Values& out, std::uint32_t count,
                                   const Less& before) {
  constexpr std::uint32_t each = values_in<Values>;
  const std::uint32_t rank = team.rank();
  slot<placed<std::remove_extent_t<Values>>[each]> own;
  HEDDLE_UNROLL
  for (std::uint32_t k = 0; k < each; ++k) own.value[k] = {nth_value(values, k), rank * each + k};
  if (rank < count) sort_registers(own.value, before);

  for (std::uint32_t half = 1; half < count; half *= 2) {
    for (std::uint32_t distance = half; distance > 0; distance /= 2) {
      const std::uint32_t bits = distance == half ? 2 * half - 1 : distance;
      const auto other = exchange_by_xor(team, own.value, bits);
      if (rank >= count || (rank ^ bits) >= count) continue;
      const bool keeps_lesser = (rank & distance) == 0;
      HEDDLE_UNROLL
      for (std::uint32_t k = 0; k < each; ++k) {
        const auto& rival = other.value[each - 1 - k];
        if (rival.precedes(own.value[k], before) == keeps_lesser) own.value[k] = rival;
      }
      sort_registers(own.value, before);
    }
  }
  HEDDLE_UNROLL
  for (std::uint32_t k = 0; k < each; ++k) nth_value(out, k) = own.value[k].value;
}

struct simt_sort {
  template <simt_team Team, class Values, class Less>
  HEDDLE_DETAIL_FN static void run(op::sort, const Team& team, const Values& values, Values& out, const Less& before) {
    if (Team::is_group && team.size() <= Team::width) team_barrier(team);  // a larger group's network holds one
    sort_members(team, values, out, team.size(), before);
  }
};

}  // namespace heddle::detail
