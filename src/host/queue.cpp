// Queues and events.
#include "host/backend.hpp"

namespace heddle {

queue::queue() : queue{device{}} {}
queue::queue(const device& d) : impl_{detail::open_queue(detail::access::impl(d)->make_queue())} {}
queue::queue(std::shared_ptr<detail::queue_impl> impl) : impl_{std::move(impl)} {}
queue::~queue() = default;

device queue::get_device() const { return detail::access::make<device>(&impl_->device); }

void queue::wait() const {
  detail::require_outside_task("wait()");
  impl_->require_not_capturing("wait()");
  impl_->finish_and_note();
  impl_->conclude_wait();
}

event queue::record() const {
  if (impl_->has_open_graph()) impl_->require_not_capturing("record()");
  return detail::access::make<event>(impl_->record_and_note(false));
}

event queue::record(detail::timed_tag) const {
  impl_->require_not_capturing("a timed event");
  return detail::access::make<event>(impl_->record_and_note(true));
}

void queue::wait_for(const event& e) const {
  if (impl_->has_open_graph()) impl_->require_not_capturing("wait_for()");
  const auto& impl = detail::access::impl(e);
  if (!impl) return;
  // A GPU waits for the CPU in a callback, and its vendor may have one thread for them all. If that wait began while
  // the CPU still needed another callback, neither would end.
  if (impl_->device.traits.waits_in_callbacks) {
    for (const auto& earlier : impl->gpu_prerequisites) impl_->wait_for(earlier);
  }
  impl_->wait_for(impl);
}

void queue::submit(std::unique_ptr<detail::task> work) const {
  if (impl_->has_open_graph()) impl_->require_not_capturing("a host task");
  impl_->submit(std::move(work));
}

event::event(std::shared_ptr<detail::event_impl> impl) : impl_{std::move(impl)} {}

void event::wait() const {
  if (is_complete()) return;
  detail::require_outside_task("event::wait()");
  impl_->wait();
}

bool event::is_complete() const { return !impl_ || impl_->is_complete(); }

double seconds_between(const event& start, const event& end) {
  const auto& first = detail::access::impl(start);
  const auto& second = detail::access::impl(end);
  if (!first || !second || first->timed_on == nullptr || second->timed_on == nullptr) {
    throw error{errc::invalid_argument, "seconds_between: both events must come from q.record(heddle::timed)"};
  }
  if (first->timed_on != second->timed_on) {
    throw error{errc::invalid_argument, "seconds_between: the events are of two devices, " + first->timed_on->info.id +
                                            " and " + second->timed_on->info.id + ", whose clocks differ"};
  }
  start.wait();
  end.wait();
  return second->seconds_since(*first);
}

}  // namespace heddle
