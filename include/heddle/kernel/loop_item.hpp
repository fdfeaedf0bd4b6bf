// The argument of a group-form item loop. It has ids, and no collectives.
#pragma once

#include <heddle/kernel/positions.hpp>

namespace heddle::detail {

/// A position with the range that it lies in, as SYCL's `item`.
template <int N>
class position_in_range {
public:
  static constexpr int dimensions = N;

  HEDDLE_DETAIL_FN position_in_range(const id<N>& position, const range<N>& extents) : id_{position}, range_{extents} {}

  HEDDLE_DETAIL_FN id<N> get_id() const { return id_; }
  HEDDLE_DETAIL_FN std::size_t get_id(int d) const { return id_[d]; }
  HEDDLE_DETAIL_FN std::size_t operator[](int d) const { return id_[d]; }
  HEDDLE_DETAIL_FN std::size_t get_linear_id() const { return linearize(id_, range_); }
  HEDDLE_DETAIL_FN range<N> get_range() const { return range_; }
  HEDDLE_DETAIL_FN std::size_t get_range(int d) const { return range_[d]; }

private:
  id<N> id_;
  range<N> range_;
};

/// The item that does the work, whatever logical position it stands for.
template <class Team>
class physical_item : public item_position<group_position<typename Team::shape_type>> {
  using group_type = group_position<typename Team::shape_type>;

public:
  /// `member` is its place in `team`, and `item` its local linear id in the group.
  template <int N>
  HEDDLE_DETAIL_FN physical_item(const group_type& group, const Team& team, const id<N>& member, std::uint32_t item)
      : item_position<group_type>{group, local_id(team, member, item)}, lanes_{team.sub_group_of(item)} {}

  HEDDLE_DETAIL_FN auto get_global() const {
    return position_in_range{this->get_global_id(), this->get_global_range()};
  }
  HEDDLE_DETAIL_FN auto get_physical_local() const {
    return position_in_range{this->local_, this->group_.get_local_range()};
  }
  HEDDLE_DETAIL_FN auto get_physical_local_id() const { return this->local_; }
  HEDDLE_DETAIL_FN std::size_t get_physical_local_id(int d) const { return this->local_[d]; }
  HEDDLE_DETAIL_FN std::uint32_t get_physical_local_linear_id() const { return lanes_.item; }
  HEDDLE_DETAIL_FN auto get_physical_local_range() const { return this->group_.get_local_range(); }
  HEDDLE_DETAIL_FN std::size_t get_physical_local_range(int d) const { return this->group_.get_local_range(d); }
  HEDDLE_DETAIL_FN lane_position<Team::width> get_sub_group() const { return lane_position<Team::width>{lanes_}; }

private:
  template <int N>
  HEDDLE_DETAIL_FN static auto local_id(const Team& team, const id<N>& member, std::uint32_t item) {
    if constexpr (Team::is_group) return member;
    else return local_id_of(team.shape, item);
  }

  team<typename Team::backend_type, typename Team::shape_type, team_kind::sub_group> lanes_;
};
template <class Group, class Team, int N>
HEDDLE_DETAIL_GUIDE physical_item(Group, Team, id<N>, std::uint32_t) -> physical_item<Team>;

/// Local ids are logical and global ids physical. Without a logical range the two agree.
template <class Team, int N>
class loop_item : public physical_item<Team> {
public:
  HEDDLE_DETAIL_FN loop_item(const physical_item<Team>& physical, const id<N>& logical, const range<N>& extents,
                             std::uint32_t linear, std::uint32_t pass)
      : physical_item<Team>{physical}, logical_{logical}, extents_{extents}, linear_{linear}, pass_{pass} {}

  HEDDLE_DETAIL_FN position_in_range<N> get_local() const { return {logical_, extents_}; }
  HEDDLE_DETAIL_FN position_in_range<N> get_logical_local() const { return get_local(); }
  HEDDLE_DETAIL_FN id<N> get_local_id() const { return logical_; }
  HEDDLE_DETAIL_FN std::size_t get_local_id(int d) const { return logical_[d]; }
  HEDDLE_DETAIL_FN std::uint32_t get_local_linear_id() const { return linear_; }
  HEDDLE_DETAIL_FN range<N> get_local_range() const { return extents_; }
  HEDDLE_DETAIL_FN std::size_t get_local_range(int d) const { return extents_[d]; }
  HEDDLE_DETAIL_FN id<N> get_logical_local_id() const { return logical_; }
  HEDDLE_DETAIL_FN std::size_t get_logical_local_id(int d) const { return logical_[d]; }
  HEDDLE_DETAIL_FN range<N> get_logical_local_range() const { return extents_; }
  HEDDLE_DETAIL_FN std::size_t get_logical_local_range(int d) const { return extents_[d]; }
  /// How many turns this physical item had earlier in the loop.
  HEDDLE_DETAIL_FN std::uint32_t get_pass() const { return pass_; }

private:
  id<N> logical_;
  range<N> extents_;
  std::uint32_t linear_, pass_;
};

}  // namespace heddle::detail
