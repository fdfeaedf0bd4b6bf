// Puts SYCL's graph of commands into heddle's queues, which are in order.
//
// A command is dispatched as soon as all that it depends on has been, which is at once unless a host accessor is in its
// way. An in-order queue has one of heddle's queues, its lane. An out-of-order queue opens another when a host task
// might stall the first. In the checked build it gives unrelated commands different lanes, so that a missing dependency
// shows as a race.
#pragma once

#include "runtime.hpp"

namespace sycl::detail {

class queue_state {
public:
  struct lane {
    heddle::queue queue;
    std::uint64_t id;
    std::shared_ptr<submission> last;
    std::shared_ptr<submission> last_sure;  ///< of those that cannot stall
  };

  queue_state(context shared, async_handler handler, const property_list& properties);
  queue_state(const queue_state&) = delete;
  queue_state& operator=(const queue_state&) = delete;
  ~queue_state();

  /// Its commands after which nothing else of its own is known to come.
  submission::list ends() const;
  /// Its errors so far, which it then forgets.
  exception_list take_errors();
  void throw_asynchronous();

  const context shared;
  const async_handler handler;
  const bool is_in_order, is_profiled;
  const std::shared_ptr<error_log> errors = std::make_shared<error_log>();
  std::weak_ptr<graph_recording> recording;

  // The scheduler's lock guards these.
  std::vector<lane> lanes;
  std::shared_ptr<submission> barrier;  ///< what each new command waits for
  std::size_t turn = 0;
};

/// If the queue is recording a graph, makes the command a node of that, and says so.
bool record(queue_state& queue, const command_group& group);
void schedule(const std::shared_ptr<queue_state>& queue, command_group& group);

void wait_for(submission& command);
bool is_complete(submission& command);
/// Waits for the commands of all queues, except those that the program itself may be holding up.
void wait_for_all_queues();
void wait_for_uses(buffer_state& buffer);

}  // namespace sycl::detail
