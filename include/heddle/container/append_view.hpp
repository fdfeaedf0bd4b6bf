// What a kernel sees of an append_buffer.
//
// On a GPU each push is an atomic increment, which the vendors' compilers make one atomic for each sub-group. On a CPU
// that would pass a cache line from core to core for every element, so there each thread gathers its elements in a
// stage of its own, and appends a full stage at once.
#pragma once

#include <heddle/backend/cpu/widened/markers.hpp>
#include <heddle/collective/values.hpp>
#include <heddle/host/queue.hpp>
#include <heddle/kernel/atomic_ref.hpp>

namespace heddle {
namespace detail {

/// How many CPU threads may have a stage: none for a GPU.
std::size_t append_stages_for(const queue& q);

/// A small number that no other living thread has.
std::uint32_t take_thread_number() noexcept;
inline constinit thread_local std::uint32_t thread_number = UINT32_MAX;

template <class T>
struct alignas(128) append_stage {
  static constexpr std::size_t room = ceil_div<std::size_t>(2000, sizeof(T));

  std::size_t count;
  slot<T> elements[room];
};

/// Where pushes go.
template <class T>
struct append_target {
  view<T> room;
  std::size_t* pushed;  ///< counts past the room too
  view<append_stage<T>> stages;

  HEDDLE_DETAIL_FN void append(const T& element) const {
    const std::size_t at = atomic_ref<std::size_t>{*pushed}.fetch_add(1);
    if (at < room.size()) room[at] = element;
  }

  HEDDLE_DETAIL_FN void drain(append_stage<T>& stage) const {
    const std::size_t first = lesser(atomic_ref<std::size_t>{*pushed}.fetch_add(stage.count), room.size());
    const std::size_t fitting = lesser(stage.count, room.size() - first);
    for (std::size_t i = 0; i < fitting; ++i) room[first + i] = stage.elements[i].value;
    stage.count = 0;
  }

#if defined(HEDDLE_DETAIL_DEVICE_PASS) || defined(HEDDLE_DETAIL_CHECKED)
  HEDDLE_DETAIL_FN void push(bool keep, const T& element) const {
    if (keep) append(element);
  }
#else
  /// With no branch on `keep`, which may be unpredictable.
  HEDDLE_DETAIL_FN void push(bool keep, const T& element) const {
    HEDDLE_DETAIL_ONE_LANE_AT_A_TIME;
    if (thread_number >= stages.size()) [[unlikely]] {
      if (!stages.empty() && thread_number == UINT32_MAX) thread_number = take_thread_number();
      if (keep) append(element);
      return;
    }
    append_stage<T>& own = stages[thread_number];
    const std::size_t count = own.count;
    own.elements[count].value = element;
    own.count = count + keep;
    if (count + keep == own.room) [[unlikely]]
      drain(own);
  }
#endif
};

template <class T>
struct stored_append_buffer;

}  // namespace detail

/// A view of the elements that an `append_buffer` had when the kernel began, and the way to add more. Any item of any
/// kernel form may push, any number of times. The elements come in no particular order, and later kernels see them.
template <class T>
class append_view : public view<T> {
public:
  HEDDLE_DETAIL_FN void push_back(const T& element) const { target_.push(true, element); }

  /// `if (keep) push_back(element)`, but several times faster on a CPU where `keep` is hard to predict. Like any
  /// argument, `element` is evaluated either way.
  HEDDLE_DETAIL_FN void push_back_if(bool keep, const T& element) const { target_.push(keep, element); }

  HEDDLE_DETAIL_FN std::size_t capacity() const { return target_.room.size(); }

private:
  friend detail::stored_append_buffer<T>;
  HEDDLE_DETAIL_FN append_view(const detail::append_target<T>& target, std::size_t size)
      : view<T>{target.room.data(), size}, target_{target} {}

  detail::append_target<T> target_;
};

}  // namespace heddle
