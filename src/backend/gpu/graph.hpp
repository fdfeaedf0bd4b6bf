// A stream's capture as the vendor's graph.
#pragma once

#include "backend/gpu/device.hpp"

namespace heddle::detail::HEDDLE_GPU_NAMESPACE {

/// Its device is current during the calls, the destructor aside.
class gpu_graph {
public:
  /// In relaxed mode, so that other threads and queues may allocate and wait meanwhile.
  static void begin_capture(HEDDLE_GPU(Stream_t) stream) {
    check(HEDDLE_GPU(StreamBeginCapture)(stream, HEDDLE_GPU(StreamCaptureModeRelaxed)), "cannot capture this stream");
  }

  /// Ends the capture, even if it throws.
  gpu_graph(const gpu_device& device, HEDDLE_GPU(Stream_t) stream) : index_{device.index} {
    HEDDLE_GPU(Graph_t) nodes{};
    check(HEDDLE_GPU(StreamEndCapture)(stream, &nodes), "a call of the vendor spoilt the capture");
    const status made = HEDDLE_GPU(GraphInstantiateWithFlags)(&executable_, nodes, 0);
    ignore(HEDDLE_GPU(GraphDestroy)(nodes));
    check(made, "cannot make a graph");
  }
  gpu_graph(const gpu_graph&) = delete;
  gpu_graph& operator=(const gpu_graph&) = delete;
  ~gpu_graph() {
    const device_scope scope{index_};
    const relaxed_capture relaxed;
    if (!keeps_running_graphs) ignore(HEDDLE_GPU(DeviceSynchronize)());
    ignore(HEDDLE_GPU(GraphExecDestroy)(executable_));
  }

  status launch(HEDDLE_GPU(Stream_t) stream) const { return HEDDLE_GPU(GraphLaunch)(executable_, stream); }

private:
  const device_index& index_;
  HEDDLE_GPU(GraphExec_t) executable_ {};
};

}  // namespace heddle::detail::HEDDLE_GPU_NAMESPACE
