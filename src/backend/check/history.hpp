// The accesses of a launch that come before some moment.
#pragma once

#include <array>

#include "backend/check/clock.hpp"
#include "backend/check/shadow.hpp"

namespace heddle::detail::check {

/// A vector clock that is joined lazily. A join only links the two, and a question searches back along the links.
///
/// Where items pass locks among themselves at random, each comes to know of most others, and true clocks would grow
/// with the square of their number. But what an item touches under a lock, an earlier holder touched under it too. So
/// the releases of each atomic form a chain, in which a question about some moment skips to the first release after it,
/// in logarithmic time. Only long searches that keep recurring have the clocks computed, and kept for later questions.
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
  /// As it is released to the atomic at `address`: chains it to an earlier release there, if it holds one.
  void chain_at(std::uintptr_t address);
  /// Whether it holds what one of `who` did at `time`.
  bool covers(const keys& who, tick time) const;

private:
  struct node;

  void join(const history& other);
  bool search_all(const keys& who, tick time) const;

  std::shared_ptr<node> root_;
};

}  // namespace heddle::detail::check
