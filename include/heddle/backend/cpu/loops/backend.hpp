// The group form's collectives on a CPU. One call stands for all items, and the operands are arrays already.
#pragma once

#include <heddle/backend/cpu/collectives.hpp>
#include <heddle/backend/cpu/loops/item_loops.hpp>

namespace heddle::detail::cpu {

/// A plain operand of the group form.
template <class T>
struct same_for_all {
  T& value;

  HEDDLE_DETAIL_FN T& operator[](std::size_t) const { return value; }
};

template <class Operand>
HEDDLE_DETAIL_FN auto loop_column(Operand& x, std::uint32_t first) {
  if constexpr (concepts::private_memory<Operand>) return private_array_access::data(x) + first;
  else return same_for_all<Operand>{x};
}

struct loop_form {
  template <loop_team Team>
  HEDDLE_DETAIL_FN static void barrier(const Team& team) {
    require_between_loops(team, "group_barrier");
  }

  template <class Result = void, loop_team Team, class Compute, class... Operands>
  HEDDLE_DETAIL_FN static Result collect(const Team& team, const char* name, const Compute& compute,
                                         Operands&... operands) {
    require_between_loops(team, name);
    return static_cast<Result>(compute(team.size(), loop_column(operands, team.first())...));
  }
};

struct loop_collectives : column_collectives<loop_form>, vector_item_loops {
  using column_collectives::run;
  using vector_item_loops::run;

  template <loop_team Team, class T>
  HEDDLE_DETAIL_FN static pending_copy run(op::copy, const Team& team, T* to, const T* from, std::size_t count,
                                           std::size_t stride) {
    require_between_loops(team, "async_work_group_copy");
    copy_now(team, to, from, count, stride);
    return {};
  }

  template <loop_team Team>
  HEDDLE_DETAIL_FN static void run(op::wait_for_copy, const Team& team, std::uint32_t) {
    loop_form::barrier(team);
  }
};

template <std::uint32_t Width>
struct loop_backend {
  static constexpr execution runs_on = execution::loops;
  static constexpr std::uint32_t width = Width;
  using collectives = loop_collectives;
  using root = root_primitives;

  loop_state* state;
  global_ids ids;

  /// A template of the loop's `Body`, so that the linker cannot swap it for that of a file which does not track turns.
  template <class Body, std::uint32_t Capacity>
  HEDDLE_DETAIL_FN void begin_turn([[maybe_unused]] std::uint32_t item) const {
#ifndef HEDDLE_DETAIL_DEVICE_PASS
    if (tracks_turns<Capacity>) state->item = loop_state::item_id{item};
#endif
  }
};

}  // namespace heddle::detail::cpu
