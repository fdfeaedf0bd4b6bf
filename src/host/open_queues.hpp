#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace heddle::detail {

class event_impl;
class queue_impl;

/// The queues of a GPU. A copy between two GPUs returns before it has run, yet later work on any of them must see it.
class open_queues {
public:
  /// The new queue waits for the copies that are under way.
  void add(queue_impl& q);
  void remove(queue_impl& q) noexcept;
  /// Holds all but `copier` back until its copy is over, and those that open meanwhile too.
  void wait_for_copy(const queue_impl& copier, const std::shared_ptr<event_impl>& end);

private:
  void forget_finished_copies();

  std::mutex mutex_;
  std::vector<queue_impl*> queues_;
  std::vector<std::shared_ptr<event_impl>> copies_;
};

}  // namespace heddle::detail
