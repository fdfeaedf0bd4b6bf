// All items of a launch as one group, as in SYCL's extension sycl_ext_oneapi_root_group. In a cooperative launch it
// takes `group_barrier` and `reduce_over_group`.
#pragma once

#include <heddle/collective/contract.hpp>
#include <heddle/kernel/access.hpp>
#include <heddle/kernel/positions.hpp>

namespace heddle::detail {

/// Turns a collective of the root group into its work-groups' part of it.
template <class Team>
struct root_team {
  struct backend_type {
    using collectives = root_team;
  };

  Team group;
  group_place place;

  HEDDLE_DETAIL_FN static void run(op::barrier, const root_team& all) { team_root_barrier(all.group, all.place); }

  template <class T, class Values, class Op>
  HEDDLE_DETAIL_FN static T run(op::reduce<T>, const root_team& all, const Values& values, const Op& op) {
    return team_root_reduce<T>(all.group, all.place, values, op);
  }
};

/// It is the only one of its launch, and its local range is the global one.
template <class Team>
class root_group {
public:
  static constexpr int dimensions = Team::shape_type::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;
  using id_type = id<dimensions>;
  using range_type = range<dimensions>;
  using linear_id_type = std::size_t;

  HEDDLE_DETAIL_FN root_group(const Team& team, const group_position<typename Team::shape_type>& group)
      : team_{team, {group.get_group_linear_id(), group.get_group_linear_range()}}, items_{group.get_global_range()} {}

  HEDDLE_DETAIL_FN id_type get_group_id() const { return {}; }
  HEDDLE_DETAIL_FN std::size_t get_group_linear_id() const { return 0; }
  HEDDLE_DETAIL_FN range_type get_group_range() const {
    range_type one;
    for_dimensions<dimensions>([&](int d) { one[d] = 1; });
    return one;
  }
  HEDDLE_DETAIL_FN std::size_t get_group_linear_range() const { return 1; }
  HEDDLE_DETAIL_FN range_type get_local_range() const { return items_; }
  HEDDLE_DETAIL_FN std::size_t get_local_linear_range() const { return items_.size(); }
  HEDDLE_DETAIL_FN range_type get_max_local_range() const { return items_; }

private:
  friend kernel_access;

  root_team<Team> team_;
  range_type items_;
};

/// As an item sees it.
template <class Team>
class item_root_group : public root_group<Team> {
  using base = root_group<Team>;

public:
  HEDDLE_DETAIL_FN item_root_group(const base& root, const typename base::id_type& item) : base{root}, item_{item} {}

  HEDDLE_DETAIL_FN typename base::id_type get_local_id() const { return item_; }
  HEDDLE_DETAIL_FN std::size_t get_local_linear_id() const { return linearize(item_, this->get_local_range()); }
  HEDDLE_DETAIL_FN bool leader() const { return get_local_linear_id() == 0; }

private:
  typename base::id_type item_;
};

/// As the group form sees it: a reduction takes a private_memory.
template <class Team>
class work_root_group : public root_group<Team>, has_item_loops {
public:
  using root_group<Team>::root_group;
};

}  // namespace heddle::detail
