// A CUDA program with a bug that a GPU often hides: a barrier is missing. `heddle-c++ --check` reports it.
#include <cuda_runtime.h>

__global__ void reverse(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  tile[threadIdx.x] = tile[63 - threadIdx.x];  // the other thread may have overwritten it
  out[threadIdx.x] = tile[threadIdx.x];
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof(int));
  reverse<<<1, 64>>>(out);
  cudaFree(out);
}
