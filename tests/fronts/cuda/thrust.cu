// NVIDIA's Thrust between kernels.
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "test.cuh"

__device__ int scrambled_rank() {
  __syncthreads();
  return threadIdx.x * 37 % 101;
}
__global__ void scramble(int* values) { values[threadIdx.x] = scrambled_rank(); }

struct square {
  __device__ int operator()(int x) const { return x * x; }
};

TEST(thrust_sees_what_a_kernel_wrote) {
  thrust::device_vector<int> values(101);
  scramble<<<1, 101>>>(thrust::raw_pointer_cast(values.data()));
  thrust::sort(values.begin(), values.end());
  for (int i = 0; i < 101; ++i) EXPECT_EQ(int{values[i]}, i);
  EXPECT_EQ(thrust::transform_reduce(values.begin(), values.end(), square{}, 0, thrust::plus<int>{}), 338350);

  int* memory;
  cudaMalloc(&memory, 101 * sizeof(int));
  scramble<<<1, 101>>>(memory);
  const auto doubled = [] __device__(int x) { return 2 * x; };
  thrust::transform(thrust::cuda::par.on(nullptr), memory, memory + 101, memory, doubled);
  EXPECT_EQ(thrust::reduce(thrust::device, memory, memory + 101), 10100);
}

TEST(thrusts_own_allocations_are_the_runtimes) {
  const thrust::device_ptr<int> values = thrust::device_malloc<int>(101);
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, values.get());
  EXPECT(attributes.type != cudaMemoryTypeUnregistered);
  scramble<<<1, 101>>>(values.get());
  EXPECT_EQ(int{values[2]}, 74);
  thrust::device_free(values);
}
