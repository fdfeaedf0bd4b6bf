// The checked back end is the CPU's item form, for the group form too: as on a GPU, every item runs the code between
// the loops. The overloads here route its meetings, loops and copies through the checker.
#pragma once

#include <heddle/backend/check/runtime.hpp>
#include <heddle/backend/cpu/collectives.hpp>

namespace heddle::detail::check {

template <std::uint32_t Width>
struct backend : cpu::fiber_backend<Width> {};

template <std::uint32_t Width, class Shape, team_kind Kind>
using checked_team = team<backend<Width>, Shape, Kind>;

/// The same items, for the functions that this file overloads.
template <std::uint32_t Width, class Shape, team_kind Kind>
HEDDLE_DETAIL_FN auto unchecked(const checked_team<Width, Shape, Kind>& t) {
  return team<cpu::fiber_backend<Width>, Shape, Kind>{t.backend, t.shape, t.item, t.members};
}

template <std::uint32_t Width, class Shape, team_kind Kind>
HEDDLE_DETAIL_FN void meet(const checked_team<Width, Shape, Kind>& t, const cpu::collective_call& what, void* record) {
  attend({&what, record, Kind == team_kind::group, Kind == team_kind::group ? 0 : t.subset(t.members).members.bits()});
}

template <std::uint32_t Width, class Shape, team_kind Kind>
HEDDLE_DETAIL_FN auto team_active_lanes(const checked_team<Width, Shape, Kind>&, call_site site) {
  return lane_mask<Width>{active_lanes(site)};
}

template <class F>
HEDDLE_DETAIL_FN void nested(nesting body, const F& f) {
  run_nested(body, [](const void* erased) { (*static_cast<const F*>(erased))(); }, &f);
}

template <std::uint32_t Width, class Shape, team_kind Kind, int N, class F>
HEDDLE_DETAIL_FN void team_for_each(const checked_team<Width, Shape, Kind>& t, const range<N>& bounds, const F& f) {
  require_between_loops(Kind == team_kind::group, "parallel_for_work_item");
  nested(nesting::item, [&] { team_for_each(unchecked(t), bounds, f); });
}

template <std::uint32_t Width, class Shape, team_kind Kind, class F>
HEDDLE_DETAIL_FN void team_for_each(const checked_team<Width, Shape, Kind>& t, const F& f) {
  require_between_loops(Kind == team_kind::group, "parallel_for_work_item");
  nested(nesting::item, [&] { team_for_each(unchecked(t), f); });
}

template <std::uint32_t Width, class Shape, team_kind Kind, int N, class F>
HEDDLE_DETAIL_FN void team_for_each_nested(const checked_team<Width, Shape, Kind>& t, const range<N>& all, const F& f) {
  require_between_loops(Kind == team_kind::group, "parallel_for_work_item");
  nested(nesting::item, [&] { team_for_each_nested(unchecked(t), all, f); });
}

template <std::uint32_t Width, class Shape, team_kind Kind, class F>
HEDDLE_DETAIL_FN void team_for_each_lane(const checked_team<Width, Shape, Kind>& t, lane_mask<Width> lanes,
                                         const F& f) {
  require_between_loops(false, "parallel_for_work_item");
  nested(nesting::item, [&] { team_for_each_lane(unchecked(t), lanes, f); });
}

template <std::uint32_t Width, class Shape, team_kind Kind, class F>
HEDDLE_DETAIL_FN void team_for_each_sub_group(const checked_team<Width, Shape, Kind>& t, const F& f) {
  require_between_loops(true, "parallel_for_sub_group");
  nested(nesting::sub_group, [&] { f(t.sub_group_of(t.item)); });
}

template <std::uint32_t Width, class Shape, team_kind Kind, class F>
HEDDLE_DETAIL_FN auto team_single(const checked_team<Width, Shape, Kind>& t, F& f) {
  using result = std::remove_cvref_t<decltype(f())>;
  require_between_loops(Kind == team_kind::group, "single");
  if constexpr (std::is_void_v<result>) {
    if (t.rank() == 0) nested(nesting::item, [&] { f(); });
    team_barrier(t);
  } else {
    slot<result> own = zeroed<result>();
    const auto keep = [&](const result& value) {
      private_object(&own, sizeof own);
      own.value = value;
    };
    if (t.rank() == 0) nested(nesting::item, [&] { keep(f()); });
    team_barrier(t);
    return team_broadcast(t, own.value, 0).value;
  }
}

template <std::uint32_t Width, class Shape, team_kind Kind, class T>
HEDDLE_DETAIL_FN pending_copy team_copy(const checked_team<Width, Shape, Kind>&, T* destination, const T* source,
                                        std::size_t count, std::size_t stride) {
  return start_copy({destination, source, count, stride, sizeof(T)});
}

template <std::uint32_t Width, class Shape, team_kind Kind>
HEDDLE_DETAIL_FN void team_wait_for_copy(const checked_team<Width, Shape, Kind>&, std::uint32_t ticket) {
  wait_for_copies(ticket);
}

}  // namespace heddle::detail::check
