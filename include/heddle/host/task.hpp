#pragma once

#include <memory>
#include <utility>

namespace heddle::detail {

/// A piece of host work in a queue. Unlike std::function it may be move-only.
class task {
public:
  explicit task(const char* signature = nullptr) : signature_{signature} {}
  task(const task&) = delete;
  task& operator=(const task&) = delete;
  virtual ~task() = default;

  virtual void run() = 0;
  /// Whether it may wait for other work, and so needs a thread of its own.
  virtual bool may_block() const { return true; }
  /// What a profile calls it. The runtime's own housekeeping has none, and is left out.
  const char* signature() const { return signature_; }

private:
  const char* signature_;
};

template <class F>
class function_task final : public task {
public:
  function_task(F f, const char* signature) : task{signature}, f_{std::move(f)} {}
  void run() override { f_(); }

private:
  F f_;
};

/// `Task` is a parameter so that only the files that call this instantiate `std::unique_ptr`, and those only once.
template <class F, class Task = task>
std::unique_ptr<Task> make_task(F f, const char* signature = nullptr) {
  return std::unique_ptr<Task>{new function_task<F>{std::move(f), signature}};
}

}  // namespace heddle::detail
