#include "runtime/streams.hpp"

/// Guarded by the streams' lock.
struct CUevent_st {
  bool is_timed;
  bool was_recorded = false;
  heddle::event point{};
  std::weak_ptr<CUgraph_st> capture{};  ///< the one that it was recorded in, while that lasts
};

using namespace heddle::detail::cuda_front;

namespace {

CUevent_st& event_at(cudaEvent_t handle) {
  require(handle != nullptr, cudaErrorInvalidResourceHandle);
  return *handle;
}

CUevent_st copy_of(cudaEvent_t handle) {
  const locked_stream lock{nullptr};
  return event_at(handle);
}

}  // namespace

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call([&] {
    require(event != nullptr && flags <= (cudaEventBlockingSync | cudaEventDisableTiming));
    *event = new CUevent_st{(flags & cudaEventDisableTiming) == 0};
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call([&] { delete &event_at(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream_handle) {
  return call([&] {
    const locked_stream stream{stream_handle};
    CUevent_st& event = event_at(handle);
    event.capture = stream->capture;
    if (stream->capture) return;
    event.point = event.is_timed ? stream.ordered().record(heddle::timed) : stream.ordered().record();
    event.was_recorded = true;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t handle, unsigned) {
  return call([&] {
    const CUevent_st event = copy_of(handle);
    if (const auto capture = event.capture.lock()) locked_stream{stream_handle}->capture = capture;
    else submit(stream_handle, [point = event.point](const heddle::queue& q) { q.wait_for(point); });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call([&] {
    copy_of(event).point.wait();
    if (sticky_error() != cudaSuccess) synchronize_device();  // which says what the fault was
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call([&] { require(copy_of(event).point.is_complete(), cudaErrorNotReady); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call([&] {
    const CUevent_st first = copy_of(start), last = copy_of(end);
    require(first.is_timed && last.is_timed && first.was_recorded && last.was_recorded, cudaErrorInvalidResourceHandle);
    // A GPU would be done sooner, and a program that works there may never have seen cudaErrorNotReady. So this waits.
    result(milliseconds) = static_cast<float>(1000 * heddle::seconds_between(first.point, last.point));
  });
}
