// What each host thread and host task knows to be complete.
//
// A wait counts for the thread that waited. Others learn of it as they learn of anything else: through the locks,
// atomics, and starts and ends of threads that thread_hooks.cpp reports here.
#pragma once

#include "backend/check/timeline.hpp"

namespace heddle::detail::check {

/// Whether this thread runs the checker or queued work, whose accesses and locks are not the program's.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local bool inside_checker = false;

/// Sets `inside_checker` for its life.
class checker_scope {
public:
  explicit checker_scope(bool inside = true) : before_{inside_checker} { inside_checker = inside; }
  checker_scope(const checker_scope&) = delete;
  checker_scope& operator=(const checker_scope&) = delete;
  ~checker_scope() { inside_checker = before_; }

private:
  bool before_;
};

/// A thread, or a host task, whose synchronisation the checker can follow.
struct host_agent {
  clock known;
  std::optional<position> task;
  std::uintptr_t called_from = 0;  ///< a task's stack ends at this return address
};

/// Null in a thread of a runtime such as OpenMP, whose synchronisation is hidden. Such a thread is taken to know of all
/// waits, and all threads to know of its own.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local host_agent* this_agent = nullptr;

/// Members act for the calling thread, under a `checker_scope`, and take `mutex` unless they say otherwise.
class host_order {
public:
  static host_order& get();

  /// Changes whenever anything here does. Safe to read at any time, as is `has_news`.
  static std::uint64_t epoch() { return __atomic_load_n(&changes, __ATOMIC_ACQUIRE); }
  /// Whether any agent has ever known what another did not. Until then locks and atomics have nothing to pass on.
  static bool has_news() { return __atomic_load_n(&has_had_news, __ATOMIC_RELAXED); }

  /// Places `op` after its queue's `follows` and all that the caller knows, and adds it to `follows`.
  void submit(operation& op, clock& follows, bool may_race_with_host);
  void has_waited(const clock& done);
  /// As `op` starts: adds what the work before it has learnt from the host. True if no other work is waiting to start.
  bool start(operation& op);

  /// A host task runs as `agent` between these two.
  void start_task(host_agent& agent, operation& op);
  void end_task(const host_agent& agent, const operation& op);

  /// For a thread that the caller is about to create.
  host_agent* add_thread();
  void remove_thread(host_agent* agent);
  void release(std::uintptr_t object);
  void acquire(std::uintptr_t object);

  // Atomics on a pinned or managed buffer, by the host and by a running kernel.
  void signal_kernels(block& b);
  void receive_from_kernels(const block& b);
  void signal_host(const operation& op, block& b);
  void receive_from_host(operation& op, const block& b);

  // These need `mutex` held.
  clock known() const;
  /// Where an access by the caller stands. A thread's comes before all work that is submitted from now on.
  position now() const;
  /// Whether no work could race with the caller.
  bool knows_all_work() const;
  const clock& known_to_anyone() const { return by_anyone_; }
  const clock& known_to_everyone() const { return by_everyone_; }
  static void note_change() { __atomic_fetch_add(&changes, 1, __ATOMIC_RELEASE); }

  /// Also guards the host's logs of accesses and of copies.
  std::mutex mutex;

private:
  /// So that a thread which never synchronises does not keep all work in memory, a wait counts for all threads once
  /// this many more operations have been submitted, or up to twice as many.
  static constexpr std::uint64_t memory_span = 4096;
  static constexpr std::size_t object_slots = 16381;

  static inline std::uint64_t changes = 1;
  static inline bool has_had_news = false;

  host_order();
  void learn(const clock& news);
  clock with_lessons(clock known) const;
  void add_lesson(position learner, const clock& lesson);

  std::uint64_t operations_ = 0;
  std::uint64_t submissions_ = 0;  ///< and signals to running work, which order what follows as a submission does
  std::size_t unstarted_ = 0;      ///< operations, and host tasks until they end
  std::size_t threads_ = 0;
  clock by_everyone_, by_anyone_, by_anyone_earlier_;
  std::map<std::uint64_t, std::uint64_t> last_submitted_;  ///< by queue, unless everyone knows it
  /// What a host task or a kernel has learnt from host threads as it ran, and so passes to later work in its queue.
  std::map<std::uint64_t, std::map<std::uint64_t, clock>> lessons_;
  /// What was released to each lock or atomic. Those that share a slot only hide races.
  std::vector<clock> objects_;
};

}  // namespace heddle::detail::check
