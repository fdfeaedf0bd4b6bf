#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>

namespace heddle::detail::check {

/// A sparse vector clock: a time for some keys, and 0 for the rest.
///
/// It is an immutable Patricia tree whose versions share what they have in common. A copy costs nothing, and a join
/// costs what the two differ by, so a lock that passes through n groups costs O(n log n) and not O(n²).
class clock {
public:
  clock() = default;
  clock(std::uint64_t key, std::uint64_t time) : root_{std::make_shared<const node>(node{key, 0, time, {}})} {}

  bool empty() const { return !root_; }
  /// Whether one is a copy of the other. Equal clocks need not be.
  bool is_copy_of(const clock& other) const { return root_ == other.root_; }

  std::uint64_t operator[](std::uint64_t key) const {
    const node* n = root_.get();
    while (n != nullptr && n->bit != 0) n = n->halves[n->half_for(key)].get();
    return n != nullptr && n->key == key ? n->time : 0;
  }

  /// Takes the later time for each key.
  clock& operator|=(const clock& other) {
    if (other.root_ && other.root_ != root_) root_ = root_ ? join(root_, other.root_) : other.root_;
    return *this;
  }

private:
  struct node;
  using tree = std::shared_ptr<const node>;

  struct node {
    std::uint64_t key;   ///< of any leaf below
    std::uint64_t bit;   ///< the highest in which those keys differ; 0 in a leaf
    std::uint64_t time;  ///< of a leaf
    tree halves[2];

    int half_for(std::uint64_t k) const { return (k & bit) != 0 ? 1 : 0; }
  };

  static tree join(const tree& a, const tree& b) {
    if (a == b) return a;
    if (a->bit < b->bit) return join(b, a);
    node joined = *a;
    if (const std::uint64_t differs = std::bit_floor(a->key ^ b->key); differs > a->bit) {
      joined.bit = differs;
      joined.halves[joined.half_for(a->key)] = a;
      joined.halves[joined.half_for(b->key)] = b;
    } else if (a->bit == 0) {
      return a->time > b->time ? a : b;
    } else if (a->bit > b->bit) {
      tree& half = joined.halves[a->half_for(b->key)];
      half = join(half, b);
    } else {
      for (const int half : {0, 1}) joined.halves[half] = join(a->halves[half], b->halves[half]);
    }
    if (std::ranges::equal(joined.halves, b->halves)) return b;
    return std::ranges::equal(joined.halves, a->halves) ? a : std::make_shared<const node>(std::move(joined));
  }

  tree root_;
};

}  // namespace heddle::detail::check
