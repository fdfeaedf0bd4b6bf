// What a work-group does in both cooperative forms: fences and copies.
#pragma once

#include <heddle/backend/intrinsics.hpp>
#include <heddle/kernel/positions.hpp>
#include <heddle/kernel/private_memory.hpp>
#include <heddle/kernel/root_group.hpp>

namespace heddle {
namespace detail {
template <class Team>
class group_base;
}

/// An `async_work_group_copy` under way. A default-made one stands for no copy.
class device_event {
public:
  device_event() = default;

  /// All items of the group must call it. Afterwards they all see the data, of earlier copies too.
  HEDDLE_DETAIL_FN void wait() const {
    if (copy_.group != nullptr) detail::target::wait_for_copy(copy_);
  }

private:
  template <class>
  friend class detail::group_base;
  HEDDLE_DETAIL_FN explicit device_event(detail::pending_copy copy) : copy_{copy} {}

  detail::pending_copy copy_;
};

namespace detail {

template <class Team>
class group_base : public group_position<typename Team::shape_type> {
  using position = group_position<typename Team::shape_type>;

public:
  HEDDLE_DETAIL_FN group_base(const Team& team, const typename position::id_type& group,
                              const typename position::range_type& groups)
      : position{team.shape, group, groups}, team_{team} {}

  /// Orders the caller's accesses before it against those after it, as the rest of its group sees them.
  HEDDLE_DETAIL_FN void mem_fence(fence_space = fence_space::global_and_local) const {
    target::fence(memory_order::acq_rel, memory_scope::work_group);
  }

  /// Starts copying `count` elements between local and global memory, either way round. `stride` is the distance in
  /// elements on the global side. All items call it with the same arguments, and no barrier comes before it.
  ///
  /// On NVIDIA GPUs from sm_80 on, a copy into local memory bypasses the registers and is asynchronous if it is
  /// aligned to 4 bytes. It is fastest dense, with both ends and the length multiples of 16 bytes.
  template <concepts::device_copyable T>
  HEDDLE_DETAIL_FN device_event async_work_group_copy(T* destination, const std::type_identity_t<T>* source,
                                                      std::size_t count, std::size_t stride = 1) const {
    return device_event{team_copy(team_, destination, source, count, stride)};
  }

  /// Waits for several copies with one barrier.
  template <std::same_as<device_event>... Events>
  HEDDLE_DETAIL_FN void wait_for(const Events&... events) const {
    std::uint32_t latest = 0;
    ((latest = latest < events.copy_.ticket ? events.copy_.ticket : latest), ...);
    team_wait_for_copy(team_, latest);
  }

protected:
  friend kernel_access;

  Team team_;
};

}  // namespace detail
}  // namespace heddle
