// Output whose length only the kernels find out.
#pragma once

#include <heddle/container/append_view.hpp>
#include <heddle/container/counted.hpp>
#include <heddle/host/overflow.hpp>

namespace heddle {
namespace detail {

template <class T>
struct stored_append_buffer : deferred_argument {
  append_target<T> target;
  std::size_t* settled;  ///< what had been pushed when the last launch ended

  HEDDLE_DETAIL_FN append_view<T> receive(std::byte*) const { return {target, lesser(*settled, target.room.size())}; }
};

/// Runs after each launch that may have pushed.
struct settle_appends {
  template <class T>
  HEDDLE_FN void operator()(id<1>, const append_target<T>& target, std::size_t* settled, overflow* report) const {
    for (append_stage<T>& stage : target.stages) {
      if (stage.count != 0) target.drain(stage);
    }
    if (*target.pushed > target.room.size() && *target.pushed != *settled) {
      report->note(*target.pushed, target.room.size());
    }
    *settled = *target.pushed;
  }
};

}  // namespace detail

/// Room for `capacity` elements, to which kernels add. As a kernel argument it arrives as an `append_view`, or if it
/// is const as a `view` of its elements. One queue at a time may use it, and it is released as a `buffer` is.
///
/// What does not fit is dropped, and the queue's next `wait()` throws errc::out_of_range with the capacity needed.
///
///     q.parallel_for(n, find_hits{}, samples, hits);        // hits.push_back(...)
///     q.parallel_for(hits.size(), calibrate{}, hits.view());  // with no wait between them
template <concepts::device_copyable T>
class append_buffer {
public:
  using value_type = T;

  /// It has no memory, and like one that was moved from is only for assigning to.
  append_buffer() = default;
  /// It starts empty.
  append_buffer(const queue& q, std::size_t capacity)
      : room_{q, capacity}, counters_{q, 2}, stages_{q, detail::append_stages_for(q)} {
    detail::overflow_of(q);  // made now, since it cannot be while a graph is recorded
    q.fill(stages_, detail::zeroed<detail::append_stage<T>>().value);
    clear(q);
  }

  append_buffer(append_buffer&&) noexcept = default;
  append_buffer& operator=(append_buffer&&) noexcept = default;
  append_buffer(const append_buffer&)
      HEDDLE_DETAIL_DELETED("heddle: an append_buffer has one owner: move it, or pass it as an argument");
  append_buffer& operator=(const append_buffer&)
      HEDDLE_DETAIL_DELETED("heddle: an append_buffer has one owner: move it");
  ~append_buffer() = default;

  std::size_t capacity() const { return room_.size(); }
  device_size size() const { return {settled(), capacity()}; }
  counted_view<T> view() HEDDLE_DETAIL_LIFETIMEBOUND { return {room_.view(), settled()}; }
  counted_view<const T> view() const HEDDLE_DETAIL_LIFETIMEBOUND { return {room_.view(), settled()}; }

  /// Queues emptying it.
  void clear(const queue& q) { q.fill(counters_, 0); }

private:
  friend detail::argument_traits<append_buffer>;

  void require_memory() const {
    if (counters_.empty())
      throw error{errc::invalid_argument, "this append_buffer was moved from, or never made for a queue"};
  }
  heddle::view<const std::size_t> settled() const {
    require_memory();
    return counters_.subview(1, 1);
  }

  buffer<T> room_;
  buffer<std::size_t> counters_;  ///< pushed, and settled
  buffer<detail::append_stage<T>> stages_;
};

namespace detail {

template <class T>
struct argument_traits<append_buffer<T>> : argument_defaults {
  static counted_elements<const T> store(const auto& site, const append_buffer<T>& from) {
    prepare(site.q, from);
    return counted_elements<const T>{from.view()};
  }
  static stored_append_buffer<T> store(const auto& site, append_buffer<T>& to) {
    prepare(site.q, to);
    append_target<T> target = target_of(to);
    // Such a group may change threads at a barrier, and compilers keep the address of `thread_number` across that.
    if (site.is_cooperative) target.stages = {};
    return {{}, target, settled_of(to)};
  }

  template <class Backends, class Buffer>
  static void after_launch([[maybe_unused]] const queue& q, [[maybe_unused]] Buffer& to) {
    if constexpr (!std::is_const_v<Buffer>) {
      q.parallel_for<Backends>(1, settle_appends{}, target_of(to), settled_of(to), &overflow_of(q));
    }
  }

  /// Throws unless `q` can use it.
  static void prepare(const queue& q, const append_buffer<T>& memory) {
    memory.require_memory();
    access::impl(memory.room_).require_usable_on(q);
    access::impl(memory.counters_).require_usable_on(q);
    access::impl(memory.stages_).require_usable_on(q);
  }

private:
  static append_target<T> target_of(append_buffer<T>& to) {
    return {to.room_.view(), to.counters_.data(), to.stages_.view()};
  }
  static std::size_t* settled_of(append_buffer<T>& to) { return to.counters_.data() + 1; }
};

template <class T>
struct transfer_traits<append_buffer<T>> {
  static std::vector<T> download(const queue& q, const append_buffer<T>& from) { return q.download(from.view()); }
};

}  // namespace detail
}  // namespace heddle
