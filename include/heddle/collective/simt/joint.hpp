// Collectives over memory, for back ends whose items are hardware lanes.
#pragma once

#include <heddle/collective/simt/reduce_scan.hpp>
#include <heddle/collective/simt/sort.hpp>

namespace heddle::detail {

/// A value that an item past the end of the data lacks. It gives any operator an identity.
template <class T>
struct maybe {
  T value;
  bool present;
};

template <class Op>
struct skip_absent {
  const Op& op;

  template <class T>
  HEDDLE_DETAIL_FN maybe<T> operator()(const maybe<T>& a, const maybe<T>& b) const {
    if (a.present && b.present) return {detail::combine(op, a.value, b.value), true};
    return a.present ? a : b;
  }
};

/// The first index of [first, last) for which `holds` is false. It must hold for a prefix.
template <class Test>
HEDDLE_DETAIL_FN std::size_t partition_point(std::size_t first, std::size_t last, const Test& holds) {
  while (first < last) {
    const std::size_t middle = first + (last - first) / 2;
    if (holds(middle)) first = middle + 1;
    else last = middle;
  }
  return first;
}

/// Merges neighbouring sorted runs in place, all members working on one pair of runs at a time.
template <simt_team Team, class T, class Less>
struct in_place_merger {
  struct runs {
    std::size_t first, middle, last;
  };

  const Team& team;
  T* data;
  const Less& before;

  /// Long runs are cut so that a rotation leaves two smaller, independent merges.
  HEDDLE_DETAIL_FN void merge(runs r) const {
    runs postponed[64];  // always the larger of two, so the depth is under log2 of the length
    for (int depth = 0;;) {
      const bool in_order = r.first == r.middle || r.middle == r.last || !before(data[r.middle], data[r.middle - 1]);
      if (!in_order && r.last - r.first > team.size()) {
        const bool cut_left = r.middle - r.first > r.last - r.middle;
        std::size_t left = r.first + (r.middle - r.first) / 2;
        std::size_t right = r.last - (r.last - r.middle) / 2;
        if (cut_left) right = right_run_under(r, data[left]);
        else left = left_run_through(r, data[right - 1]);
        rotate(left, r.middle, right);

        const std::size_t split = left + (right - r.middle);
        const runs low{r.first, left, split};
        const runs high{split, right, r.last};
        const bool low_first = split - r.first < r.last - split;
        postponed[depth++] = low_first ? high : low;
        r = low_first ? low : high;
        continue;
      }
      if (!in_order) merge_short(r);
      if (depth == 0) return;
      r = postponed[--depth];
    }
  }

  HEDDLE_DETAIL_FN std::size_t right_run_under(const runs& r, const T& value) const {
    return partition_point(r.middle, r.last, [&](std::size_t i) { return before(data[i], value); });
  }
  HEDDLE_DETAIL_FN std::size_t left_run_through(const runs& r, const T& value) const {
    return partition_point(r.first, r.middle, [&](std::size_t i) { return !before(value, data[i]); });
  }

  /// Each member holds one element, and finds its place by a search of the other run.
  HEDDLE_DETAIL_FN void merge_short(const runs& r) const {
    const std::size_t i = lesser(r.first + team.rank(), r.last - 1);
    const T value = data[i];
    const std::size_t place = i - r.middle + (i < r.middle ? right_run_under(r, value) : left_run_through(r, value));
    team_barrier(team);
    if (r.first + team.rank() < r.last) data[place] = value;
    team_barrier(team);
  }

  HEDDLE_DETAIL_FN void rotate(std::size_t first, std::size_t middle, std::size_t last) const {
    team_barrier(team);
    reverse(first, middle);
    reverse(middle, last);
    team_barrier(team);
    reverse(first, last);
    team_barrier(team);
  }

  HEDDLE_DETAIL_FN void reverse(std::size_t first, std::size_t last) const {
    for (std::size_t i = team.rank(); i < (last - first) / 2; i += team.size()) {
      const T low = data[first + i];
      data[first + i] = data[last - 1 - i];
      data[last - 1 - i] = low;
    }
  }
};

struct simt_joint {
  template <class T, simt_team Team, class In, class Op>
  HEDDLE_DETAIL_FN static T run(op::joint_reduce<T>, const Team& team, const In& in, std::size_t count, const T& init,
                                const Op& op) {
    team_barrier(team);
    T result = init;
    if constexpr (known_operator<Op, T>) {  // neighbours read neighbours, which reorders the operands
      T own = neutral<Op, T>();
      for (std::size_t i = team.rank(); i < count; i += team.size())
        own = detail::combine(op, own, static_cast<T>(in[i]));
      result = detail::combine(op, init, team_reduce<T>(team, own, op));
    } else {
      const std::size_t share = ceil_div<std::size_t>(count, team.size());
      const std::size_t first = team.rank() * share;
      maybe<T> own{first < count ? static_cast<T>(in[first]) : init, first < count};
      for (std::size_t i = first + 1; i < lesser(first + share, count); ++i) {
        own.value = detail::combine(op, own.value, static_cast<T>(in[i]));
      }
      own = team_reduce<maybe<T>>(team, own, skip_absent<Op>{op});
      if (own.present) result = detail::combine(op, init, own.value);
    }
    if constexpr (!Team::is_group) team_barrier(team);
    return result;
  }

  template <class T, scan_kind Kind, simt_team Team, class In, class Out, class Init, class Op>
  HEDDLE_DETAIL_FN static void run(op::joint_scan<T, Kind>, const Team& team, const In* in, std::size_t count, Out* out,
                                   const Init& init, const Op& op) {
    // A tile at a time. `read(i)` gives a value that changes nothing past the end, and `plain` undoes its wrapping.
    const auto scan_tiles = [&](auto carry, const auto& read, const auto& plain, const auto& padded_op) {
      using padded = decltype(carry);
      for (std::size_t tile = 0; tile < count; tile += team.size()) {
        const std::size_t i = tile + team.rank();
        padded result = carry;
        carry = team_scan<padded, Kind, true>(team, read(i), result, padded{carry}, padded_op).value;
        if (i < count) out[i] = static_cast<Out>(plain(result));
      }
    };
    constexpr bool has_init = !std::same_as<Init, no_init>;

    team_barrier(team);
    if constexpr (known_operator<Op, T>) {
      T start = neutral<Op, T>();
      if constexpr (has_init) start = init;
      scan_tiles(
          start, [&](std::size_t i) { return i < count ? static_cast<T>(in[i]) : neutral<Op, T>(); },
          [](const T& x) { return x; }, op);
      if constexpr (Kind == scan_kind::exclusive && !has_init && !integer<T>) {
        if (team.rank() == 0 && count != 0) out[0] = static_cast<Out>(identity<Op, T>());
      }
    } else {
      const maybe<T> absent = zeroed<maybe<T>>().value;
      maybe<T> start = absent;
      if constexpr (has_init) start = {init, true};
      scan_tiles(
          start, [&](std::size_t i) { return i < count ? maybe<T>{static_cast<T>(in[i]), true} : absent; },
          [](const maybe<T>& x) { return x.value; }, skip_absent<Op>{op});
    }
    team_barrier(team);
  }

  template <simt_team Team, class T, class Less>
  HEDDLE_DETAIL_FN static void run(op::joint_sort, const Team& team, T* data, std::size_t count, const Less& before) {
    team_barrier(team);
    for (std::size_t tile = 0; tile < count; tile += team.size()) {
      const std::size_t i = tile + team.rank();
      slot<T> own = zeroed<T>();
      if (i < count) own.value = data[i];
      sort_members(team, own.value, own.value, static_cast<std::uint32_t>(lesser(count - tile, team.size())), before);
      if (i < count) data[i] = own.value;
    }
    team_barrier(team);
    const in_place_merger<Team, T, Less> merger{team, data, before};
    for (std::size_t run = team.size(); run < count; run *= 2) {
      for (std::size_t first = 0; first + run < count; first += 2 * run) {
        merger.merge({first, first + run, lesser(first + 2 * run, count)});
      }
    }
    team_barrier(team);
  }
};

}  // namespace heddle::detail
