// Device memory for the work that is queued while it is held. Unlike a buffer it may be taken while the user captures
// the queue's stream.
#pragma once

#include "host/graph_impl.hpp"

namespace heddle::detail {

/// A graph may run long after its capture, so its scratch must be its own, and not the pool's.
inline memory_block take_scratch(queue_impl& q, std::size_t bytes) {
  if (const auto graph = q.open_graph()) return graph->take_scratch(bytes);
  if (q.is_capturing()) return {q.allocate_in_graph(bytes), bytes};
  return q.device.pool_of(memory_kind::device).allocate(q, bytes);
}

inline void return_scratch(queue_impl& q, const memory_block& block) noexcept {
  if (const auto graph = q.open_graph()) graph->return_scratch(block);
  else if (q.is_capturing()) q.release_in_graph(block.data);
  else q.device.pool_of(memory_kind::device).release(q, block);
}

class scratch_block {
public:
  scratch_block(queue_impl& q, std::size_t bytes) : q_{q}, block_{take_scratch(q, bytes)} {}
  scratch_block(const scratch_block&) = delete;
  scratch_block& operator=(const scratch_block&) = delete;
  ~scratch_block() { return_scratch(q_, block_); }

  std::byte* data() const { return static_cast<std::byte*>(block_.data); }

private:
  queue_impl& q_;
  memory_block block_;
};

}  // namespace heddle::detail
