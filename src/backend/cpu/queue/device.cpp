// The CPU as a device, with its queues and events.
#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <heddle/backend/cpu/isa.hpp>

#include "backend/cpu/queue/task_list.hpp"
#include "backend/cpu/queue/transfers.hpp"
#include "backend/cpu/threads/sequence.hpp"
#include "backend/cpu/threads/threads.hpp"
#include "backend/cpu/threads/worker.hpp"

namespace heddle::detail {
namespace cpu {
namespace {

/// A child of fork() inherits the state of the parent's threads but not the threads, and would wait for them for ever.
void require_own_threads() {
  static bool is_forked_child = false;
  [[maybe_unused]] static const int watching = pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
  if (is_forked_child) {
    throw error{errc::invalid_operation, "this process was forked from one that had queued work: fork before any"};
  }
}

class cpu_event final : public event_impl {
public:
  explicit cpu_event(std::shared_ptr<task_list> tasks) : tasks_{std::move(tasks)}, ticket_{tasks_->last_ticket()} {}

  void wait() override { tasks_->wait(ticket_); }
  void wait_idly() override { tasks_->wait(ticket_, false); }
  bool is_complete() override { return tasks_->is_done(ticket_); }

private:
  std::shared_ptr<task_list> tasks_;
  task_list::ticket ticket_;
};

class cpu_queue final : public queue_impl {
public:
  using queue_impl::queue_impl;
  ~cpu_queue() override {
    if (inside_task()) return;  // a task held the last handle, and cannot wait for itself; the list finishes alone
    cpu_queue::finish();
    tasks_->close();
  }

  void* allocate(std::size_t bytes, memory_kind) override {
    void* data = nullptr;
    if (posix_memalign(&data, allocation_alignment, bytes) != 0) return nullptr;
    advise_huge_pages(data, bytes);
    return data;
  }

  void copy(const pitched_memory& to, const pitched_memory& from, const block_size& size) override {
    submit(make_copy(to, from, size));
  }
  void fill(const pitched_memory& to, const block_size& size, const void* value, std::size_t value_bytes) override {
    submit(make_fill(to, size, value, value_bytes));
  }

  std::shared_ptr<event_impl> record() override {
    auto event = std::make_shared<cpu_event>(tasks_);
    const std::lock_guard lock{mutex_};
    event->gpu_prerequisites = gpu_prerequisites_;
    return event;
  }
  void wait_for(const std::shared_ptr<event_impl>& event) override {
    if (event->is_complete()) return;
    const bool is_a_gpus = dynamic_cast<cpu_event*>(event.get()) == nullptr;
    const std::lock_guard lock{mutex_};
    std::erase_if(gpu_prerequisites_, [](const auto& earlier) { return earlier->is_complete(); });
    for (const auto& earlier : is_a_gpus ? std::vector{event} : event->gpu_prerequisites) {
      if (std::ranges::count(gpu_prerequisites_, earlier) == 0) gpu_prerequisites_.push_back(earlier);
    }
    push(make_task([event] { event->wait(); }));
  }
  void finish() override { tasks_->wait(tasks_->last_ticket()); }

private:
  void push(std::unique_ptr<task> work) override {
    require_own_threads();
    if (has_open_graph() && dynamic_cast<parallel_task*>(work.get()) != nullptr) {
      const std::lock_guard lock{mutex_};
      captured_.emplace_back(static_cast<parallel_task*>(work.release()));
    } else {
      tasks_->push(std::move(work));
    }
  }

  bool records_itself() const override { return true; }
  graph_step end_capture() override {
    const std::lock_guard lock{mutex_};
    return [launches = std::make_shared<const launch_list>(std::exchange(captured_, {}))](queue_impl& q) {
      q.submit(make_sequence(launches, q.faults));
    };
  }

  std::shared_ptr<task_list> tasks_ = std::make_shared<task_list>(faults);
  std::mutex mutex_;
  std::vector<std::shared_ptr<event_impl>> gpu_prerequisites_;
  launch_list captured_;
};

std::string processor_name() {
  std::ifstream cpuinfo{"/proc/cpuinfo"};
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

class host_device final : public device_impl {
public:
  host_device()
      : device_impl{{.name = "cpu"},
                    {.id = "cpu",
                     .name = processor_name(),
                     .backend = "cpu",
                     .memory = physical_host_memory(),
                     .compute_units = core_count(),
                     .max_group_size = max_group_items,
                     .max_local_memory = local_memory_bytes,
                     .sub_group_sizes = {4, 8, 16, 32, 64},
                     .default_sub_group_size = default_width}} {}

  std::unique_ptr<queue_impl> make_queue() override {
    // A bad setting throws here, whichever kernels follow.
    cpu_stack_size();
    best_isa();
    return std::make_unique<cpu_queue>(*this);
  }
  bool reaches(const void*) override { return true; }
  void free(void* data, memory_kind) noexcept override { std::free(data); }
};

}  // namespace
}  // namespace cpu

device_impl& cpu_device() {
  static auto* const instance = new cpu::host_device;
  return *instance;
}

}  // namespace heddle::detail
