// A sub-group's reductions and scans of values that may round, in the order in which shuffles combine them. Fibers then
// give the same bits as widened code, which uses the shuffles of collective/simt/.
#pragma once

#include <heddle/backend/cpu/collectives.hpp>
#include <heddle/collective/own_part.hpp>

namespace heddle::detail::cpu {

/// One value for each lane: its own values, combined.
template <class T, std::uint32_t Width>
class lane_values {
public:
  template <class Column, class Op>
  HEDDLE_DETAIL_FN lane_values(std::uint32_t count, const Column& values, const Op& op) : count_{count} {
    for (std::uint32_t i = 0; i < count; ++i) (*this)[i] = detail::fold<T>(values[i], op);
  }

  HEDDLE_DETAIL_FN T& operator[](std::uint32_t rank) { return lanes_.value[rank]; }

  /// Makes each the combination of those up to it. Gives the total, which for a power of two is also a butterfly's.
  template <class Op>
  HEDDLE_DETAIL_FN T scan(const Op& op) {
    for (std::uint32_t delta = 1; delta < count_; delta *= 2) {
      for (std::uint32_t i = count_ - 1; i >= delta; --i)
        (*this)[i] = detail::combine(op, (*this)[i - delta], (*this)[i]);
    }
    return (*this)[count_ - 1];
  }

  /// The total of `scan`, without the rest.
  template <class Op>
  HEDDLE_DETAIL_FN T reduce(const Op& op) {
    for (std::uint32_t delta = 1; delta < count_; delta *= 2) {
      for (std::uint32_t back = 0; back + delta < count_; back += 2 * delta) {
        const std::uint32_t i = count_ - 1 - back;
        (*this)[i] = detail::combine(op, (*this)[i - delta], (*this)[i]);
      }
    }
    return (*this)[count_ - 1];
  }

private:
  std::uint32_t count_;
  slot<T[Width]> lanes_;
};

template <class Team, class T>
concept rounds_in_lanes = !Team::is_group && !integer<T>;

/// These take the place of `column_collectives<Form>`'s.
template <class Form>
struct in_lane_order {
  template <class T, class Team, class Values, class Op>
    requires rounds_in_lanes<Team, T>
  HEDDLE_DETAIL_FN static T run(op::reduce<T> tag, const Team& team, const Values& values, const Op& op) {
    const auto reduce = [&](std::uint32_t n, auto x) { return lane_values<T, Team::width>{n, x, op}.reduce(op); };
    return Form::template collect<T>(team, name_of(tag), reduce, values);
  }

  template <class T, scan_kind Kind, bool WithTotal, class Team, class Values, class Out, class Init, class Op>
    requires rounds_in_lanes<Team, T>
  HEDDLE_DETAIL_FN static slot<T> run(op::scan<T, Kind, WithTotal> tag, const Team& team, const Values& values,
                                      Out& results, const Init& init, const Op& op) {
    const auto scan = [&](std::uint32_t n, auto x, auto out) {
      lane_values<T, Team::width> through{n, x, op};
      const T total = through.scan(op);
      for (std::uint32_t i = 0; i < n; ++i) {
        write_scan<T, Kind>(x[i], out[i], {through[i == 0 ? 0 : i - 1], through[i], total}, i == 0, init, op);
      }
      return detail::after(init, total, op);
    };
    slot<T> total;
    total.value = Form::template collect<T>(team, name_of(tag), scan, values, results);
    return total;
  }
};

}  // namespace heddle::detail::cpu
