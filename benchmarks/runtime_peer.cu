#include <stdexcept>
#include <string>

#include "runtime_peer.hpp"

namespace bench {
namespace {

__global__ void empty_kernel() {}

__global__ void increment_kernel(int* x) { ++x[blockIdx.x * 256 + threadIdx.x]; }

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{std::string{"the CUDA peer: "} + cudaGetErrorString(status)};
}

cudaStream_t own_stream() {
  static cudaStream_t stream = nullptr;
  if (stream == nullptr) check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

}  // namespace

void replay_cuda_graph(int* x) {
  static cudaGraphExec_t graph = nullptr;
  const cudaStream_t stream = own_stream();
  if (graph == nullptr) {
    cudaGraph_t nodes = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < graph_kernels; ++i) increment_kernel<<<4, 256, 0, stream>>>(x);
    check(cudaStreamEndCapture(stream, &nodes));
    check(cudaGraphInstantiateWithFlags(&graph, nodes, 0));
    check(cudaGraphDestroy(nodes));
  }
  check(cudaGraphLaunch(graph, stream));
  check(cudaStreamSynchronize(stream));
}

void copy_by_cuda(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

void launch_empty_cuda_kernels(int count) {
  const cudaStream_t stream = own_stream();
  for (int i = 0; i < count; ++i) empty_kernel<<<1, 256, 0, stream>>>();
  check(cudaGetLastError());
  check(cudaStreamSynchronize(stream));
}

}  // namespace bench
