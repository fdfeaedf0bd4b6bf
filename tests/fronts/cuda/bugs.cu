// Everyday bugs, for the checker. Like many programs, this one ignores every error code. The comment on a line is what
// a report that names that line must say.
#include "test.cuh"

__global__ void scatter(int* out) {
  out[threadIdx.x / 2] = threadIdx.x;  // only_a_race: kernel scatter, launched at \S*bugs.cu:8\n.*thread 1 of block 0
}
TEST(only_a_race) { scatter<<<1, 64>>>(test::array<int>{32}.get()); }

__global__ void reverse(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = tile[63 - threadIdx.x];  // only_a_missing_barrier: __shared__.*tile
}
TEST(only_a_missing_barrier) { reverse<<<1, 64>>>(test::array<int>{64}.get()); }

__global__ void overrun(int* out) {
  __shared__ int first[32], second[32];
  second[threadIdx.x] = 0;
  first[threadIdx.x + 1] = 1;  // only_an_overrun: __shared__.*first
  __syncthreads();
  out[threadIdx.x] = first[1] + second[0];
}
TEST(only_an_overrun) { overrun<<<1, 32>>>(test::array<int>{32}.get()); }

__device__ int total;
__global__ void count() {
  total += 1;  // only_a_lost_update: data race in kernel count.*total
}
TEST(only_a_lost_update) { count<<<2, 1>>>(); }

__global__ void increment(int* x) {
  *x += 1;  // only_two_streams: race between streams
}
TEST(only_two_streams) {
  const test::array<int> x{1};
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (cudaStream_t stream : streams) increment<<<1, 1, 0, stream>>>(x.get());
}

__global__ void branch_on(const int* in, int* out) {
  if (*in > 0) *out = 1;  // only_unset_memory: uninitiali
}
TEST(only_unset_memory) {
  int* memory;
  cudaMalloc(&memory, 8);
  branch_on<<<1, 1>>>(memory, memory + 1);
}

__global__ void fill(int* out) {
  out[threadIdx.x] = -1;  // only_a_pointer_of_the_host: kernel touches host memory
}
TEST(only_a_pointer_of_the_host) { fill<<<1, 64>>>(std::vector<int>(64).data()); }

__global__ void forget_the_size(int* out) {
  extern __shared__ int s[];
  *out = s[threadIdx.x] = 1;  // only_no_dynamic_memory: __shared__ variable s of 0 bytes.*third parameter
}
TEST(only_no_dynamic_memory) { forget_the_size<<<1, 1>>>(test::array<int>{1}.get()); }

__global__ void read_as_vector(float* x) {
  const float4 v = *reinterpret_cast<float4*>(x + 2);  // only_a_misaligned_vector: misaligned access
  *x = v.x + v.y + v.z + v.w;
}
TEST(only_a_misaligned_vector) { read_as_vector<<<1, 1>>>(test::array<float>{8}.get()); }

__global__ void overrun_own(int* x, int last) {
  int own[4];
  for (int i = 0; i <= last; ++i) own[i] = i;  // only_an_own_array: offset 16 of its own variable of 16 bytes
  *x = own[*x];
}
TEST(only_an_own_array) { overrun_own<<<1, 1>>>(test::array<int>{1}.get(), 4); }

TEST(only_a_block_too_large) {
  count<<<1, 2048>>>();  // only_a_block_too_large: ignored error.*a launch gave cudaErrorInvalidConfiguration .*1024
}

TEST(only_a_copy_the_wrong_way) {
  const test::array<int> x{1};
  int y = 0;
  cudaMemcpy(x.get(), &y, 4, cudaMemcpyDeviceToHost);  // only_a_copy_the_wrong_way: cudaMemcpy gave .* is the host's
}

__global__ void draw_tickets(int* counter, int* out) {
  if (blockIdx.x == 3) *counter = 0;  // only_an_early_reset: data race in kernel draw_tickets
  __threadfence();
  out[blockIdx.x] = atomicAdd(counter, 1);
}
TEST(only_an_early_reset) { draw_tickets<<<4, 1>>>(test::array<int>{1}.get(), test::array<int>{4}.get()); }

TEST(only_a_null_pointer) { increment<<<1, 1>>>(nullptr); }  // only_a_null_pointer: The pointer is null

TEST(only_a_sum_with_no_atomic) {
  increment<<<1, 2>>>(test::array<int>{1}.get());  // only_a_sum_with_no_atomic: or make both atomic
}
