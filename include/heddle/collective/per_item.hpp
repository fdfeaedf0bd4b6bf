// The group form's loops where each item is a thread: every thread does its own turn.
#pragma once

#include <heddle/collective/private_value.hpp>

namespace heddle::detail {

template <per_item_team Team>
HEDDLE_DETAIL_FN auto own_position(const Team& team) {
  if constexpr (!Team::is_group) return id<1>{team.rank()};
  else if constexpr (requires { team.backend.local_id(team.shape); }) return team.backend.local_id(team.shape);
  else return local_id_of(team.shape, team.item);
}

struct per_item_loops {
  template <class T, per_item_team Team>
  HEDDLE_DETAIL_FN static private_value<T> run(op::make_private<T>, const Team&) {
    return {};
  }

  template <per_item_team Team, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each, const Team& team, const F& f) {
    f(own_position(team), team.item);
  }

  template <per_item_team Team, int N, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each, const Team& team, const range<N>& bounds, const F& f) {
    id<N> position = own_position(team);
    bool inside = true;
    for (int d = 0; d < N; ++d) {
      inside = inside && static_cast<std::uint32_t>(position[d]) < static_cast<std::uint32_t>(bounds[d]);
    }
    if (inside) f(position, team.item);
  }

  template <per_item_team Team, int N, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each_nested, const Team& team, const range<N>& logical, const F& f) {
    const std::size_t count = logical.size();
    if (count == team.size()) return f(delinearize(team.rank(), logical), team.rank(), 0);
    std::uint32_t pass = 0;
    for (std::size_t i = team.rank(); i < count; i += team.size()) f(delinearize(i, logical), team.rank(), pass++);
  }

  template <per_item_team Team, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each_lane, const Team& team, typename Team::mask lanes, const F& f) {
    if (lanes.test(team.lane())) f(team.lane(), lanes.below(team.lane()).count());
  }

  template <per_item_team Team, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each_sub_group, const Team& team, const F& f) {
    f(team.sub_group_of(team.item));
  }

  template <per_item_team Team, class F>
  HEDDLE_DETAIL_FN static result_of_single<F> run(op::single, const Team& team, F& f) {
    using result = result_of_single<F>;
    if constexpr (std::is_void_v<result>) {
      if (team.rank() == 0) f();
      team_barrier(team);
    } else {
      slot<result> own = zeroed<result>();
      if (team.rank() == 0) own.value = f();
      if constexpr (!Team::is_group) team_barrier(team);  // a group's broadcast is its barrier
      return team_broadcast(team, own.value, 0).value;
    }
  }
};

}  // namespace heddle::detail
