#include <cstdio>

extern __device__ int offset;
static __device__ int own = 1;
__device__ int block_sum(int value);
extern "C" int* allocate_int();
int read_back(const int* device);

__global__ void add(int* out) {
  __shared__ int kept[8];
  kept[threadIdx.x] = own;
  const int sum = block_sum(threadIdx.x);
  if (threadIdx.x == 0) *out = sum + offset + kept[7];
}

int main() {
  int* const out = allocate_int();
  const int start = START;
  cudaMemcpyToSymbol(offset, &start, sizeof start);
  add<<<1, 8>>>(out);
  std::printf("%d\n", read_back(out));
}
