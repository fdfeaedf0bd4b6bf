#include "backend/cpu/queue/background.hpp"

#include <algorithm>
#include <thread>

#include "backend/cpu/queue/task_list.hpp"
#include "backend/cpu/threads/threads.hpp"

namespace heddle::detail::cpu {
namespace {

constexpr std::chrono::microseconds patience{250};
constexpr std::chrono::milliseconds idle_life{100};

/// Lists call it under their own locks, so it never calls them under its.
class background {
public:
  static background& get() {
    static auto* const instance = new background;  // never destroyed, as its threads may outlive main
    return *instance;
  }

  /// The watcher clears `poll_` and then calls it. So it either sees what the caller did before, or is asked anew.
  void poll(bool (*function)()) {
    if (poll_ != nullptr) return;
    const std::lock_guard lock{mutex_};
    if (!has_watcher_) rouse_one();
    poll_ = function;
  }

  void watch(std::shared_ptr<task_list> list) {
    const std::lock_guard lock{mutex_};
    if (!has_watcher_) rouse_one();
    watched_.push_back(std::move(list));
  }

private:
  using need = task_list::need;
  using list_pointer = std::shared_ptr<task_list>;

  struct due_list {
    list_pointer list;
    need kind;
  };

  void rouse_one() {
    if (spare_ == 0) {
      std::thread{&background::serve, this}.detach();
      ++spare_;
    }
    roused_.notify_one();
  }

  void file(list_pointer list, need kind) {
    if (kind == need::watching) watched_.push_back(std::move(list));
    else if (kind != need::nothing) due_.push_back({std::move(list), kind});
  }

  auto first_runnable() {
    const bool has_core = running_kernels_ < core_count();
    return std::ranges::find_if(due_, [&](const due_list& d) { return has_core || d.kind != need::kernels; });
  }
  bool lacks_watcher() const { return !has_watcher_ && (!watched_.empty() || poll_ != nullptr); }
  bool has_work() { return lacks_watcher() || first_runnable() != due_.end(); }

  void serve() {
    enter_background_thread();
    std::unique_lock lock{mutex_};
    while (roused_.wait_for(lock, idle_life, [&] { return has_work(); })) {
      if (first_runnable() != due_.end()) run_first(lock);
      else watch_once(lock);
    }
    --spare_;
  }

  void watch_once(std::unique_lock<std::mutex>& lock) {
    has_watcher_ = true;
    for (list_pointer& list : watched_) inspected_.push_back({std::move(list), need::watching});
    watched_.clear();
    lock.unlock();
    for (const due_list& d : inspected_) d.list->mark();
    std::this_thread::sleep_for(patience);
    for (due_list& d : inspected_) d.kind = d.list->inspect();
    if (const auto function = poll_.exchange(nullptr); function != nullptr && function()) poll_ = function;
    lock.lock();
    for (due_list& d : inspected_) file(std::move(d.list), d.kind);
    inspected_.clear();
    has_watcher_ = false;
  }

  void run_first(std::unique_lock<std::mutex>& lock) {
    const auto first = first_runnable();
    auto [list, kind] = std::move(*first);
    due_.erase(first);
    running_kernels_ += kind == need::kernels;
    --spare_;
    try {
      if (has_work()) rouse_one();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): this thread sees to the rest afterwards
    }
    lock.unlock();
    const need next = list->run_overdue(kind);
    lock.lock();
    ++spare_;
    running_kernels_ -= kind == need::kernels;
    file(std::move(list), next);
  }

  std::mutex mutex_;
  std::condition_variable roused_;
  std::vector<list_pointer> watched_;
  std::vector<due_list> inspected_;  ///< the watcher's own
  std::deque<due_list> due_;
  std::uint32_t spare_ = 0;  ///< threads that run no task
  std::uint32_t running_kernels_ = 0;
  bool has_watcher_ = false;
  std::atomic<bool (*)()> poll_{nullptr};
};

}  // namespace

void watch_in_background(std::shared_ptr<task_list> list) { background::get().watch(std::move(list)); }

bool poll_in_background(bool (*poll)()) try {
  background::get().poll(poll);
  return true;
} catch (const std::system_error&) {
  return false;
}

}  // namespace heddle::detail::cpu
