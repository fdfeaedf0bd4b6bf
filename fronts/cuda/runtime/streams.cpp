#include "runtime/streams.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "backend/cpu/threads/worker.hpp"

CUstream_st::CUstream_st(unsigned flags) : queue{heddle::device::find("cpu")}, flags{flags} {}

namespace heddle::detail::cuda_front {
namespace {

std::atomic<bool> thrust_is_used{false};

/// Never destroyed: static objects may use the API at exit.
struct stream_table {
  static stream_table& get() {
    static auto* const instance = new stream_table;
    return *instance;
  }

  stream_table() {
    cpu::worker::contain_memory_faults([] { set_sticky_error(cudaErrorIllegalAddress); });
    std::atexit([] { cudaDeviceSynchronize(); });  // for the kernels' output, and the checker's
  }

  cudaStream_t add(unsigned flags) {
    auto stream = std::make_unique<CUstream_st>(flags);
    CUstream_st* const handle = stream.get();
    others.emplace(handle, std::move(stream));
    return handle;
  }

  CUstream_st& find(cudaStream_t handle) {
    if (handle == nullptr || handle == cudaStreamLegacy) return legacy;
    if (handle == cudaStreamPerThread) {
      thread_local CUstream_st* const own = add(cudaStreamDefault);
      return *own;
    }
    require(others.contains(handle), cudaErrorInvalidResourceHandle);
    return *handle;
  }

  std::mutex mutex;
  CUstream_st legacy{cudaStreamDefault};
  std::map<cudaStream_t, std::unique_ptr<CUstream_st>> others;
};

/// Has `waiting` follow the work of `other`, unless it already follows all of it.
void follow(const CUstream_st& waiting, const CUstream_st& other, std::uint64_t& seen) {
  if (std::exchange(seen, other.submitted) != other.submitted) waiting.queue.wait_for(other.queue.record());
}

void wait_and_note_faults(const queue& q) {
  try {
    q.wait();
  } catch (const error& fault) {
    if (fault.code() == errc::invalid_operation) throw;
    if (sticky_error() != cudaErrorAssert) std::fprintf(stderr, "heddle: %s\n", fault.what());
    set_sticky_error(fault.code() == errc::stack_overflow ? cudaErrorIllegalAddress : cudaErrorLaunchFailure);
  }
}

/// The queue of a stream that the host is about to look at.
queue observed(cudaStream_t handle) {
  const locked_stream stream{handle};
  require(!stream->capture, cudaErrorStreamCaptureUnsupported);
  return handle == nullptr || handle == cudaStreamLegacy ? stream.ordered() : stream->queue;
}

}  // namespace

locked_stream::locked_stream(cudaStream_t handle)
    : lock_{stream_table::get().mutex}, stream_{&stream_table::get().find(handle)} {}

const queue& locked_stream::ordered() const {
  stream_table& all = stream_table::get();
  if (stream_ == &all.legacy) {
    for (const auto& [handle, other] : all.others) {
      if (other->flags != cudaStreamNonBlocking) follow(all.legacy, *other, other->seen_by_default);
    }
  } else if (stream_->flags != cudaStreamNonBlocking) {
    follow(*stream_, all.legacy, stream_->seen_of_default);
  }
  return stream_->queue;
}

bool launches_block() {
  static const char* const setting = std::getenv("CUDA_LAUNCH_BLOCKING");
  return thrust_is_used || (setting != nullptr && *setting == '1');
}

bool note_use_of_thrust() { return thrust_is_used = true; }

bool uses_thrust() { return thrust_is_used; }

queue default_queue() { return stream_table::get().legacy.queue; }

void synchronize(cudaStream_t handle) {
  wait_and_note_faults(observed(handle));
  require(sticky_error() == cudaSuccess, sticky_error());
}

void synchronize_device() {
  std::vector<queue> queues;
  {
    const locked_stream legacy{nullptr};
    for (const auto& [handle, other] : stream_table::get().others) queues.push_back(other->queue);
  }
  wait_and_note_faults(default_queue());
  for (const queue& q : queues) wait_and_note_faults(q);
  require(sticky_error() == cudaSuccess, sticky_error());
}

}  // namespace heddle::detail::cuda_front

using namespace heddle::detail::cuda_front;

cudaError_t cudaDeviceSynchronize() { return query(synchronize_device); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return call([&] {
    require(flags <= cudaStreamNonBlocking);
    const locked_stream lock{nullptr};
    cudaStream_t& handle = result(stream);
    handle = stream_table::get().add(flags);
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }

// There is one priority, to which CUDA clamps any other.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call([&] {
    const locked_stream valid{stream};
    result(priority) = 0;
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  for (int* const bound : {least, greatest}) {
    if (bound != nullptr) *bound = 0;
  }
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return call([&] { result(flags) = locked_stream{stream}->flags; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call([&] {
    synchronize(stream);
    const locked_stream lock{nullptr};
    require(stream_table::get().others.erase(stream) != 0, cudaErrorInvalidResourceHandle);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return query([&] { synchronize(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call([&] { require(observed(stream).record().is_complete(), cudaErrorNotReady); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call([&] {
    require(function != nullptr);
    submit(stream, [=](const heddle::queue& q) { q.host_task([=] { function(data); }); });
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return call([&] {
    require(callback != nullptr && flags == 0);
    submit(stream, [=](const heddle::queue& q) { q.host_task([=] { callback(stream, sticky_error(), data); }); });
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode) {
  return call([&] {
    require(handle != nullptr && handle != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported);
    const locked_stream stream{handle};
    require(!stream->capture, cudaErrorIllegalState);
    stream->capture = std::make_shared<CUgraph_st>();
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return call([&] {
    const locked_stream stream{handle};
    const std::shared_ptr<CUgraph_st> captured = stream->capture;
    require(captured != nullptr, cudaErrorIllegalState);
    for (const auto& [its_handle, other] : stream_table::get().others) {  // those that joined through an event too
      if (other->capture == captured) other->capture.reset();
    }
    cudaGraph_t& place = result(graph);
    place = new CUgraph_st{std::move(*captured)};
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return call([&] {
    result(status) = locked_stream{stream}->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  });
}
