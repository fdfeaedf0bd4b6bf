// The accesses of a launch that come before some moment.
#pragma once

#include <array>

#include "backend/check/clock.hpp"
#include "backend/check/shadow.hpp"

namespace heddle::detail::check {

/// A vector clock that is joined lazily. A join only links the two, and a question searches back along the links.
///
/// Where items pass locks among themselves at random, each comes to know of most others, and true clocks would grow
/// with the square of their number. But what an item touches under a lock, the last holder mostly touched too, so the
/// search ends at once. Only one that does not has the clocks computed, and kept for later questions.
class history {
public:
  /// One for an item, one for its sub-group and one for its group.
  using keys = std::array<std::uint64_t, 3>;
  using times = std::array<tick, 3>;

  history() = default;
  /// `before`, and all that each key did before its time.
  history(const keys& who, const times& until, const history& before);

  bool empty() const { return !root_; }
  bool is_copy_of(const history& other) const { return root_ == other.root_; }
  history& operator|=(const history& other) {
    if (other.root_ && other.root_ != root_) join(other);
    return *this;
  }
  /// Whether it holds what one of `who` did at `time`.
  bool covers(const keys& who, tick time) const;

private:
  struct node;

  void join(const history& other);

  std::shared_ptr<node> root_;
};

}  // namespace heddle::detail::check
