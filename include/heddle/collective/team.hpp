// A team is the items that take part in a collective, with the back end that connects them. Groups, sub-groups and
// subsets each hold one, and every collective in contract.hpp is a function of it.
#pragma once

#include <heddle/collective/shape.hpp>
#include <heddle/core/lane_mask.hpp>

namespace heddle::detail {

enum class team_kind { group, sub_group, subset };

/// `Mask` is a parameter because it ties every group to namespace heddle: as in SYCL, `group_barrier(g)` then needs no
/// qualifier.
template <class Backend, class Shape, team_kind Kind = team_kind::group, class Mask = lane_mask<Backend::width>>
struct team {
  using backend_type = Backend;
  using shape_type = Shape;
  using mask = Mask;

  static constexpr team_kind kind = Kind;
  static constexpr bool is_group = Kind == team_kind::group;
  static constexpr std::uint32_t width = Backend::width;
  /// Whether the compiler knows that no sub-group is partial.
  static constexpr bool whole_sub_groups = Shape::is_fixed && Shape::capacity % width == 0;
  /// Whether it knows that this team is exactly `width` lanes.
  static constexpr bool is_full = Kind == team_kind::sub_group && whole_sub_groups;

  Backend backend;
  [[no_unique_address]] Shape shape;
  std::uint32_t item = 0;       ///< the caller's local linear id; where one call stands for all items, the first's
  mask members = mask::full();  ///< a subset's lanes; otherwise all, those that do not exist included

  HEDDLE_DETAIL_FN std::uint32_t lane() const { return item % width; }
  /// The local linear id of the group's or sub-group's first item.
  HEDDLE_DETAIL_FN std::uint32_t first() const { return is_group ? 0 : item - lane(); }
  /// The caller's place among the members.
  HEDDLE_DETAIL_FN std::uint32_t rank() const {
    if constexpr (Kind == team_kind::subset) return members.below(lane()).count();
    else return is_group ? item : lane();
  }
  HEDDLE_DETAIL_FN std::uint32_t size() const {
    if constexpr (is_group) return shape.size();
    else if constexpr (Kind == team_kind::subset) return members.count();
    else return is_full ? width : lesser(width, shape.size() - first());
  }
  HEDDLE_DETAIL_FN std::uint32_t sub_group_count() const { return (shape.size() + width - 1) / width; }

  /// The sub-group that holds the item with local linear id `member`.
  HEDDLE_DETAIL_FN auto sub_group_of(std::uint32_t member) const {
    return team<Backend, Shape, team_kind::sub_group>{backend, shape, member};
  }
  HEDDLE_DETAIL_FN auto subset(mask lanes) const {
    const mask existing = Kind == team_kind::subset ? members : mask::first(size());
    return team<Backend, Shape, team_kind::subset>{backend, shape, item, lanes & existing};
  }
};

/// How a back end runs a group.
enum class execution {
  lanes,   ///< a hardware thread per item; collectives are shuffles and barriers (collective/simt/)
  fibers,  ///< a fiber per item; the last to arrive computes a collective for all
  loops,   ///< one call per group, with loops over its items
};

template <class Team, execution... Any>
concept runs_on = (... || (Team::backend_type::runs_on == Any));

template <class Team>
concept simt_team = runs_on<Team, execution::lanes>;
/// Each item runs the whole kernel, so a per-item value is a plain variable.
template <class Team>
concept per_item_team = runs_on<Team, execution::lanes, execution::fibers>;

// The four shuffles, as the rank that each rank reads from. `segment` is a power of two.

struct from_index {
  std::uint32_t index, segment;
  HEDDLE_DETAIL_FN std::uint32_t source(std::uint32_t rank) const {
    return (rank & ~(segment - 1)) | (index & (segment - 1));
  }
};
struct from_above {
  std::uint32_t delta, segment;
  HEDDLE_DETAIL_FN std::uint32_t source(std::uint32_t rank) const {
    return delta < segment - (rank & (segment - 1)) ? rank + delta : rank;
  }
};
struct from_below {
  std::uint32_t delta, segment;
  HEDDLE_DETAIL_FN std::uint32_t source(std::uint32_t rank) const {
    return delta <= (rank & (segment - 1)) ? rank - delta : rank;
  }
};
struct from_xor {
  std::uint32_t bits, segment;
  HEDDLE_DETAIL_FN std::uint32_t source(std::uint32_t rank) const { return bits < segment ? rank ^ bits : rank; }
};

/// A work-group's place among all those of its launch.
struct group_place {
  std::size_t index, count;
};

/// The largest value that a reduction over the root group takes.
inline constexpr std::size_t max_root_value_bytes = 128;

enum class scan_kind { inclusive, exclusive };

/// Stands in for an initial value that was not given.
struct no_init {};

/// Tells one call in the source from another. File and line would not: all of a HEDDLE_LAMBDA is on one line.
struct call_site {
  const void* mark = nullptr;

  /// `Call` is a type that only this call has.
  template <class Call>
  HEDDLE_DETAIL_FN static call_site of() {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
    return {};
#else
    static char own;
    return {&own};
#endif
  }
};

/// An asynchronous copy under way, for the back end's `wait_for_copy`.
struct pending_copy {
  void* group = nullptr;     ///< the back end's state for the group; null if there is nothing to wait for
  std::uint32_t ticket = 0;  ///< the back end's own; no less than that of an earlier copy
};

}  // namespace heddle::detail
