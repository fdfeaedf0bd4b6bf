// A stream is one of heddle's queues, with the default stream's ordering added.
#pragma once

#include <functional>
#include <heddle/host/queue.hpp>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/status.hpp"

struct CUgraph_st {
  using operation = std::function<void(const heddle::queue&)>;

  std::vector<operation> operations;  ///< in an order that respects their dependencies
};

struct CUstream_st {
  explicit CUstream_st(unsigned flags);

  const heddle::queue queue;
  const unsigned flags;
  std::uint64_t submitted = 0;
  std::uint64_t seen_of_default = 0;  ///< how many of the default stream's operations this one's next must follow,
  std::uint64_t seen_by_default = 0;  ///< and the other way round
  std::shared_ptr<CUgraph_st> capture;
};

namespace heddle::detail::cuda_front {

/// Holds a stream, and with it the lock on all streams and events. Nothing may wait meanwhile.
class locked_stream {
public:
  explicit locked_stream(cudaStream_t handle);

  CUstream_st* operator->() const { return stream_; }
  /// Its queue, held back behind the work that its next operation must follow.
  const queue& ordered() const;

private:
  std::unique_lock<std::mutex> lock_;
  CUstream_st* stream_;
};

// These throw the sticky error, if the work has caused one.
void synchronize(cudaStream_t handle);
void synchronize_device();

bool uses_thrust();
/// Whether CUDA_LAUNCH_BLOCKING or Thrust has made every operation wait.
bool launches_block();

/// Calls `operation(queue)` in the stream's turn and, if `waits`, waits for it. A stream that is being captured only
/// keeps it.
template <class F>
void submit(cudaStream_t handle, const F& operation, bool waits = false) {
  if (const locked_stream stream{handle}; stream->capture) {
    stream->capture->operations.emplace_back(operation);
    return;
  } else {
    operation(stream.ordered());
    ++stream->submitted;
  }
  if (waits || launches_block()) synchronize(handle);
}

queue default_queue();

}  // namespace heddle::detail::cuda_front
