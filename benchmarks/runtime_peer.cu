#include <stdexcept>
#include <string>

#include "runtime_peer.hpp"

namespace bench {
namespace {

__global__ void empty_kernel() {}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{std::string{"the CUDA peer: "} + cudaGetErrorString(status)};
}

}  // namespace

void launch_empty_cuda_kernels(int count) {
  static cudaStream_t stream = nullptr;
  if (stream == nullptr) check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int i = 0; i < count; ++i) empty_kernel<<<1, 256, 0, stream>>>();
  check(cudaGetLastError());
  check(cudaStreamSynchronize(stream));
}

}  // namespace bench
