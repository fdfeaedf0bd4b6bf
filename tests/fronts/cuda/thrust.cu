// NVIDIA's Thrust between kernels.
#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include "test.cuh"

__global__ void scramble(int* values) { values[threadIdx.x] = threadIdx.x * 37 % 101; }

struct square {
  __host__ __device__ int operator()(int x) const { return x * x; }
};

TEST(thrust_sees_what_a_kernel_wrote) {
  thrust::device_vector<int> values(101);
  scramble<<<1, 101>>>(thrust::raw_pointer_cast(values.data()));
  thrust::sort(values.begin(), values.end());
  for (int i = 0; i < 101; ++i) EXPECT_EQ(int{values[i]}, i);
  EXPECT_EQ(thrust::transform_reduce(values.begin(), values.end(), square{}, 0, thrust::plus<int>{}), 338350);
}
