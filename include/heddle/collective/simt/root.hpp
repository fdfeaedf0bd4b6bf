// Collectives over all groups of a cooperative launch, for back ends whose items are hardware lanes.
#pragma once

#include <heddle/collective/simt/reduce_scan.hpp>
#include <heddle/collective/simt/root_memory.hpp>
#include <heddle/collective/simt/state.hpp>

namespace heddle::detail {

struct simt_root {
  template <simt_team Team>
  HEDDLE_DETAIL_FN static void run(op::root_barrier, const Team& team, const group_place& place) {
    team_barrier(team);
    if (team.item == 0) team.backend.wait_for_groups(counter(team), place);
    team_barrier(team);
  }

  /// Every group combines all the totals itself, so there is one barrier. Calls alternate between the two arrays, as in
  /// `next_scratch`.
  template <class T, simt_team Team, class Values, class Op>
  HEDDLE_DETAIL_FN static T run(op::root_reduce<T>, const Team& team, const group_place& place, const Values& values,
                                const Op& op) {
    const T own = team_reduce<T>(team, values, op);
    simt_state& state = *team.backend.state;
    state.root_half ^= 1;
    T* const totals =
        reinterpret_cast<T*>(state.root_memory + root_memory::offset_of_array(state.root_half, place.count));
    if (team.item == 0) {
      std::uint32_t* const arrivals = counter(team);
      totals[place.index] = own;
      team.backend.wait_for_groups(arrivals, place);
    }
    if constexpr (known_operator<Op, T>) {
      return team_joint_reduce<T>(team, totals, place.count, neutral<Op, T>(), op);  // which begins with a barrier
    } else {
      team_barrier(team);
      return team_joint_reduce<T>(team, totals + 1, place.count - 1, totals[0], op);
    }
  }

private:
  template <class Team>
  HEDDLE_DETAIL_FN static std::uint32_t* counter(const Team& team) {
    std::byte* const memory = team.backend.state->root_memory;
    if (memory == nullptr) team.backend.fail_not_cooperative();
    return reinterpret_cast<std::uint32_t*>(memory);
  }
};

}  // namespace heddle::detail
