// Queues and events.
#include "scheduler.hpp"

namespace sycl {

detail::dependencies::dependencies() = default;
detail::dependencies::dependencies(const event& one) : events{one} {}
detail::dependencies::dependencies(const std::vector<event>& several) : events{several} {}
detail::dependencies::dependencies(std::initializer_list<event> several) : events{several} {}
detail::dependencies::~dependencies() = default;

queue::queue(const property_list& properties) : queue{device{}, properties} {}

queue::queue(const async_handler& handler, const property_list& properties) : queue{device{}, handler, properties} {}

queue::queue(const device&, const context& shared, const async_handler& handler, const property_list& properties)
    : handle{detail::make_waiting_state<detail::queue_state>(shared, handler, properties)},
      with_properties{properties} {}

context queue::get_context() const { return impl_->shared; }

void queue::wait() const {
  if (!impl_->recording.expired()) detail::throw_error(errc::invalid, "a queue cannot wait while it records a graph");
  for (const auto& end : impl_->ends()) detail::wait_for(*end);
}

void queue::wait_and_throw() const {
  wait();
  throw_asynchronous();
}

void queue::throw_asynchronous() const { impl_->throw_asynchronous(); }

bool queue::ext_oneapi_empty() const {
  return std::ranges::all_of(impl_->ends(), [](const auto& end) { return detail::is_complete(*end); });
}

event queue::submit_erased(void (*call)(void*, handler&), void* describe) const {
  detail::command_group group;
  auto cgh = detail::inside::make<handler>(group);
  call(describe, cgh);
  if (!detail::record(*impl_, group)) detail::schedule(impl_, group);
  return detail::inside::make<event>(group.command);
}

event queue::memcpy(void* destination, const void* source, std::size_t bytes, const detail::dependencies& after) const {
  return submit_after(after, [&](handler& cgh) { cgh.memcpy(destination, source, bytes); });
}

event queue::memset(void* destination, int value, std::size_t bytes, const detail::dependencies& after) const {
  return submit_after(after, [&](handler& cgh) { cgh.memset(destination, value, bytes); });
}

event queue::prefetch(const void* data, std::size_t bytes, const detail::dependencies& after) const {
  return submit_after(after, [&](handler& cgh) { cgh.prefetch(data, bytes); });
}

event queue::mem_advise(const void* data, std::size_t bytes, int advice, const detail::dependencies& after) const {
  return submit_after(after, [&](handler& cgh) { cgh.mem_advise(data, bytes, advice); });
}

event queue::ext_oneapi_memcpy2d(void* destination, std::size_t destination_pitch, const void* source,
                                 std::size_t source_pitch, std::size_t width, std::size_t height,
                                 const detail::dependencies& after) const {
  return submit_after(after, [&](handler& cgh) {
    cgh.ext_oneapi_memcpy2d(destination, destination_pitch, source, source_pitch, width, height);
  });
}

event queue::ext_oneapi_memset2d(void* destination, std::size_t pitch, int value, std::size_t width, std::size_t height,
                                 const detail::dependencies& after) const {
  return ext_oneapi_fill2d(destination, pitch, static_cast<unsigned char>(value), width, height, after);
}

event queue::ext_oneapi_graph(const detail::handle<const detail::executable_graph>& graph,
                              const detail::dependencies& after) const {
  return submit_after(after, [&](handler& cgh) { cgh.ext_oneapi_graph(graph); });
}

event queue::ext_oneapi_submit_barrier() const {
  return submit([](handler& cgh) { cgh.ext_oneapi_barrier(); });
}

event queue::ext_oneapi_submit_barrier(const std::vector<event>& earlier) const {
  return submit([&](handler& cgh) { cgh.ext_oneapi_barrier(earlier); });
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> list;
  if (!impl_) return list;
  for (const auto& earlier : impl_->wait_list) {
    if (auto alive = earlier.lock()) list.push_back(event{std::move(alive)});
  }
  return list;
}

void event::wait() const {
  if (impl_) detail::wait_for(*impl_);
}

void event::wait_and_throw() const {
  wait();
  if (const auto queue = impl_ ? impl_->queue.lock() : nullptr) queue->throw_asynchronous();
}

void event::wait(const std::vector<event>& events) {
  for (const event& e : events) e.wait();
}

void event::wait_and_throw(const std::vector<event>& events) {
  wait(events);
  for (const event& e : events) e.wait_and_throw();
}

bool event::is_complete() const { return !impl_ || detail::is_complete(*impl_); }

std::uint64_t event::time_of(int index) const {
  if (!impl_ || !impl_->times) detail::throw_error(errc::invalid, "profiling needs a queue with enable_profiling");
  if (index != info::event_profiling::command_submit::index) wait();
  return (*impl_->times)[index];
}

}  // namespace sycl
