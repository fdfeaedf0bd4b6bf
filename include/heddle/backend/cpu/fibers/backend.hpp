// The item form's collectives on a CPU. The last fiber to arrive reads the operands off the others' stacks, so each
// costs one switch per item.
#pragma once

#include <heddle/backend/cpu/collectives.hpp>
#include <heddle/backend/cpu/fibers/lane_order.hpp>
#include <heddle/backend/cpu/fibers/runtime.hpp>
#include <heddle/collective/per_item.hpp>
#ifdef HEDDLE_DETAIL_WIDENS
#include <heddle/backend/cpu/widened/collectives.hpp>
#endif

namespace heddle::detail::cpu {

/// The operand at `index` in each member's record.
template <class T>
struct column {
  void* const* records;
  std::size_t index;

  T& operator[](std::size_t rank) const { return *static_cast<T*>(static_cast<void* const*>(records[rank])[index]); }
};

/// A record is the addresses of an item's result and of its operands.
template <class Result, class Compute, class... Operands, std::size_t... I>
void finish_call(const Compute& compute, void* const* records, std::uint32_t count, std::index_sequence<I...>) {
  if constexpr (std::is_void_v<Result>) {
    compute(count, column<Operands>{records, I + 1}...);
  } else {
    const Result result = compute(count, column<Operands>{records, I + 1}...);
    const column<slot<Result>> results{records, 0};
    for (std::uint32_t rank = 0; rank < count; ++rank) results[rank].value = result;
  }
}

struct fiber_form {
  template <class Team>
  HEDDLE_DETAIL_FN static void barrier(const Team& team) {
    team.backend.arrive(team, plain_barrier, nullptr);
  }

  template <class Result = void, class Team, class Compute, class... Operands>
  HEDDLE_DETAIL_FN static Result collect(const Team& team, const char* name, const Compute& compute,
                                         Operands&... operands) {
    slot<std::conditional_t<std::is_void_v<Result>, char, Result>> result;
    const void* record[] = {&result, &operands...};
    const auto finish = [](const void* context, void* const* records, std::uint32_t count) {
      finish_call<Result, Compute, Operands...>(*static_cast<const Compute*>(context), records, count,
                                                std::index_sequence_for<Operands...>{});
    };
    HEDDLE_DETAIL_CHECK(read_operands(operands...));
    constexpr bool is_joint = sizeof...(Operands) == 0;
    team.backend.arrive(team, {name, finish, &compute, is_joint}, static_cast<void*>(record));
    if constexpr (!std::is_void_v<Result>) return result.value;
  }
};

struct fiber_collectives : column_collectives<fiber_form>, in_lane_order<fiber_form>, per_item_loops {
  using column_collectives::run;
  using in_lane_order::run;
  using per_item_loops::run;

  template <class Team>
  HEDDLE_DETAIL_FN static typename Team::mask run(op::active_lanes, const Team& team, call_site site) {
    return typename Team::mask{active_lanes(*team.backend.state, team.item, site)};
  }

  template <class Team, class T>
  HEDDLE_DETAIL_FN static pending_copy run(op::copy, const Team& team, T* to, const T* from, std::size_t count,
                                           std::size_t stride) {
    copy_now(team, to, from, count, stride);
    return {team.backend.state, team.item};
  }

  template <class Team>
  HEDDLE_DETAIL_FN static void run(op::wait_for_copy, const Team& team, std::uint32_t) {
    fiber_form::barrier(team);
  }
};

#ifdef HEDDLE_DETAIL_WIDENS
/// A kernel is instantiated once. The plug-in keeps the first branch in its own copy, and the second everywhere else.
struct item_collectives {
  template <class Op, class Team, class... Args>
  HEDDLE_DETAIL_FN static auto run(Op tag, const Team& team, Args&... args)
      -> decltype(fiber_collectives::run(tag, team, args...)) {
    if constexpr (!requires { per_item_loops::run(tag, team, args...); }) {
      if (heddle_is_widened()) return widened_collectives::run(tag, team, args...);
    }
    return fiber_collectives::run(tag, team, args...);
  }
};
#else
using item_collectives = fiber_collectives;
#endif

template <std::uint32_t Width>
struct fiber_backend {
  static constexpr execution runs_on = execution::fibers;
  static constexpr std::uint32_t width = Width;
  using collectives = item_collectives;
  using root = root_primitives;

  item_group_state* state;

  /// Blocks the caller until all of `team` have arrived at `call`.
  template <class Team>
  HEDDLE_DETAIL_FN static void arrive(const Team& team, const collective_call& call, void* record) {
    if constexpr (Team::is_group) arrive_at_group(*team.backend.state, team.item, call, record);
    else arrive_at_lanes(*team.backend.state, team.item, call, record, team.subset(team.members).members.bits());
  }
};

}  // namespace heddle::detail::cpu
