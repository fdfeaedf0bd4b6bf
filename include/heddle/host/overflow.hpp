// How a kernel tells its queue's next `wait()` that an append_buffer was too small, at no cost to the queue.
#pragma once

#include <heddle/host/queue.hpp>

namespace heddle::detail {

/// The worst overflow since the last `wait()`, if `needed` is not 0.
struct overflow {
  std::size_t needed = 0, capacity = 0;

  HEDDLE_DETAIL_FN void note(std::size_t pushed, std::size_t room) {
    if (pushed - room > needed - capacity) *this = {pushed, room};
  }
};

/// The queue's own, in pinned memory.
overflow& overflow_of(const queue& q);

}  // namespace heddle::detail
