#include "host/open_queues.hpp"

#include <algorithm>

#include "host/queue_impl.hpp"

namespace heddle::detail {

void open_queues::add(queue_impl& q) {
  const std::lock_guard lock{mutex_};
  forget_finished_copies();
  if (!copies_.empty() && !q.is_capturing()) {
    for (const auto& end : copies_) q.wait_for(end);
  }
  queues_.push_back(&q);
}

void open_queues::remove(queue_impl& q) noexcept {
  const std::lock_guard lock{mutex_};
  std::erase(queues_, &q);
}

void open_queues::wait_for_copy(const queue_impl& copier, const std::shared_ptr<event_impl>& end) {
  const std::lock_guard lock{mutex_};
  forget_finished_copies();
  copies_.push_back(end);
  for (queue_impl* const q : queues_) {
    if (q != &copier && !q->is_capturing()) q->wait_for(end);
  }
}

void open_queues::forget_finished_copies() {
  copies_.erase(copies_.begin(), std::ranges::find_if_not(copies_, &event_impl::is_complete));
}

}  // namespace heddle::detail
