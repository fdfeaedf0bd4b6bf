// Which loop a group-form kernel is in, and the check that each operation is called between the right ones.
#pragma once

#include <heddle/backend/cpu/runtime.hpp>

namespace heddle::detail::cpu {

template <class Team>
concept loop_team = runs_on<Team, execution::loops>;

/// Where a group-form kernel is. It lives in the launch's loop, so the optimiser removes it and the checks on it.
struct loop_state {
  enum class level { group, sub_group, item };

  /// A type of its own, so that no store of a kernel's may alias it.
  enum class item_id : std::uint32_t { unknown = UINT32_MAX };

  level inside = level::group;
  /// The items that the running code stands for: the group's, or one sub-group's.
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  item_id item = item_id::unknown;  ///< whose turn it is, if `tracks_turns`
};

/// Whether this file's item loops note whose turn it is, in groups of this capacity. Only the assignment of one private
/// memory to another needs that, and under g++ the store can keep a loop from vectorising. So the flag is the file's
/// own: unless that assignment is instantiated nothing writes it, and the optimiser takes it for a constant.
template <std::uint32_t Capacity>
static bool tracks_turns = false;

/// Naming this sets the flag when the program starts.
template <std::uint32_t Capacity>
static const bool turns_are_wanted = tracks_turns<Capacity> = true;

/// Fails unless the running code stands for all of `team`, as it does between that team's loops.
template <loop_team Team>
HEDDLE_DETAIL_FN void require_between_loops(const Team& team, const char* operation) {
  using level = loop_state::level;
  const level inside = team.backend.state->inside;
  if (inside != (Team::is_group ? level::group : level::sub_group)) {
    fail(errc::divergence, "%s was called on the %s from inside %s; call it between the loops", operation,
         Team::is_group ? "group" : "sub-group",
         inside == level::item ? "an item loop or single()" : "parallel_for_sub_group");
  }
}

/// Marks the code that runs during its life as an item's own.
class item_scope {
public:
  template <loop_team Team>
  HEDDLE_DETAIL_FN item_scope(const Team& team, const char* operation)
      : state_{team.backend.state}, outside_{state_->inside} {
    require_between_loops(team, operation);
    state_->inside = loop_state::level::item;
  }
  item_scope(const item_scope&) = delete;
  item_scope& operator=(const item_scope&) = delete;
  HEDDLE_DETAIL_FN ~item_scope() { state_->inside = outside_; }

private:
  loop_state* state_;
  loop_state::level outside_;
};

}  // namespace heddle::detail::cpu
