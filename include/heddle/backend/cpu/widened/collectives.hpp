// The item form's collectives in code that the plug-in has widened. A sub-group's are a GPU's, on shuffles of vector
// registers. A group's are those of the group form: the items fill arrays, and the first computes the result.
#pragma once

#include <heddle/backend/cpu/collectives.hpp>
#include <heddle/backend/cpu/widened/markers.hpp>
#include <heddle/collective/simt/collectives.hpp>

namespace heddle::detail::cpu {

/// Throws for a collective of the lanes `members`, at which only `present` have arrived with `item`.
[[noreturn, gnu::cold]] void fail_to_meet(const item_states& states, std::uint32_t item, const char* name,
                                          std::uint64_t members, std::uint64_t present);

template <std::uint32_t Width>
struct vector_backend {
  static constexpr execution runs_on = execution::lanes;
  static constexpr std::uint32_t width = Width;
  using collectives = simt_collectives;
  using mask = lane_mask<width>;

  HEDDLE_DETAIL_FN static void barrier(mask) {}  // `arrive` has ordered the accesses
  HEDDLE_DETAIL_FN static mask ballot(mask members, bool predicate) { return mask{heddle_ballot(predicate)} & members; }
  HEDDLE_DETAIL_FN static std::uint32_t shuffle(mask, std::uint32_t word, std::uint32_t source) {
    return heddle_shuffle(word, source);
  }
};

/// Checks that a sub-group's or subset's members are all here, and gives them as lanes of a vector.
template <class Team>
HEDDLE_DETAIL_FN auto arrive(const Team& team, const char* name) {
  using mask = typename Team::mask;
  const mask expected = team.subset(team.members).members;
  heddle_arrive(expected.bits());
  const mask present{heddle_ballot(true)};
  const bool lacks_caller = Team::kind == team_kind::subset && !expected.test(team.lane());
  if (!heddle_has_cuda_rules() && ((expected & ~present).any() || lacks_caller)) {
    fail_to_meet(*heddle_item_states(), team.item, name, expected.bits(), present.bits());
  }
  const mask members = Team::kind == team_kind::subset && heddle_has_cuda_rules() ? expected & present : team.members;
  return detail::team<vector_backend<Team::width>, typename Team::shape_type, Team::kind>{
      {}, team.shape, team.item, members};
}

/// Computes a collective in the first member.
struct leader_form {
  template <class Team>
  HEDDLE_DETAIL_FN static void barrier(const Team&) {
    heddle_group_barrier(name_of(op::barrier{}));
  }

  template <class Result = void, class Team, class Compute, class... Operands>
    requires Team::is_group
  HEDDLE_DETAIL_FN static Result collect(const Team& team, const char* name, const Compute& compute,
                                         Operands&... operands) {
    auto* const result = scratch<std::conditional_t<std::is_void_v<Result>, char, Result>, 1>();
    const auto with_columns = [&](auto*... columns) {
      (detail::assign(columns[team.item], operands), ...);
      heddle_group_barrier(name);
      if (team.item == 0) {
        if constexpr (std::is_void_v<Result>) compute(team.size(), columns...);
        else *result = compute(team.size(), columns...);
      }
      heddle_group_barrier(name);
      (read_back(operands, columns[team.item]), ...);
    };
    with_columns(scratch<std::remove_const_t<Operands>, Team::shape_type::capacity>()...);
    if constexpr (!std::is_void_v<Result>) return *result;
  }

  /// A sub-group's algorithm over memory.
  template <class Result = void, class Team, class Compute>
    requires(!Team::is_group)
  HEDDLE_DETAIL_FN static Result collect(const Team& team, const char* name, const Compute& compute) {
    const auto lanes = arrive(team, name);
    [[maybe_unused]] auto result = zeroed<std::conditional_t<std::is_void_v<Result>, char, Result>>();
    if (lanes.rank() == 0) {
      if constexpr (std::is_void_v<Result>) compute(lanes.size());
      else result.value = compute(lanes.size());
    }
    arrive(team, name);
    if constexpr (!std::is_void_v<Result>) return team_broadcast(lanes, result.value, 0).value;
  }

private:
  template <class T, std::size_t Count>
  HEDDLE_DETAIL_FN static T* scratch() {
    static_assert(alignof(T) <= 128, "heddle: a collective's values may be aligned to at most 128 bytes");
    return static_cast<T*>(heddle_group_scratch(Count * sizeof(T)));
  }

  template <class Operand, class T>
  HEDDLE_DETAIL_FN static void read_back([[maybe_unused]] Operand& operand, [[maybe_unused]] const T& element) {
    if constexpr (!std::is_const_v<Operand>) detail::assign(operand, element);
  }
};

// The first lane computes these for a sub-group too, in the order in which fibers do.
constexpr bool is_over_memory(auto) { return false; }
constexpr bool is_over_memory(op::joint_sort) { return true; }
template <class T>
constexpr bool is_over_memory(op::joint_reduce<T>) {
  return true;
}
template <class T, scan_kind Kind>
constexpr bool is_over_memory(op::joint_scan<T, Kind>) {
  return true;
}

struct widened_collectives {
  template <class Op, class Team, class... Args>
  HEDDLE_DETAIL_FN static auto run(Op tag, const Team& team, Args&... args) {
    if constexpr (!Team::is_group && !is_over_memory(Op{})) {
      const auto lanes = arrive(team, name_of(tag));
      check_arguments(tag, lanes, args...);
      return simt_collectives::run(tag, lanes, args...);
    } else {
      return column_collectives<leader_form>::run(tag, team, args...);
    }
  }

  template <class Team>
  HEDDLE_DETAIL_FN static typename Team::mask run(op::active_lanes, const Team&, call_site&) {
    return typename Team::mask{heddle_ballot(true)};
  }

  template <class Team, class T>
  HEDDLE_DETAIL_FN static pending_copy run(op::copy, const Team& team, T*& to, const T*& from, std::size_t& count,
                                           std::size_t& stride) {
    const auto copy = element_copier(to, from, stride);
    for (std::size_t i = team.item; i < count; i += team.size()) copy(i);
    static char under_way;
    return {&under_way};
  }

  template <class Team>
  HEDDLE_DETAIL_FN static void run(op::wait_for_copy, const Team& team, std::uint32_t&) {
    leader_form::barrier(team);
  }

private:
  // A GPU's collectives trust their arguments.
  HEDDLE_DETAIL_FN static void check_arguments(auto, const auto&...) {}

  HEDDLE_DETAIL_FN static void check_arguments(op::converge call, const auto& lanes) {
    require_whole(call.name, lanes.size(), lanes.width);
  }

  template <class Route, class Team>
  HEDDLE_DETAIL_FN static void check_arguments(op::shuffle<Route>, const Team& lanes, const auto&, const auto&,
                                               const auto&, const std::uint32_t& segment) {
    require_segment(segment, Team::width);
    require_agreement(lanes, segment, "segment of a shuffle");
  }

  HEDDLE_DETAIL_FN static void check_arguments(op::broadcast, const auto& lanes, const auto&,
                                               const std::uint32_t& source) {
    require_agreement(lanes, source, "source of group_broadcast");
    require_source(source, lanes.size());
  }

  HEDDLE_DETAIL_FN static void require_agreement(const auto& lanes, std::uint32_t own, const char* argument) {
    require_same(team_broadcast(lanes, own, 0).value, own, lanes.rank(), argument);
  }
};

}  // namespace heddle::detail::cpu
