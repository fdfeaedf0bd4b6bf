#include <heddle/algorithm/scratch.hpp>

#include "host/graph_impl.hpp"

namespace heddle::detail::algorithm {

// A graph may run long after its capture, so its scratch must be its own, and not the pool's.

memory_block take_scratch(const queue& q, std::size_t bytes) {
  if (bytes == 0) return {};
  queue_impl& impl = *access::impl(q);
  if (const auto graph = impl.open_graph()) return graph->take_scratch(bytes);
  if (impl.is_capturing()) return {impl.allocate_in_graph(bytes), bytes};
  return impl.device.pool_of(memory_kind::device).allocate(impl, bytes);
}

void return_scratch(const queue& q, const memory_block& block) noexcept {
  if (block.data == nullptr) return;
  queue_impl& impl = *access::impl(q);
  if (const auto graph = impl.open_graph()) graph->return_scratch(block);
  else if (impl.is_capturing()) impl.release_in_graph(block.data);
  else impl.device.pool_of(memory_kind::device).release(impl, block);
}

}  // namespace heddle::detail::algorithm
