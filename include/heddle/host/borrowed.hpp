#pragma once

#include <heddle/host/queue.hpp>

namespace heddle {
namespace detail {

/// Whether kernels on `q` can use the program's memory where it is. Throws if it is another GPU's, and where the
/// loan's end could not wait.
bool may_borrow_in_place(const queue& q, const void* address);

/// Copies `copy`, if any, to `original`, and waits for the queue's work. Any fault is left for the next `wait()`.
void end_loan(const queue& q, const region& original, const region* copy) noexcept;

}  // namespace detail

/// The program's own memory, lent to a queue's device by `q.borrow`. As a kernel argument it arrives as a `view`,
/// and copies, fills and algorithms take it as they take that.
///
/// The host must leave the memory alone until this is destroyed. That waits for the queue's work, after which the
/// memory holds what the kernels wrote.
template <class T, int N = 1>
class borrowed {
public:
  using value_type = detail::without_cv<T>;
  static constexpr int dimensions = N;

  borrowed(const borrowed&)
      HEDDLE_DETAIL_DELETED("heddle: a loan has one owner: pass it as an argument, or capture its view()");
  borrowed& operator=(const borrowed&) = delete;
  ~borrowed() {
    const detail::region copy = detail::region_of(copy_);
    detail::end_loan(impl_, detail::region_of(original_), is_copy() && !std::is_const_v<T> ? &copy : nullptr);
  }

  heddle::view<T, N> view() const HEDDLE_DETAIL_LIFETIMEBOUND { return view_; }
  std::size_t size() const { return view_.size(); }
  range<N> extents() const { return view_.extents(); }
  /// Whether the device works on a copy.
  bool is_copy() const { return !copy_.empty(); }

private:
  friend queue;
  friend detail::access;

  borrowed(const queue& q, heddle::view<T, N> original) : impl_{q}, original_{original}, view_{original} {
    if (detail::may_borrow_in_place(q, original.data())) return;
    copy_ = {q, original.extents()};
    q.copy(copy_, original);
    view_ = copy_.view();
  }

  queue impl_;
  buffer<value_type, N> copy_;
  heddle::view<T, N> original_, view_;
};

}  // namespace heddle
