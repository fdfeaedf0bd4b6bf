#include "backend/check/host_order.hpp"

#include <pthread.h>

namespace heddle::detail::check {

host_order& host_order::get() {
  static auto* const instance = new host_order;
  return *instance;
}

host_order::host_order() {
  // A forked child runs hooks too, and must not find the mutex held by a thread that it lacks.
  const auto unlock = [] {
    const checker_scope scope;
    get().mutex.unlock();
  };
  const auto lock = [] {
    const checker_scope scope;
    get().mutex.lock();
  };
  pthread_atfork(lock, unlock, unlock);
}

clock host_order::known() const {
  if (this_agent == nullptr) return by_anyone_;
  return this_agent->task ? this_agent->known : this_agent->known |= by_everyone_;
}

position host_order::now() const {
  return this_agent != nullptr && this_agent->task ? *this_agent->task : position{position::host, submissions_ + 1};
}

bool host_order::knows_all_work() const {
  if (now().queue != position::host) return false;  // work that is submitted later need not follow a task
  return std::ranges::all_of(last_submitted_, [all = known()](auto last) { return all[last.first] >= last.second; });
}

void host_order::submit(operation& op, clock& follows, bool may_race_with_host) {
  const std::lock_guard lock{mutex};
  ++submissions_;
  if (++operations_ % memory_span == 0) by_everyone_ |= std::exchange(by_anyone_earlier_, by_anyone_);
  op.host_had_seen = by_everyone_;
  op.follows = (((follows |= known()) |= by_everyone_) |= op.at) |= {position::host, submissions_};
  if (may_race_with_host) last_submitted_[op.at.queue] = op.at.number;
  ++unstarted_;
  note_change();
}

void host_order::learn(const clock& news) {
  const clock before = known();
  by_anyone_ |= news;
  if (this_agent == nullptr || (!this_agent->task && threads_ == 1)) {
    by_everyone_ |= news;
  } else {
    this_agent->known |= news;
    __atomic_store_n(&has_had_news, true, __ATOMIC_RELAXED);
  }
  if (!known().is_copy_of(before)) note_change();
}

void host_order::has_waited(const clock& done) {
  const std::lock_guard lock{mutex};
  learn(with_lessons(done));
  std::erase_if(last_submitted_, [&](auto last) { return by_everyone_[last.first] >= last.second; });
  if (unstarted_ != 0) return;
  std::erase_if(lessons_, [&](const auto& queue) { return by_everyone_[queue.first] >= queue.second.rbegin()->first; });
}

clock host_order::with_lessons(clock known) const {
  for (const auto& [queue, by_number] : lessons_) {
    const auto later = by_number.upper_bound(known[queue]);
    if (later != by_number.begin()) known |= std::prev(later)->second;
  }
  return known;
}

void host_order::add_lesson(position learner, const clock& lesson) { lessons_[learner.queue][learner.number] = lesson; }

bool host_order::start(operation& op) {
  const std::lock_guard lock{mutex};
  op.follows = with_lessons(op.follows);
  return --unstarted_ == 0;
}

void host_order::start_task(host_agent& agent, operation& op) {
  const std::lock_guard lock{mutex};
  agent.known = op.follows = with_lessons(op.follows);
  agent.task = op.at;
  by_anyone_ |= agent.known;
  note_change();
}

void host_order::end_task(const host_agent& agent, const operation& op) {
  const std::lock_guard lock{mutex};
  if (!agent.known.is_copy_of(op.follows)) add_lesson(op.at, agent.known);
  --unstarted_;
  note_change();
}

host_agent* host_order::add_thread() {
  const std::lock_guard lock{mutex};
  ++threads_;
  return new host_agent{known(), std::nullopt};
}

void host_order::remove_thread(host_agent* agent) {
  const std::lock_guard lock{mutex};
  --threads_;
  delete agent;
}

void host_order::release(std::uintptr_t object) {
  const std::lock_guard lock{mutex};
  objects_.resize(object_slots);
  objects_[object % object_slots] |= known();
  __atomic_store_n(&has_had_news, true, __ATOMIC_RELAXED);
}

void host_order::acquire(std::uintptr_t object) {
  const std::lock_guard lock{mutex};
  // A task may have been waiting for a thread, and then comes after all that threads have done so far.
  if (this_agent != nullptr && this_agent->task) {
    (this_agent->known |= by_everyone_) |= {position::host, ++submissions_};
    note_change();
  }
  if (!objects_.empty() && !objects_[object % object_slots].empty()) learn(objects_[object % object_slots]);
}

void host_order::signal_kernels(block& b) {
  const std::lock_guard lock{mutex};
  (b.for_kernels |= known()) |= {position::host, ++submissions_};
  ++b.host_signals;
  note_change();
}

void host_order::receive_from_kernels(const block& b) {
  const std::lock_guard lock{mutex};
  if (!b.for_host.empty()) learn(b.for_host);
}

void host_order::signal_host(const operation& op, block& b) {
  const std::lock_guard lock{mutex};
  b.for_host |= op.follows;
}

void host_order::receive_from_host(operation& op, const block& b) {
  const std::lock_guard lock{mutex};
  add_lesson(op.at, op.follows |= b.for_kernels);
}

}  // namespace heddle::detail::check
