// A graph is a list of operations. A node can depend only on earlier ones, so their order serves.
#include "runtime/streams.hpp"

struct CUgraphExec_st : CUgraph_st {};

using namespace heddle::detail::cuda_front;

namespace {

// A node's handle is its place in the list, from 1. So it also serves for the graph's copies.

cudaGraphNode_t node_number(size_t number) {
  return reinterpret_cast<cudaGraphNode_t>(number);  // NOLINT(performance-no-int-to-ptr)
}

CUgraph_st::operation& node_in(CUgraph_st* graph, cudaGraphNode_t node) {
  const size_t index = reinterpret_cast<size_t>(node) - 1;
  require(index < result(graph).operations.size());
  return graph->operations[index];
}

/// What `enqueue(stream)` submits, for later.
template <class Enqueue>
CUgraph_st::operation captured(const Enqueue& enqueue) {
  const auto check = [](cudaError_t error) { require(error == cudaSuccess, error); };
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const auto work = std::make_shared<CUgraph_st>();
  locked_stream{stream}->capture = work;
  const cudaError_t error = enqueue(stream);
  locked_stream{stream}->capture.reset();
  cudaStreamDestroy(stream);
  check(error);
  return [work](const heddle::queue& q) {
    for (const auto& operation : work->operations) operation(q);
  };
}

template <class Enqueue>
cudaError_t add_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                     const Enqueue& enqueue) {
  return call([&] {
    require(node != nullptr && graph != nullptr && (after != nullptr || count == 0));
    for (size_t i = 0; i < count; ++i) node_in(graph, after[i]);
    graph->operations.push_back(captured(enqueue));
    *node = node_number(graph->operations.size());
  });
}

auto launching(const cudaKernelNodeParams* k) {
  return [k](cudaStream_t stream) {
    if (k == nullptr || k->extra != nullptr) return cudaErrorInvalidValue;
    return cudaLaunchKernel(k->func, k->gridDim, k->blockDim, k->kernelParams, k->sharedMemBytes, stream);
  };
}

template <class T>
void fill_elements(const cudaMemsetParams& fill, cudaStream_t stream) {
  const size_t pitch = fill.height > 1 ? fill.pitch / sizeof(T) : fill.width;
  require(fill.dst != nullptr && pitch >= fill.width);
  const heddle::view<T, 2> rows{static_cast<T*>(fill.dst), {fill.height, fill.width}, {fill.height, pitch}};
  submit(stream, [rows, value = static_cast<T>(fill.value)](const heddle::queue& q) { q.fill(rows, value); });
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return call([&] {
    require(graph != nullptr && flags == 0);
    *graph = new CUgraph_st;
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return call([&] {
    require(clone != nullptr && graph != nullptr);
    *clone = new CUgraph_st{*graph};
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return call([&] {
    const size_t all = result(graph).operations.size();
    for (size_t i = 0; nodes != nullptr && i < result(count); ++i) nodes[i] = i < all ? node_number(i + 1) : nullptr;
    result(count) = nodes != nullptr ? std::min(all, *count) : all;
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return add_node(node, graph, after, count, [](cudaStream_t) { return cudaSuccess; });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* launch) {
  return add_node(node, graph, after, count, launching(launch));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* copy) {
  return add_node(node, graph, after, count, [=](cudaStream_t stream) { return cudaMemcpy3DAsync(copy, stream); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return add_node(node, graph, after, count,
                  [=](cudaStream_t stream) { return cudaMemcpyAsync(to, from, bytes, kind, stream); });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* fill) {
  return add_node(node, graph, after, count, [=](cudaStream_t stream) {
    return call([&] {
      if (result(fill).elementSize == 1) return fill_elements<std::uint8_t>(*fill, stream);
      if (fill->elementSize == 2) return fill_elements<std::uint16_t>(*fill, stream);
      require(fill->elementSize == 4);
      fill_elements<std::uint32_t>(*fill, stream);
    });
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* host) {
  return add_node(node, graph, after, count, [=](cudaStream_t stream) {
    return host != nullptr ? cudaLaunchHostFunc(stream, host->fn, host->userData) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return call([&] { node_in(executable, node) = captured(launching(launch)); });
}

/// Any graph will do, whatever its shape.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* outcome) {
  return call([&] {
    result(executable).operations = result(graph).operations;
    if (outcome != nullptr) *outcome = {cudaGraphExecUpdateSuccess, nullptr, nullptr};
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t) {
  return call([&] { require(executable != nullptr); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long) {
  return call([&] {
    require(graph != nullptr && executable != nullptr);
    *executable = new CUgraphExec_st{*graph};
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return call([&] {
    require(executable != nullptr);
    for (const auto& operation : executable->operations) submit(stream, operation);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return call([&] { delete &result(executable); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call([&] { delete &result(graph); });
}
