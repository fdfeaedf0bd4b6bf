// The checked back end is the CPU's item form, for the group form too: as on a GPU, every item runs the code between
// the loops. Its collectives, loops and copies go through the checker.
#pragma once

#include <heddle/backend/check/runtime.hpp>
#include <heddle/backend/cpu/fibers/backend.hpp>

namespace heddle::detail::check {

/// Private memory that the checker knows of.
template <class T>
class private_value {
public:
  using value_type = T;

  /// Starts as -1 or NaN, so that a read before any write spoils the result.
  private_value() { __builtin_memset(static_cast<void*>(&own_), 0xFF, sizeof own_); }
  private_value(const private_value&) = default;
  /// A loop over sub-groups may assign to its group's private memory.
  private_value& operator=(const private_value& other) {
    HEDDLE_DETAIL_CHECK(private_object(&own_, sizeof own_));
    own_ = other.own_;
    return *this;
  }

  HEDDLE_DETAIL_FN T& operator()(const concepts::item auto&) {
    HEDDLE_DETAIL_CHECK(private_object(&own_, sizeof own_));
    return own_.value;
  }
  HEDDLE_DETAIL_FN const T& operator()(const concepts::item auto&) const { return own_.value; }

private:
  friend private_access;

  slot<T> own_;
};

template <class F>
[[gnu::flatten]] void call_erased(const void* f) {
  (*static_cast<const F*>(f))();
}

template <class F>
HEDDLE_DETAIL_FN void nested(nesting body, const F& f) {
  run_nested(body, call_erased<F>, &f);
}

template <class Op>
concept item_loop =
    std::same_as<Op, op::for_each> || std::same_as<Op, op::for_each_nested> || std::same_as<Op, op::for_each_lane>;

struct collectives : cpu::column_collectives<cpu::fiber_form> {
  using column_collectives::run;

  template <class Team>
  HEDDLE_DETAIL_FN static typename Team::mask run(op::active_lanes, const Team&, call_site site) {
    return typename Team::mask{active_lanes(site)};
  }

  template <class Team, class T>
  HEDDLE_DETAIL_FN static pending_copy run(op::copy, const Team&, T* to, const T* from, std::size_t count,
                                           std::size_t stride) {
    return start_copy({to, from, count, stride, sizeof(T)});
  }

  template <class Team>
  HEDDLE_DETAIL_FN static void run(op::wait_for_copy, const Team&, std::uint32_t ticket) {
    wait_for_copies(ticket);
  }

  template <class T, class Team>
  HEDDLE_DETAIL_FN static private_value<T> run(op::make_private<T>, const Team&) {
    return {};
  }

  template <item_loop Op, class Team, class... Args>
  HEDDLE_DETAIL_FN static void run(Op loop, const Team& team, const Args&... args) {
    require_between_loops(Team::is_group, "parallel_for_work_item");
    nested(nesting::item, [&] { per_item_loops::run(loop, team, args...); });
  }

  template <class Team, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each_sub_group loop, const Team& team, const F& f) {
    require_between_loops(true, "parallel_for_sub_group");
    nested(nesting::sub_group, [&] { per_item_loops::run(loop, team, f); });
  }

  template <class Team, class F>
  HEDDLE_DETAIL_FN static result_of_single<F> run(op::single, const Team& team, F& f) {
    using result = result_of_single<F>;
    require_between_loops(Team::is_group, "single");
    if constexpr (std::is_void_v<result>) {
      if (team.rank() == 0) nested(nesting::item, [&] { f(); });
      team_barrier(team);
    } else {
      slot<result> own = zeroed<result>();
      const auto keep = [&](const result& value) {
        HEDDLE_DETAIL_CHECK(private_object(&own, sizeof own));
        own.value = value;
      };
      if (team.rank() == 0) nested(nesting::item, [&] { keep(f()); });
      team_barrier(team);
      return team_broadcast(team, own.value, 0).value;
    }
  }
};

template <std::uint32_t Width>
struct backend {
  static constexpr execution runs_on = execution::fibers;
  static constexpr std::uint32_t width = Width;
  using collectives = check::collectives;
  using root = root_primitives;

  template <class Team>
  HEDDLE_DETAIL_FN static void arrive(const Team& team, const cpu::collective_call& call, void* record) {
    check::arrive(call, record, Team::is_group, Team::is_group ? 0 : team.subset(team.members).members.bits());
    resume();
  }
};

}  // namespace heddle::detail::check

template <class T>
inline constexpr bool heddle::detail::is_private_memory<heddle::detail::check::private_value<T>> = true;
