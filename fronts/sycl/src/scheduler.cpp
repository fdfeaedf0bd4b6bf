#include "scheduler.hpp"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>

namespace sycl::detail {

bool program_is_checked = false;
bool program_asks_for_items = false;
constinit thread_local bool inside_host_task = false;

namespace {

/// Of an out-of-order queue, for the checker's sake.
constexpr std::size_t most_checked_lanes = 8;

/// A wait that a host accessor prolongs is most often for ever. After so long, it says why.
constexpr std::chrono::seconds patience{5};

/// Never destroyed, as static queues and buffers may need it.
struct scheduler {
  static scheduler& get() {
    static auto* const instance = new scheduler;
    return *instance;
  }

  std::mutex mutex;
  std::condition_variable dispatched;
  submission::list pending;  ///< in the order of their submission
  std::vector<queue_state*> queues;
  std::vector<queue_state::lane> orphans;  ///< of queues that ended while a host task was running
  std::uint64_t lanes_made = 0;
};

std::uint64_t nanoseconds_now() {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count());
}

bool is_stalled(const std::shared_ptr<submission>& command) {
  return command->may_stall && !command->end.is_complete();
}

bool is_ready(const submission& command) {
  return std::ranges::all_of(command.after, [](const auto& earlier) { return earlier->is_dispatched; });
}

queue_state::lane& lane_for(queue_state& queue, const submission& command) {
  auto& lanes = queue.lanes;
  for (queue_state::lane& lane : lanes) {
    if (queue.is_in_order || !lane.last || lane.last->was_awaited || std::ranges::count(command.after, lane.last) != 0)
      return lane;
  }
  if (command.may_stall || !program_is_checked || lanes.size() >= most_checked_lanes) {
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      queue_state::lane& lane = lanes[program_is_checked ? queue.turn++ % lanes.size() : i];
      if (command.may_stall ? lane.last->end.is_complete() : !is_stalled(lane.last)) return lane;
    }
  }
  return lanes.emplace_back(queue_state::lane{heddle::queue{cpu_device()}, ++scheduler::get().lanes_made, {}, {}});
}

void run_host_task(std::shared_ptr<heddle::detail::task> task, error_log& errors) {
  inside_host_task = true;
  try {
    task->run();
  } catch (...) {
    errors.add(std::current_exception());
  }
  task.reset();
  inside_host_task = false;
}

bool has_host_task(const std::shared_ptr<submission>& command) {
  return command->host_task || (command->graph && std::ranges::any_of(command->graph->nodes, has_host_task));
}

void enqueue_work(const heddle::queue& q, submission& command, const std::shared_ptr<error_log>& errors) {
  if (command.work) command.work->enqueue(q);
  if (command.host_task) {
    q.host_task([task = command.is_node ? command.host_task : std::move(command.host_task), errors]() mutable {
      run_host_task(std::move(task), *errors);
    });
  }
  if (command.graph) {
    for (const auto& node : command.graph->nodes) enqueue_work(q, *node, errors);
  }
  if (command.constants) q.host_task([kept_alive = command.constants] {});
  for (const auto& log : command.streams) q.host_task([log] { print_stream(*log); });
}

void enqueue(const heddle::queue& q, const std::shared_ptr<submission>& command) {
  const auto note_time = [&](int index) {
    if (command->times) q.host_task([command, index] { (*command->times)[index] = nanoseconds_now(); });
  };
  note_time(info::event_profiling::command_start::index);
  enqueue_work(q, *command, command->owner->errors);
  note_time(info::event_profiling::command_end::index);
}

/// A command that heddle refuses counts as done, with an asynchronous error.
void dispatch(const std::shared_ptr<submission>& command) {
  command->may_stall = has_host_task(command) || std::ranges::any_of(command->after, is_stalled);
  try {
    queue_state::lane& lane = lane_for(*command->owner, *command);
    for (const auto& earlier : command->after) {
      if (earlier->lane != lane.id) lane.queue.wait_for(earlier->end);
    }
    enqueue(lane.queue, command);
    command->end = lane.queue.record();
    command->lane = lane.id;
    lane.last = command;
    if (!command->may_stall) lane.last_sure = command;
  } catch (const heddle::error& error) {
    command->owner->errors->add(std::make_exception_ptr(to_sycl(error)));
  }
  command->is_dispatched = true;
}

/// Lets go of what a dispatched command no longer needs. Its destructors may wait, so the lock is not held.
void retire(submission& command) {
  command.after.clear();
  command.work.reset();
  command.graph.reset();
  command.streams.clear();
  command.constants.reset();
  command.owner.reset();
}

void append(submission::list& to, const submission::list& more) { to.insert(to.end(), more.begin(), more.end()); }

submission::list conflicts_of(const buffer_uses& uses, bool writes) {
  submission::list earlier = writes ? uses.reads : submission::list{};
  if (uses.last_write) earlier.push_back(uses.last_write);
  return earlier;
}

void note_use(buffer_uses& uses, const std::shared_ptr<submission>& command, bool writes) {
  if (writes) {
    uses.last_write = command;
    uses.reads.clear();
    uses.was_written = true;
  } else {
    std::erase_if(uses.reads, [&](const auto& read) {
      return read->was_awaited || (read->lane != 0 && read->lane == command->lane);
    });
    uses.reads.push_back(command);
  }
}

submission::list ends_of(const queue_state& queue) {
  submission::list ends;
  for (const queue_state::lane& lane : queue.lanes) {
    if (lane.last) ends.push_back(lane.last);
  }
  for (const auto& command : scheduler::get().pending) {
    if (command->owner.get() == &queue) ends.push_back(command);
  }
  return ends;
}

/// The end of a host accessor.
void release_hold(submission& hold) {
  scheduler& all = scheduler::get();
  submission::list started;
  {
    const std::lock_guard lock{all.mutex};
    hold.is_dispatched = true;
    for (const auto& command : all.pending) {
      if (!is_ready(*command)) continue;
      dispatch(command);
      started.push_back(command);
    }
    std::erase_if(all.pending, [](const auto& command) { return command->is_dispatched; });
  }
  all.dispatched.notify_all();
  for (const auto& command : started) retire(*command);
}

/// A program that never destroys its queues must not pass the checker for that reason.
void report_errors_of_remaining_queues() {
  if (!program_is_checked || inside_host_task) return;
  wait_for_all_queues();
  std::unique_lock lock{scheduler::get().mutex};
  const std::vector<queue_state*> remaining = scheduler::get().queues;
  lock.unlock();
  for (queue_state* const queue : remaining) {
    if (const exception_list found = queue->take_errors(); found.size() != 0) report_and_terminate(found);
  }
}

}  // namespace

void schedule(const std::shared_ptr<queue_state>& queue, command_group& group) {
  const std::shared_ptr<submission>& command = group.command;
  command->queue = command->owner = queue;
  if (queue->is_profiled) command->times.emplace().fill(nanoseconds_now());

  scheduler& all = scheduler::get();
  std::unique_lock lock{all.mutex};
  for (const auto& [buffer, writes] : group.buffers) append(command->after, conflicts_of(buffer->uses, writes));
  command->wait_list.assign(command->after.begin(), command->after.end());
  for (const auto& [buffer, writes] : group.buffers) {
    append(command->after, buffer->uses.host_writes);
    if (writes) append(command->after, buffer->uses.host_reads);
  }
  if (command->graph) {  // its runs follow each other
    if (auto last = std::exchange(command->graph->last_run, command)) command->after.push_back(std::move(last));
  }
  if (group.follows_all) append(command->after, ends_of(*queue));
  if (queue->barrier) command->after.push_back(queue->barrier);
  if (queue->is_in_order || group.precedes_all) queue->barrier = command;

  const bool ready = is_ready(*command);
  if (ready) dispatch(command);
  else all.pending.push_back(command);
  for (const auto& [buffer, writes] : group.buffers) note_use(buffer->uses, command, writes);
  lock.unlock();
  if (ready) retire(*command);
}

void wait_for(submission& command) {
  scheduler& all = scheduler::get();
  {
    std::unique_lock lock{all.mutex};
    const auto is_dispatched = [&] { return command.is_dispatched; };
    if (!all.dispatched.wait_for(lock, patience, is_dispatched)) {
      std::fputs("heddle: waiting for a command that cannot start until a host_accessor of its buffer is destroyed\n",
                 stderr);
      all.dispatched.wait(lock, is_dispatched);
    }
  }
  try {
    command.end.wait();
  } catch (const heddle::error& error) {
    throw to_sycl(error);
  }
  command.was_awaited = true;
}

bool is_complete(submission& command) {
  const std::lock_guard lock{scheduler::get().mutex};
  return command.is_dispatched && command.end.is_complete();
}

void wait_for_all_queues() {
  submission::list ends;
  {
    const std::lock_guard lock{scheduler::get().mutex};
    for (const queue_state* queue : scheduler::get().queues) {
      for (const queue_state::lane& lane : queue->lanes) {
        if (lane.last_sure) ends.push_back(lane.last_sure);
      }
    }
  }
  for (const auto& end : ends) wait_for(*end);
}

void wait_for_uses(buffer_state& buffer) {
  for (const auto& use : conflicts_of(buffer.uses, true)) wait_for(*use);
}

std::shared_ptr<void> hold_for_host(buffer_state& buffer, bool writes) {
  const auto hold = std::make_shared<submission>();
  submission::list earlier;
  {
    const std::lock_guard lock{scheduler::get().mutex};
    earlier = conflicts_of(buffer.uses, writes);
    submission::list& holds = writes ? buffer.uses.host_writes : buffer.uses.host_reads;
    std::erase_if(holds, [](const auto& other) { return other->is_dispatched; });
    holds.push_back(hold);
    buffer.uses.was_written |= writes;
  }
  std::shared_ptr<void> holder{hold.get(), [hold, alive = buffer.shared_from_this()](void*) { release_hold(*hold); }};
  for (const auto& command : earlier) wait_for(*command);
  // Programs make an accessor only to wait, and then read their own memory, as DPC++ lets them.
  if (!earlier.empty() && buffer.writes_back && !buffer.final_data) buffer.update_host();
  return holder;
}

queue_state::queue_state(context shared, async_handler handler, const property_list& properties)
    : shared{std::move(shared)},
      handler{handler ? std::move(handler) : inside::of(this->shared)->handler},
      is_in_order{properties.has_property<sycl::property::queue::in_order>()},
      is_profiled{properties.has_property<sycl::property::queue::enable_profiling>()} {
  scheduler& all = scheduler::get();
  const std::lock_guard lock{all.mutex};
  try {
    lanes.push_back({heddle::queue{cpu_device()}, ++all.lanes_made, {}, {}});
  } catch (const heddle::error& error) {
    throw to_sycl(error);
  }
  all.queues.push_back(this);
  [[maybe_unused]] static const int once = std::atexit(report_errors_of_remaining_queues);
}

/// As SYCL asks, it does not wait for a host task.
queue_state::~queue_state() {
  scheduler& all = scheduler::get();
  for (const lane& own : lanes) {
    if (own.last_sure) wait_for(*own.last_sure);
  }
  try {
    throw_asynchronous();
  } catch (...) {  // a handler that rethrows has nobody to throw to
    exception_list thrown;
    inside::of(thrown).push_back(std::current_exception());
    report_and_terminate(thrown);
  }
  const std::lock_guard lock{all.mutex};
  std::erase(all.queues, this);
  std::erase_if(all.orphans, [](const lane& orphan) { return !is_stalled(orphan.last); });
  for (const lane& own : lanes) {
    if (own.last && is_stalled(own.last)) all.orphans.push_back(own);
  }
}

submission::list queue_state::ends() const {
  const std::lock_guard lock{scheduler::get().mutex};
  return ends_of(*this);
}

exception_list queue_state::take_errors() {
  std::vector<heddle::queue> idle;
  if (!inside_host_task) {  // only a wait gives heddle's faults
    const std::lock_guard lock{scheduler::get().mutex};
    idle.push_back(memory_queue());
    for (const lane& own : lanes) {
      if (own.last && own.last->end.is_complete()) idle.push_back(own.queue);
    }
  }
  for (const heddle::queue& q : idle) {
    try {
      q.wait();
    } catch (const heddle::error& error) {
      errors->add(std::make_exception_ptr(to_sycl(error)));
    }
  }
  return errors->take();
}

void queue_state::throw_asynchronous() {
  const exception_list found = take_errors();
  if (found.size() != 0) (handler ? handler : async_handler{report_and_terminate})(found);
}

}  // namespace sycl::detail
