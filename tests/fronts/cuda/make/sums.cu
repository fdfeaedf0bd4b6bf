__device__ int offset;
static __device__ int own = 1000;

__device__ int block_sum(int value) {
  __shared__ int values[8];
  values[threadIdx.x] = value;
  __syncthreads();
  int sum = own;
  for (const int each : values) sum += each;
  return sum;
}
