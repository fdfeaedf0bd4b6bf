// The item form: the kernel runs once for each item, like SYCL's nd_range kernel or a CUDA thread.
#pragma once

#include <heddle/kernel/group_base.hpp>

namespace heddle::detail {

template <class Team>
class item_group : public group_base<Team> {
public:
  using group_base<Team>::group_base;

  HEDDLE_DETAIL_FN auto get_local_id() const { return local_id_of(this->team_.shape, this->team_.item); }
  HEDDLE_DETAIL_FN std::size_t get_local_id(int d) const { return get_local_id()[d]; }
  HEDDLE_DETAIL_FN std::uint32_t get_local_linear_id() const { return this->team_.item; }
  HEDDLE_DETAIL_FN bool leader() const { return this->team_.item == 0; }
  HEDDLE_DETAIL_FN auto get_root_group() const {
    return item_root_group<Team>{{this->team_, *this}, this->get_group_id() * this->get_local_range() + get_local_id()};
  }
};

/// A sub-group, or a subset of one.
template <class Team>
class item_sub_group : public lane_position<Team::width> {
public:
  HEDDLE_DETAIL_FN explicit item_sub_group(const Team& team) : lane_position<Team::width>{team}, team_{team} {}

  /// The group of `lanes`, for collectives in divergent code. The caller must be one of them; lanes that do not exist
  /// are left out. Its local ids are ranks from zero, and its masks still name the sub-group's lanes.
  HEDDLE_DETAIL_FN auto subset(lane_mask<Team::width> lanes) const {
    return item_sub_group<decltype(team_.subset(lanes))>{team_.subset(lanes)};
  }

private:
  friend kernel_access;

  Team team_;
};

template <class Team>
class item : public item_position<item_group<Team>> {
  using position = item_position<item_group<Team>>;

public:
  using position::position;

  HEDDLE_DETAIL_FN auto get_local_id() const { return this->local_; }
  HEDDLE_DETAIL_FN std::size_t get_local_id(int d) const { return this->local_[d]; }
  HEDDLE_DETAIL_FN std::uint32_t get_local_linear_id() const { return this->group_.get_local_linear_id(); }
  HEDDLE_DETAIL_FN auto get_local_range() const { return this->group_.get_local_range(); }
  HEDDLE_DETAIL_FN std::size_t get_local_range(int d) const { return this->group_.get_local_range(d); }
  HEDDLE_DETAIL_FN auto get_sub_group() const {
    const Team& team = team_of(this->group_);
    return item_sub_group<decltype(team.sub_group_of(0))>{team.sub_group_of(team.item)};
  }
  HEDDLE_DETAIL_FN auto get_root_group() const {
    return item_root_group<Team>{{team_of(this->group_), this->group_}, this->get_global_id()};
  }

  HEDDLE_DETAIL_FN auto get_nd_range() const {
    return grid<range<position::dimensions>>{this->get_group_range(), get_local_range()};
  }

  /// As its group's.
  template <concepts::device_copyable T>
  HEDDLE_DETAIL_FN device_event async_work_group_copy(T* destination, const std::type_identity_t<T>* source,
                                                      std::size_t count, std::size_t stride = 1) const {
    return this->group_.async_work_group_copy(destination, source, count, stride);
  }
  template <std::same_as<device_event>... Events>
  HEDDLE_DETAIL_FN void wait_for(const Events&... events) const {
    this->group_.wait_for(events...);
  }

  HEDDLE_DETAIL_FN bool operator==(const item& other) const {
    return this->group_ == other.group_ && this->local_ == other.local_;
  }

  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(item, void, parallel_for_work_item)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(item, void, parallel_for_sub_group)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(item, void, single)
};

}  // namespace heddle::detail
