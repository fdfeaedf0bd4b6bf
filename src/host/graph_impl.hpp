#pragma once

#include <mutex>
#include <vector>

#include "host/queue_impl.hpp"

namespace heddle::detail {

/// The steps of a graph, and the memory that lives as long as it does.
class graph_impl {
public:
  explicit graph_impl(std::shared_ptr<queue_impl> home) : home_{std::move(home)} {}
  graph_impl(const graph_impl&) = delete;
  graph_impl& operator=(const graph_impl&) = delete;
  ~graph_impl();

  // During the capture.
  void add(graph_step step);
  /// The block has a `keeper`, which the graph shares.
  memory_block allocate(std::size_t bytes, memory_kind kind);
  /// Takes over a block of the capturing queue's.
  void keep(memory_block& block, memory_kind kind);
  /// The steps run in order, so a later algorithm may have the scratch that an earlier one returned.
  memory_block take_scratch(std::size_t bytes);
  void return_scratch(const memory_block& block);

  /// Queues the steps, after the last launch on any queue.
  void launch(const std::shared_ptr<queue_impl>& q);

private:
  const std::shared_ptr<queue_impl> home_;  ///< the queue that captured it
  std::mutex mutex_;
  std::shared_ptr<event_impl> end_elsewhere_;  ///< of the last launch, unless that was on `home_`
  std::vector<graph_step> steps_;
  std::vector<std::shared_ptr<void>> memory_;
  std::vector<memory_block> idle_scratch_;
};

}  // namespace heddle::detail
