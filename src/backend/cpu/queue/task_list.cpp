#include "backend/cpu/queue/task_list.hpp"

#include "backend/cpu/queue/background.hpp"

namespace heddle::detail::cpu {

void task_list::push(std::unique_ptr<task> work) {
  const std::lock_guard lock{mutex_};
  have_watched();
  pending_.push_back({std::move(work), float_modes{}});
  pushed_.store(pushed_ + 1, std::memory_order_release);
}

void task_list::wait(ticket t, bool help) {
  if (is_done(t)) return;
  std::unique_lock lock{mutex_};
  helping_waiters_ += help;
  while (done_ < t) {
    if (running_ || !help) task_done_.wait(lock);
    else run_next(lock);
  }
  helping_waiters_ -= help;
  if (needs_thread()) have_watched();
}

void task_list::close() {
  const std::lock_guard lock{mutex_};
  faults_.reset();
}

task_list::need task_list::inspect() {
  const std::lock_guard lock{mutex_};
  if (needs_thread()) return done_ < marked_ ? next_kind() : need::watching;
  if (pushed_ != marked_) return need::watching;  // in busy use, where each push would have to wake a thread
  in_background_ = false;  // all is done, or a waiter is at work and will hand over what it leaves
  return need::nothing;
}

task_list::need task_list::run_overdue(need kind) {
  std::unique_lock lock{mutex_};
  for (const ticket last = pushed_; needs_thread() && done_ < last && next_kind() == kind;) run_next(lock);
  return needs_thread() ? next_kind() : need::watching;
}

task_list::need task_list::next_kind() const {
  return pending_.front().work->may_block() ? need::host_tasks : need::kernels;
}

void task_list::run_next(std::unique_lock<std::mutex>& lock) {
  pending_task next = std::move(pending_.front());
  pending_.pop_front();
  running_ = true;
  lock.unlock();
  {
    const float_modes_scope modes{next.modes};
    faults_->run(std::move(next.work));
  }
  lock.lock();
  running_ = false;
  sanitizers::release(&done_);
  done_.store(done_ + 1, std::memory_order_release);
  task_done_.notify_all();
}

void task_list::have_watched() {
  if (!in_background_) watch_in_background(shared_from_this());
  in_background_ = true;
}

}  // namespace heddle::detail::cpu
