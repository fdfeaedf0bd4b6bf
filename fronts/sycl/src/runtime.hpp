// What the runtime's files share.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <sycl/host/accessor.hpp>
#include <sycl/host/usm.hpp>
#include <sycl/kernel/local_accessor.hpp>
#include <sycl/kernel/stream.hpp>
#include <thread>

namespace sycl::detail {

heddle::device cpu_device();
/// The queue that all memory belongs to. It runs nothing.
const heddle::queue& memory_queue();

exception to_sycl(const heddle::error& error);

/// A queue's asynchronous errors. Its host tasks may outlive it.
class error_log {
public:
  void add(std::exception_ptr error);
  exception_list take();

private:
  std::mutex mutex_;
  exception_list errors_;
};

/// The handler of a queue that has none. It ends the program.
[[noreturn]] void report_and_terminate(const exception_list& errors);

struct context_state {
  async_handler handler;
};

/// Whether this thread is running a host task, in which nothing may wait.
extern constinit thread_local bool inside_host_task;

/// For state whose destructor waits. A host task that lets go of it last leaves that to another thread.
template <class T, class... Args>
std::shared_ptr<T> make_waiting_state(Args&&... args) {
  return {new T(std::forward<Args>(args)...), [](T* state) {
            if (inside_host_task) std::thread{[state] { delete state; }}.detach();
            else delete state;
          }};
}

struct graph_recording;

/// A command group on its way, a graph's node, or a host accessor that commands wait for. The scheduler's lock guards
/// it.
struct submission {
  using list = std::vector<std::shared_ptr<submission>>;

  // What it needs until it is dispatched to one of heddle's queues.
  std::shared_ptr<queue_state> owner;
  list after;
  std::unique_ptr<command> work;
  std::shared_ptr<heddle::detail::task> host_task;
  std::shared_ptr<const executable_graph> graph;
  std::vector<std::shared_ptr<stream_log>> streams;
  std::shared_ptr<const constant_table> constants;

  bool is_node = false;
  std::weak_ptr<graph_recording> recording;  ///< that made it a node

  bool is_dispatched = false;
  bool may_stall = false;  ///< whether it is, or comes after, a host task, which may wait for the program
  std::uint64_t lane = 0;  ///< names the queue of heddle's that it is in
  heddle::event end;
  std::atomic<bool> was_awaited{false};

  std::weak_ptr<queue_state> queue;
  std::vector<std::weak_ptr<submission>> wait_list;
  std::optional<std::array<std::uint64_t, 3>> times;  ///< of its submission, start and end, if it is profiled
};

/// The commands and host accessors that a new use of a buffer may have to wait for.
struct buffer_uses {
  std::shared_ptr<submission> last_write;
  submission::list reads;  ///< since then
  submission::list host_writes, host_reads;
  bool was_written = false;
};

class buffer_state : public std::enable_shared_from_this<buffer_state> {
public:
  buffer_state(std::size_t bytes, std::size_t alignment, initial_data from, bool must_be_in_place);
  buffer_state(const buffer_state&) = delete;
  buffer_state& operator=(const buffer_state&) = delete;
  ~buffer_state();

  std::byte* data();
  /// Copies to the host's memory that it started from, if that is not its own.
  void update_host() const;

  buffer_uses uses;
  bool writes_back = true;
  std::optional<std::function<void(const std::byte*)>> final_data;

private:
  std::size_t bytes_, alignment_;
  initial_data from_;
  bool must_be_in_place_;
  std::once_flag allocated_;
  std::byte* data_ = nullptr;
};

/// Buffers, and whether each is written.
using buffer_list = std::vector<std::pair<std::shared_ptr<buffer_state>, bool>>;

struct executable_graph {
  submission::list nodes;  ///< in the order in which they run
  buffer_list buffers;
  mutable std::shared_ptr<submission> last_run;  ///< the scheduler's lock guards it
};

/// What a handler has gathered.
struct command_group {
  std::shared_ptr<submission> command = std::make_shared<submission>();
  buffer_list buffers;
  std::size_t local_bytes = 0;
  bool follows_all = false;   ///< of its queue's earlier commands
  bool precedes_all = false;  ///< of the later ones
};

void print_stream(stream_log& log);

/// Gives back what `allocate_usm` gave, and waits for nothing.
void release_usm(void* data);

}  // namespace sycl::detail
