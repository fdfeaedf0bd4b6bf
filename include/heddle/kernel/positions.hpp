// Where a group, a sub-group and an item stand: the members that the item form and the group form share.
#pragma once

#include <heddle/collective/team.hpp>
#include <heddle/core/memory_model.hpp>

namespace heddle::detail {

template <class Shape>
class group_position {
public:
  static constexpr int dimensions = Shape::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;
  using id_type = id<dimensions>;
  using range_type = range<dimensions>;
  using linear_id_type = std::size_t;

  HEDDLE_DETAIL_FN group_position(const Shape& shape, const id_type& group, const range_type& groups)
      : group_{group}, groups_{groups}, shape_{shape} {}

  HEDDLE_DETAIL_FN id_type get_group_id() const { return group_; }
  HEDDLE_DETAIL_FN std::size_t get_group_id(int d) const { return group_[d]; }
  HEDDLE_DETAIL_FN std::size_t operator[](int d) const { return group_[d]; }
  HEDDLE_DETAIL_FN std::size_t get_group_linear_id() const { return linearize(group_, groups_); }
  HEDDLE_DETAIL_FN range_type get_group_range() const { return groups_; }
  HEDDLE_DETAIL_FN std::size_t get_group_range(int d) const { return groups_[d]; }
  HEDDLE_DETAIL_FN std::size_t get_group_linear_range() const { return groups_.size(); }
  HEDDLE_DETAIL_FN range_type get_global_range() const { return groups_ * shape_.extents(); }
  HEDDLE_DETAIL_FN std::size_t get_global_range(int d) const { return get_global_range()[d]; }
  HEDDLE_DETAIL_FN range_type get_local_range() const { return shape_.extents(); }
  HEDDLE_DETAIL_FN std::size_t get_local_range(int d) const { return shape_.extents()[d]; }
  HEDDLE_DETAIL_FN std::uint32_t get_local_linear_range() const { return shape_.size(); }
  HEDDLE_DETAIL_FN range_type get_max_local_range() const { return shape_.extents(); }

  HEDDLE_DETAIL_FN bool operator==(const group_position& other) const {
    return group_ == other.group_ && groups_ == other.groups_ && get_local_range() == other.get_local_range();
  }

private:
  id_type group_;
  range_type groups_;
  [[no_unique_address]] Shape shape_;
};

/// A sub-group is `Width` consecutive items by local linear id. The last of a group may be partial.
template <std::uint32_t Width>
class sub_group_position {
public:
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;
  static constexpr std::uint32_t width = Width;
  using mask_type = lane_mask<Width>;
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;

  template <class Team>
  HEDDLE_DETAIL_FN explicit sub_group_position(const Team& team)
      : index_{team.item / Width}, count_{team.sub_group_count()}, size_{team.size()} {}

  HEDDLE_DETAIL_FN id_type get_group_id() const { return index_; }
  HEDDLE_DETAIL_FN std::uint32_t get_group_linear_id() const { return index_; }
  HEDDLE_DETAIL_FN range_type get_group_range() const { return count_; }
  HEDDLE_DETAIL_FN std::uint32_t get_group_linear_range() const { return count_; }
  HEDDLE_DETAIL_FN range_type get_local_range() const { return size_; }
  HEDDLE_DETAIL_FN std::uint32_t get_local_linear_range() const { return size_; }
  HEDDLE_DETAIL_FN range_type get_max_local_range() const { return Width; }

  HEDDLE_DETAIL_FN bool operator==(const sub_group_position& other) const { return index_ == other.index_; }

private:
  std::uint32_t index_, count_, size_;
};

/// One lane's view of its sub-group or subset.
template <std::uint32_t Width>
class lane_position : public sub_group_position<Width> {
public:
  template <class Team>
  HEDDLE_DETAIL_FN explicit lane_position(const Team& team) : sub_group_position<Width>{team}, rank_{team.rank()} {}

  HEDDLE_DETAIL_FN id<1> get_local_id() const { return rank_; }
  HEDDLE_DETAIL_FN std::uint32_t get_local_linear_id() const { return rank_; }
  HEDDLE_DETAIL_FN bool leader() const { return rank_ == 0; }

private:
  std::uint32_t rank_;
};

/// An item's place in the grid.
template <class Group>
class item_position {
public:
  static constexpr int dimensions = Group::dimensions;

  HEDDLE_DETAIL_FN item_position(const Group& group, const id<dimensions>& local) : group_{group}, local_{local} {}

  HEDDLE_DETAIL_FN id<dimensions> get_global_id() const {
    return group_.get_group_id() * group_.get_local_range() + local_;
  }
  HEDDLE_DETAIL_FN std::size_t get_global_id(int d) const { return get_global_id()[d]; }
  HEDDLE_DETAIL_FN std::size_t get_global_linear_id() const { return linearize(get_global_id(), get_global_range()); }
  HEDDLE_DETAIL_FN range<dimensions> get_global_range() const { return group_.get_global_range(); }
  HEDDLE_DETAIL_FN std::size_t get_global_range(int d) const { return group_.get_global_range(d); }
  HEDDLE_DETAIL_FN Group get_group() const { return group_; }
  HEDDLE_DETAIL_FN std::size_t get_group(int d) const { return group_[d]; }
  HEDDLE_DETAIL_FN std::size_t get_group_linear_id() const { return group_.get_group_linear_id(); }
  HEDDLE_DETAIL_FN range<dimensions> get_group_range() const { return group_.get_group_range(); }
  HEDDLE_DETAIL_FN std::size_t get_group_range(int d) const { return group_.get_group_range(d); }

protected:
  Group group_;
  id<dimensions> local_;
};

}  // namespace heddle::detail
