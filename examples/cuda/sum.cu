// An ordinary CUDA program, which nvcc and heddle-c++ both build: a tree sum in shared memory.
#include <cuda_runtime.h>

#include <cstdio>
#include <numeric>

constexpr int block = 256;

__global__ void sum(const int* in, int n, int* total) {
  __shared__ int tile[block];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  for (int half = block / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) tile[threadIdx.x] += tile[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, tile[0]);
}

int main() {
  constexpr int n = 10000;
  int *in, *total;
  if (cudaMallocManaged(&in, n * sizeof(int)) != cudaSuccess || cudaMallocManaged(&total, sizeof(int)) != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }
  std::iota(in, in + n, 1);
  *total = 0;
  sum<<<(n + block - 1) / block, block>>>(in, n, total);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  std::printf("1 + 2 + ... + %d = %d\n", n, *total);
}
