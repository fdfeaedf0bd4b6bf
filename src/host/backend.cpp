#include "host/backend.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

#include "host/callback.hpp"
#include "host/profile.hpp"
#include "host/text.hpp"

namespace heddle::detail {
namespace {

std::atomic<std::uint64_t> queues_made{0};

/// The GPUs that have had a queue: a list that only grows, and that is read with no lock.
struct awake_gpu {
  device_impl* device;
  const awake_gpu* next;
};
std::atomic<const awake_gpu*> awake_gpus{nullptr};

void note_awake(device_impl& device) {
  if (!device.traits.has_own_memory) return;
  static constinit std::mutex adding;
  const std::lock_guard lock{adding};
  for (const awake_gpu* gpu = awake_gpus; gpu != nullptr; gpu = gpu->next) {
    if (gpu->device == &device) return;
  }
  awake_gpus = new awake_gpu{&device, awake_gpus};
}

void close_queue(queue_impl* q) {
  outside_callback([q] {
    device_impl& device = q->device;
    const bool is_capturing = q->is_capturing();
    if (device.traits.has_own_memory) device.queues.remove(*q);
    device.pool_of(memory_kind::device).forget(*q);
    if (q->link.use_count() > 1) q->link->close();
    delete q;
    if (!is_capturing) tidy_up(device);
  });
}

}  // namespace

std::unique_ptr<queue_impl> device_impl::adopt(void*) { return nullptr; }

std::size_t device_impl::free_memory(memory_kind) {
  std::ifstream meminfo{"/proc/meminfo"};
  std::size_t kibibytes = 0;
  for (std::string name; meminfo >> name >> kibibytes; meminfo.ignore(std::numeric_limits<int>::max(), '\n')) {
    if (name == "MemAvailable:") return kibibytes << 10;
  }
  return physical_host_memory();
}

std::shared_ptr<event_impl> queue_link::fence() noexcept {
  const std::lock_guard lock{mutex_};
  try {
    return queue_ != nullptr ? queue_->fence() : end_;
  } catch (const error&) {
    return nullptr;
  }
}

bool queue_link::has_ended() {
  const std::lock_guard lock{mutex_};
  return queue_ == nullptr && (!end_ || end_->is_complete());
}

void queue_link::close() noexcept {
  std::shared_ptr<event_impl> end = fence();
  const std::lock_guard lock{mutex_};
  queue_ = nullptr;
  end_ = std::move(end);
}

queue_impl::queue_impl(device_impl& device) : device{device}, id{++queues_made} {}

void queue_impl::submit(std::unique_ptr<task> work) {
  if (track && work->signature() != nullptr && !has_open_graph()) work = profile::watched(std::move(work), track);
  push(std::move(work));
}

std::shared_ptr<event_impl> queue_impl::record_time() {
  const auto time = std::make_shared<std::chrono::steady_clock::time_point>();
  push(make_task([time] { *time = std::chrono::steady_clock::now(); }));
  std::shared_ptr<event_impl> event = record();
  event->timed_on = &device;
  event->host_time = time;
  return event;
}

std::shared_ptr<milestone> queue_impl::mark() {
  if (device.traits.has_costly_events) return next_milestone_.get();
  std::shared_ptr<event_impl> end = record();
  return end->is_complete() ? nullptr : std::make_shared<milestone>(std::move(end));
}

std::shared_ptr<event_impl> queue_impl::record_and_note(bool timed) {
  const auto reached = device.traits.has_costly_events && !is_capturing() ? next_milestone_.take() : nullptr;
  std::shared_ptr<event_impl> event = timed ? record_time() : record();
  if (reached) reached->set(event);
  return event;
}

void queue_impl::finish_and_note() {
  const auto reached = device.traits.has_costly_events ? next_milestone_.take() : nullptr;
  finish();
  if (reached) reached->is_passed = true;
}

void queue_impl::conclude_wait() {
  tidy_up(device);
  overflows.collect();
  faults->throw_if_any();
}

void queue_impl::require_not_capturing(const char* operation) {
  if (is_capturing()) {
    throw error{errc::invalid_operation, concat(operation, " cannot be captured into a graph: do it before or after")};
  }
}

std::shared_ptr<queue_impl> open_queue(std::unique_ptr<queue_impl> q) {
  note_awake(q->device);
  q->track = profile::track_for(*q);
  if (q->device.traits.has_own_memory) q->device.queues.add(*q);
  return {q.release(), close_queue};
}

void tidy_up(device_impl& device) {
  if (inside_callback()) return;
  run_deferred();
  for (pool& p : device.pools()) p.collect();
  profile::collect();
}

device_impl* holder_of(const void* address, const device_impl* except) {
  for (const awake_gpu* gpu = awake_gpus; gpu != nullptr; gpu = gpu->next) {
    if (gpu->device != except && gpu->device->holds(address)) return gpu->device;
  }
  return nullptr;
}

std::size_t bytes_to_allocate(const char* what, const any_range& extents, std::size_t element_size) {
  if (const auto bytes = checked_size(extents, element_size)) return *bytes;
  throw error{errc::out_of_memory,
              concat("the size of a ", what, " of ", extents, " elements of ", element_size, " bytes overflows")};
}

std::size_t physical_host_memory() { return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)); }

}  // namespace heddle::detail
