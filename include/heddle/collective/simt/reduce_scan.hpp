// Reductions and scans for back ends whose items are hardware lanes: shuffles within a sub-group, then one value per
// sub-group through local memory. Operands always meet in sequence order, unless the operator is known to commute.
#pragma once

#include <heddle/collective/own_part.hpp>
#include <heddle/collective/simt/exchange.hpp>
#include <heddle/collective/simt/unfused_sum.hpp>

namespace heddle::detail {

template <class Team>
inline constexpr std::uint32_t max_sub_groups = (Team::shape_type::capacity + Team::width - 1) / Team::width;

template <simt_team Team, class T, class Op>
HEDDLE_DETAIL_FN T scan_lanes(const Team& team, T x, const Op& op) {
  HEDDLE_UNROLL
  for (std::uint32_t delta = 1; delta < Team::width; delta *= 2) {
    if constexpr (Team::kind == team_kind::sub_group && requires { team.backend.scan_step(x, delta, op); }) {
      x = team.backend.scan_step(x, delta, op);
    } else {
      const T below = unguarded_shuffle(team, x, from_below{delta, Team::width}).value;
      if (team.rank() >= delta) x = detail::combine(op, below, x);
    }
  }
  return x;
}

/// Gives each run of `span` lanes its own total, by a butterfly. All those lanes must exist.
template <simt_team Team, class T, class Op>
HEDDLE_DETAIL_FN T reduce_spans(const Team& team, T x, std::uint32_t span, const Op& op) {
  // The minimum of floats picks by position between 0 and -0, or with NaN, so there lanes would disagree.
  constexpr bool commutes = known_operator<Op, T> && (integer<T> || operator_of<Op, multiplies, T>);
  HEDDLE_UNROLL
  for (std::uint32_t bit = 1; bit < span; bit *= 2) {
    const T other = unguarded_shuffle(team, x, from_xor{bit, Team::width}).value;
    if constexpr (float_or_double<T> && operator_of<Op, plus, T>) {
      x = unfused_sum(x, other);  // if `x` is a product, each of two lanes would keep its own unrounded
    } else {
      const bool upper = !commutes && (team.rank() & bit) != 0;
      x = detail::combine(op, upper ? other : x, upper ? x : other);
    }
  }
  return x;
}

template <simt_team Team, class T, class Op>
HEDDLE_DETAIL_FN T reduce_lanes(const Team& team, const T& x, const Op& op) {
  if constexpr (requires { team.backend.reduce(team.members, x, op); }) {
    return team.backend.reduce(team.members, x, op);
  } else {
    if (Team::kind == team_kind::sub_group && team.size() == Team::width) return reduce_spans(team, x, Team::width, op);
    return team_broadcast(team, scan_lanes(team, x, op), team.size() - 1).value;
  }
}

/// Shows all items the `total` that each sub-group's last lane holds.
template <simt_team Team, class T>
HEDDLE_DETAIL_FN const T* share_totals(const Team& team, const T& total) {
  T* totals = next_scratch<T, max_sub_groups<Team>>(team);
  const auto lanes = team.sub_group_of(team.item);
  if (lanes.rank() + 1 == lanes.size()) totals[team.item / Team::width] = total;
  team_barrier(team);
  return totals;
}

/// Whether each sub-group had better combine the totals by shuffles than each item read them all.
template <simt_team Team>
HEDDLE_DETAIL_FN bool has_many_totals(const Team& team) {
  const std::uint32_t count = team.sub_group_count();
  constexpr std::uint32_t few = Team::shape_type::is_fixed ? 8 : 2;  // a loop of unknown length costs more
  return count > few && count <= Team::width && (count & (count - 1)) == 0 && team.size() % Team::width == 0;
}

/// Raking: all items leave their value in local memory, and each lane of the first sub-group combines a run of them.
/// That takes a second barrier but spares the other sub-groups their shuffles, which bound a small operator's speed.
template <simt_team Team, class T>
class rake {
public:
  static constexpr std::uint32_t run = max_sub_groups<Team>;
  static constexpr bool pays = Team::whole_sub_groups && Team::width >= 32 && (run == 4 || run == 8 || run == 16) &&
                               (sizeof(T) == 4 || sizeof(T) == 8);

  HEDDLE_DETAIL_FN rake(const Team& team, const T& x) : cells_{next_scratch<T, padded(run* Team::width)>(team)} {
    (*this)[team.item] = x;
    team_barrier(team);
  }

  HEDDLE_DETAIL_FN T& operator[](std::uint32_t item) const { return cells_[padded(item)]; }
  HEDDLE_DETAIL_FN T* run_of(std::uint32_t lane) const { return cells_ + padded(lane * run); }
  HEDDLE_DETAIL_FN T fold_run(std::uint32_t lane, const auto& op) const {
    return detail::fold<T>(*reinterpret_cast<const T(*)[run]>(run_of(lane)), op);
  }

private:
  /// Sixteen bytes after every 128 put the lanes' 16-byte loads in different banks.
  HEDDLE_DETAIL_FN static constexpr std::uint32_t padded(std::uint32_t i) {
    constexpr std::uint32_t size = sizeof(T);
    return i + i / (128 / size) * (16 / size);
  }

  T* cells_;
};

template <simt_team Team, class T, class Op>
HEDDLE_DETAIL_FN scanned<T> scan_by_raking(const Team& team, const T& x, const Op& op) {
  const rake<Team, T> cells{team, x};
  if (team.rank() < Team::width) {
    const auto lanes = team.sub_group_of(team.item);
    const T through = scan_lanes(lanes, cells.fold_run(team.item, op), op);
    T running = unguarded_shuffle(lanes, through, from_below{1, Team::width}).value;
    T* const own = cells.run_of(team.item);
    HEDDLE_UNROLL
    for (std::uint32_t k = 0; k < cells.run; ++k) {
      if (k == 0 && team.item == 0) running = own[k];
      else running = detail::combine(op, running, own[k]);
      own[k] = running;
    }
  }
  team_barrier(team);
  return {cells[team.item == 0 ? 0 : team.item - 1], cells[team.item], cells[team.size() - 1]};
}

template <bool WithBefore, bool WithTotal, simt_team Team, class T, class Op>
HEDDLE_DETAIL_FN scanned<T> scan_by_shuffles(const Team& team, const T& x, const Op& op) {
  if constexpr (Team::is_group) {
    const auto lanes = team.sub_group_of(team.item);
    scanned<T> own = scan_by_shuffles<WithBefore, false>(lanes, x, op);
    const T* totals = share_totals(team, own.through);

    const std::uint32_t count = team.sub_group_count();
    const std::uint32_t own_sub_group = team.item / Team::width;
    T earlier = totals[0];
    if (has_many_totals(team)) {
      const T through = scan_lanes(lanes, totals[lanes.rank() & (count - 1)], op);
      earlier = team_broadcast(lanes, through, own_sub_group - 1).value;
      if constexpr (WithTotal) own.total = team_broadcast(lanes, through, count - 1).value;
    } else {
      own.total = earlier;
      for (std::uint32_t s = 1; s < count; ++s) {
        if (s == own_sub_group) earlier = own.total;
        own.total = detail::combine(op, own.total, totals[s]);
      }
    }
    if (own_sub_group != 0) {
      own.through = detail::combine(op, earlier, own.through);
      if constexpr (WithBefore) own.before = lanes.rank() == 0 ? earlier : detail::combine(op, earlier, own.before);
    }
    return own;
  } else {
    const T through = scan_lanes(team, x, op);
    scanned<T> own{through, through, through};
    if constexpr (WithBefore) own.before = unguarded_shuffle(team, through, from_below{1, Team::width}).value;
    if constexpr (WithTotal) own.total = team_broadcast(team, through, team.size() - 1).value;
    return own;
  }
}

struct simt_reduce_scan {
  template <class T, simt_team Team, class Values, class Op>
  HEDDLE_DETAIL_FN static T run(op::reduce<T>, const Team& team, const Values& values, const Op& op) {
    const T own = detail::fold<T>(values, op);
    const auto lanes = team.sub_group_of(team.item);
    if constexpr (!Team::is_group) {
      return reduce_lanes(team, own, op);
    } else if constexpr (rake<Team, T>::pays && values_in<Values> == 1) {
      const rake<Team, T> cells{team, own};
      T& result = cells[0];
      if (team.rank() < Team::width) {
        const T total = reduce_lanes(lanes, cells.fold_run(team.item, op), op);
        if (team.item == 0) result = total;
      }
      team_barrier(team);
      return result;
    } else {
      const T* totals = share_totals(team, reduce_lanes(lanes, own, op));
      const std::uint32_t count = team.sub_group_count();
      if (has_many_totals(team)) return reduce_spans(lanes, totals[lanes.rank() & (count - 1)], count, op);
      T result = totals[0];
      for (std::uint32_t s = 1; s < count; ++s) result = detail::combine(op, result, totals[s]);
      return result;
    }
  }

  /// Writes the scan of `values` to `out`. Gives the total if `WithTotal`.
  template <class T, scan_kind Kind, bool WithTotal, simt_team Team, class Values, class Out, class Init, class Op>
  HEDDLE_DETAIL_FN static slot<T> run(op::scan<T, Kind, WithTotal>, const Team& team, const Values& values, Out& out,
                                      const Init& init, const Op& op) {
    constexpr bool needs_before = Kind == scan_kind::exclusive || values_in<Values> > 1;
    // Integer sums can be undone, which saves a shuffle and the first item's special case.
    constexpr bool can_subtract = integer<T> && operator_of<Op, plus, T>;

    const T own = detail::fold<T>(values, op);
    scanned<T> place = [&] {
      // With several values an item, the shuffles are a small part and the second barrier's delay is not.
      if constexpr (Team::is_group && rake<Team, T>::pays && values_in<Values> == 1)
        return scan_by_raking(team, own, op);
      else return scan_by_shuffles<(needs_before && !can_subtract), WithTotal>(team, own, op);
    }();
    if constexpr (can_subtract) place.before = static_cast<T>(place.through - own);
    write_scan<T, Kind>(values, out, place, !can_subtract && team.rank() == 0, init, op);
    slot<T> total;
    total.value = WithTotal ? detail::after(init, place.total, op) : own;
    return total;
  }
};

}  // namespace heddle::detail
