// Barriers, votes and data movement for back ends whose items are hardware lanes, written once over their primitives.
// docs/porting.md lists those, and the faster ones that a back end may add.
#pragma once

#include <heddle/collective/contract.hpp>
#include <heddle/core/operators.hpp>

namespace heddle::detail {

/// Any value as the machine words that shuffles move.
template <class T, class Word = std::uint32_t>
struct words {
  static constexpr std::size_t count = (sizeof(T) + sizeof(Word) - 1) / sizeof(Word);

  HEDDLE_DETAIL_FN explicit words(const T& value) { __builtin_memcpy(word, &value, sizeof(T)); }
  HEDDLE_DETAIL_FN slot<T> joined() const {
    slot<T> result;
    __builtin_memcpy(static_cast<void*>(&result), word, sizeof(T));
    return result;
  }

  Word word[count]{};
};

/// Local memory for one collective with one barrier. Consecutive calls get alternate halves: by the time a half is
/// written again, the barrier of the call between has seen all its readers off. That saves a second barrier.
template <class T, std::size_t Count, simt_team Team>
HEDDLE_DETAIL_FN T* next_scratch(const Team& team) {
  std::uint32_t& half = team.backend.state->scratch_half;
  half ^= 1;
  return team.backend.template scratch<T, 2 * Count>() + half * Count;
}

/// The value that `route` names, for a sub-group or subset. What a lane that does not exist gives is unspecified.
template <simt_team Team, class T, class Route>
HEDDLE_DETAIL_FN slot<T> unguarded_shuffle(const Team& team, const T& x, const Route& route) {
  constexpr bool by_rank = Team::kind == team_kind::subset;
  const std::uint32_t source = by_rank ? nth_lane(team.members, route.source(team.rank())) : route.source(team.lane());
  words<T> parts{x};
  HEDDLE_UNROLL
  for (std::uint32_t& word : parts.word) {
    if constexpr (!by_rank && requires { team.backend.shuffle(team.members, word, route); }) {
      word = team.backend.shuffle(team.members, word, route);
    } else {
      word = team.backend.shuffle(team.members, word, source);
    }
  }
  return parts.joined();
}

struct simt_exchange {
  HEDDLE_DETAIL_FN static void run(op::converge, const simt_team auto&) {}

  template <simt_team Team>
  HEDDLE_DETAIL_FN static void run(op::barrier, const Team& team) {
    if constexpr (Team::is_group) team.backend.barrier();
    else team.backend.barrier(team.members);
  }

  template <class Route, simt_team Team, class T, class Argument>
  HEDDLE_DETAIL_FN static void run(op::shuffle<Route>, const Team& team, const T& x, T& out, const Argument& argument,
                                   std::uint32_t segment) {
    const Route route{static_cast<std::uint32_t>(argument), segment};
    detail::assign(out, unguarded_shuffle(team, x, route).value);
    if (!Team::is_full && route.source(team.rank()) >= team.size()) detail::assign(out, x);
  }

  template <simt_team Team, class T>
  HEDDLE_DETAIL_FN static slot<T> run(op::broadcast, const Team& team, const T& x, std::uint32_t source) {
    if constexpr (Team::is_group) {
      auto* shared = next_scratch<slot<T>, 1>(team);
      if (team.rank() == source) detail::assign(shared->value, x);
      team_barrier(team);
      return *shared;
    } else {
      return unguarded_shuffle(team, x, from_index{source, Team::width});
    }
  }

  template <simt_team Team, class Predicate>
  HEDDLE_DETAIL_FN static typename Team::mask run(op::ballot, const Team& team, const Predicate& predicate) {
    return team.backend.ballot(team.members, static_cast<bool>(predicate));
  }

  template <simt_team Team>
  HEDDLE_DETAIL_FN static typename Team::mask run(op::active_lanes, const Team& team, call_site) {
    return team.backend.active_lanes();
  }

  template <simt_team Team, class Predicate>
  HEDDLE_DETAIL_FN static std::uint32_t run(op::count, const Team& team, const Predicate& predicate) {
    if constexpr (!Team::is_group) {
      return team_ballot(team, predicate).count();
    } else if constexpr (requires { team.backend.counting_barrier(true); }) {
      return team.backend.counting_barrier(static_cast<bool>(predicate));
    } else {
      return team_reduce<std::uint32_t>(team, static_cast<bool>(predicate), plus<>{});
    }
  }

  template <simt_team Team, class T>
  HEDDLE_DETAIL_FN static void run(op::match, const Team& team, const T& x, typename Team::mask& peers) {
    peers = Team::mask::full();
    const words<T> parts{x};
    HEDDLE_UNROLL
    for (const std::uint32_t word : parts.word) {
      if constexpr (requires { team.backend.match(team.members, word); }) {
        peers &= team.backend.match(team.members, word);
      } else {  // a round for each distinct word
        for (auto unmatched = team_ballot(team, true); unmatched.any();) {
          const bool same = team.backend.shuffle(team.members, word, unmatched.lowest()) == word;
          const auto matched = team_ballot(team, same);
          if (same) peers &= matched;
          unmatched &= ~matched;
        }
      }
    }
  }
};

}  // namespace heddle::detail
