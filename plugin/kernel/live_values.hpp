// Carries values across barriers, where an item's registers are lost. A value that follows from the ids is computed
// again, one that all items share is saved once, and any other goes to an array with an element for each item.
//
//     i = first + id; x = a[i];        i = first + id;  frame.x[id] = a[i];  saved.first = first;
//     barrier();                       barrier();
//     b[i] = x;                        i = saved.first + id;  b[i] = frame.x[id];
#pragma once

#include "analysis/shapes.hpp"

namespace heddle::pass {

/// Hands out the bytes of some memory.
struct memory_layout {
  std::uint64_t bytes = 0;

  std::uint64_t add(std::uint64_t size, Align alignment) {
    bytes = alignTo(bytes, alignment) + size;
    return bytes - size;
  }
};

struct group_memory {
  /// The length of an array with an element for each item.
  unsigned pitch;
  memory_layout frame, saved;
};

struct barrier_edge {
  /// Holds only a branch.
  BasicBlock* after;

  /// Ends in the barrier and a branch to `after`.
  BasicBlock* before() const { return after->getSinglePredecessor(); }
};

/// Saves in each `before`, and restores in each `after`, all that is live between them. No value then crosses the edge.
/// With no `in_group`, items may come from different places, and share nothing.
void carry_live_values(Function& kernel, ArrayRef<barrier_edge> barriers, const shapes* in_group, unsigned width,
                       group_memory& memory);

/// Erases the saves of values that a region only passes on.
void drop_unchanged_saves(Function& region);

}  // namespace heddle::pass
