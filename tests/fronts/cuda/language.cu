// Launches, memory spaces, atomics, and the C++ that device code has.
#include <cuda_pipeline.h>

#include <cuda/atomic>

#include "test.cuh"

template <int Dimensions>
__global__ void record_position(unsigned* out) {
  unsigned thread = threadIdx.x;
  if constexpr (Dimensions > 1) thread += blockDim.x * threadIdx.y;
  if constexpr (Dimensions > 2) thread += blockDim.x * blockDim.y * threadIdx.z;
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  atomicAdd(&out[block * blockDim.x * blockDim.y * blockDim.z + thread], 1 + thread);
}

TEST(every_thread_runs_once_in_any_shape) {
  const dim3 grid{3, 2, 5}, blocks[] = {{33}, {64}, {7, 5}, {32, 3}, {3, 4, 5}};
  for (const dim3 block : blocks) {
    const unsigned size = block.x * block.y * block.z;
    const test::array<unsigned> out{30 * size};
    (block.z > 1   ? record_position<3>
     : block.y > 1 ? record_position<2>
                   : record_position<1>)<<<grid, block>>>(out.get());
    for (unsigned i = 0; i < 30 * size; ++i) EXPECT_EQ(out[i], 1 + i % size);
  }
  const test::array<unsigned> out{15};  // the kernel does not look at the second dimension
  record_position<1><<<1, dim3{5, 3}>>>(out.get());
  for (unsigned i = 0; i < 15; ++i) EXPECT_EQ(out[i], i < 5 ? 3 * (1 + i) : 0);
}

struct settings {
  char tag;
  double weights[3];
  float4 offset;
};

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__ >= 500 ? 1 : -1;
#else
  return 2;
#endif
}

template <class F>
__global__ void apply(F f, bool negate, settings s, short shift, double* out) {
  if (threadIdx.x == 2) s.weights[2] += 1;  // each thread has its own copy
  const double value = f(threadIdx.x) + s.weights[threadIdx.x] + s.weights[2] + s.offset.w + s.tag + shift + side();
  out[threadIdx.x] = negate ? -value : value;
}

TEST(arguments_lambdas_and_both_halves_of_a_function) {
  const test::array<double> out{3};
  const int scale = 1000;
  apply<<<1, 3>>>([=] __device__(int t) { return scale * t; }, true, {3, {10, 20, 30}, make_float4(0, 0, 0, .5f)}, -7,
                  out.get());
  EXPECT_EQ(out[0], -37.5);
  EXPECT_EQ(out[1], -1047.5);
  EXPECT_EQ(out[2], -2059.5);
  EXPECT_EQ(side(), 2);
  static_assert(alignof(char4) == 4 && alignof(float2) == 8 && alignof(float3) == 4 && alignof(int4) == 16);
}

struct long_table {
  int values[2000];
};
__global__ void look_up(int* out, const long_table table) { *out = table.values[1999 - *out]; }

TEST(arguments_of_over_four_kilobytes) {
  const test::array<int> out{1};
  long_table table{};
  table.values[1999] = 5, table.values[1994] = 42;
  look_up<<<1, 1>>>(out.get(), table);
  look_up<<<1, 1>>>(out.get(), table);
  table = {};
  EXPECT_EQ(out[0], 42);
}

template <int Tag>
__device__ int from_mirror(int value) {
  __shared__ int tile[70];
  tile[threadIdx.x] = value;
  __syncthreads();
  return tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void mirror_thrice(int* out) {
  extern __shared__ double dynamic[];
  __shared__ char block;
  if (threadIdx.x == 0) block = blockIdx.x;
  dynamic[threadIdx.x] = threadIdx.x;
  const int first = from_mirror<1>(100 * threadIdx.x), second = from_mirror<2>(10000 * threadIdx.x);
  out[blockIdx.x * blockDim.x + threadIdx.x] = first + second + dynamic[69 - threadIdx.x] + 1000000 * block;
}

__global__ void mirror_once(int* out) { out[threadIdx.x] = from_mirror<2>(threadIdx.x); }

TEST(shared_variables_are_distinct) {
  const test::array<int> out{210};
  mirror_thrice<<<3, 70, 70 * sizeof(double)>>>(out.get());
  for (int i = 0; i < 210; ++i) EXPECT_EQ(out[i], 10101 * (69 - i % 70) + 1000000 * (i / 70));
  mirror_once<<<1, 9>>>(out.get());
  for (int i = 0; i < 9; ++i) EXPECT_EQ(out[i], 8 - i);
}

// nvcc only warns of these.
#ifndef __HEDDLE_CUDA__
#pragma nv_diag_suppress 20054
#endif

struct particle {
  __host__ __device__ particle() : mass{1} {}
  float mass, charge = 0;
};

template <class T>
__global__ void swap_particles(float* out) {
  __shared__ T left[2][3], right;
#pragma unroll
  left[threadIdx.y][threadIdx.x].mass = 3 * threadIdx.y + threadIdx.x;
  if (threadIdx.x + threadIdx.y == 0) right.charge = 10;
  __syncthreads();
  out[3 * threadIdx.y + threadIdx.x] = left[1 - threadIdx.y][2 - threadIdx.x].mass + right.charge;
}

TEST(what_nvcc_reads_and_clang_does_not) {
  const test::array<float> out{6};
  swap_particles<particle><<<{1, 1}, {3, 2}>>>(out.get());
  for (int i = 0; i < 6; ++i) EXPECT_EQ(out[i], 15 - i);
}

__constant__ float factors[3] = {1, 2, 3};
__device__ int counter = 5;
static __device__ float products[3];
__device__ int unused_by_kernels;
__managed__ int managed = 7;

__global__ void use_variables() {
  static int launches = 0;
  products[threadIdx.x] = factors[threadIdx.x] * managed;
  __syncthreads();
  if (threadIdx.x == 0) managed = ++launches;
  atomicAdd(&counter, 1);
}

TEST(variables_keep_their_values_between_launches) {
  const float changed = 10;
  float found[3];
  int count = 0;
  use_variables<<<1, 3>>>();
  EXPECT_EQ(cudaMemcpyFromSymbol(found, products, sizeof found), cudaSuccess);
  EXPECT(found[0] == 7 && found[1] == 14 && found[2] == 21 && managed == 1);
  managed = 2;
  EXPECT_EQ(cudaMemcpyToSymbol(factors, &changed, sizeof changed, sizeof(float)), cudaSuccess);
  use_variables<<<1, 3>>>();
  cudaMemcpyFromSymbol(found, products, sizeof found);
  cudaMemcpyFromSymbol(&count, counter, sizeof count);
  EXPECT(found[1] == 20 && found[2] == 6 && managed == 2 && count == 11);
  EXPECT_EQ(cudaMemcpyToSymbol(unused_by_kernels, &count, sizeof count), cudaSuccess);
  EXPECT_EQ(cudaMemcpyToSymbol(counter, found, sizeof found), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(count, found, sizeof count), cudaErrorInvalidSymbol);
  cudaGetLastError();
}

struct shape {
  __device__ virtual int corners() const { return 0; }
};
struct square : shape {
  __device__ int corners() const override { return 4; }
};
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int n) { return 2 * n; }
__device__ int (*functions[2])(int) = {fibonacci, twice};

__global__ void call_indirectly(int* out, int zero) {
  const shape circle;
  const square box;
  const shape& chosen = threadIdx.x == 0 ? circle : box;
  out[threadIdx.x] = functions[threadIdx.x](10) + 100 * chosen.corners();
  out[2 + threadIdx.x] = 1 / zero;  // some number, and no fault
}

TEST(recursion_function_pointers_and_virtual_calls) {
  const test::array<int> out{4};
  call_indirectly<<<1, 2>>>(out.get(), 0);
  EXPECT_EQ(out[0], 55);
  EXPECT_EQ(out[1], 420);
}

__global__ void shift_by(unsigned* out, int first) {
  const int n = first + threadIdx.x;
  out[3 * threadIdx.x] = (1U << n) - 1;
  out[3 * threadIdx.x + 1] = ~0U >> n;
  out[3 * threadIdx.x + 2] = -8 >> n;
}

TEST(a_shift_by_the_whole_width_leaves_only_the_sign) {
  const test::array<unsigned> out{6};
  for (const int threads : {1, 2}) {
    shift_by<<<1, threads>>>(out.get(), 33 - threads);
    EXPECT(out[3 * threads - 3] == ~0U && out[3 * threads - 2] == 0 && out[3 * threads - 1] == ~0U);
  }
  EXPECT(out[0] == ~0U >> 1 && out[1] == 1);
}

struct totals {
  int sum, least, most, locked;
  unsigned bits, wrapped;
  unsigned long long wide;
  float real;
  double by_swaps;
};

__device__ void add_to(totals* all, int t) {
  atomicAdd(&all->sum, t);
  atomicSub(&all->sum, 1);
  atomicMin(&all->least, -t);
  atomicMax(&all->most, t);
  atomicOr(&all->bits, 1U << t % 20);
  atomicInc(&all->wrapped, 6);
  atomicAdd(&all->wide, 1ULL << 33);
  atomicAdd(&all->real, .5f);
  auto* const word = reinterpret_cast<unsigned long long*>(&all->by_swaps);
  for (unsigned long long seen = *word, expected = ~seen; seen != expected;) {
    expected = seen;
    seen = atomicCAS(word, expected, __double_as_longlong(__longlong_as_double(expected) + 2));
  }
}

__global__ void use_atomics(totals* of_grid, totals* of_block) {
  __shared__ totals own;
  if (threadIdx.x == 0) own = {};
  __syncthreads();
  add_to(of_grid, threadIdx.x);
  add_to(&own, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0) of_block[blockIdx.x] = own;
}

TEST(atomics_on_global_and_shared_memory) {
  const test::array<totals> all{41};
  use_atomics<<<40, 100>>>(all.get() + 40, all.get());
  for (const int i : {0, 39, 40}) {
    const int n = i == 40 ? 40 : 1;
    const totals t = all[i];
    EXPECT(t.sum == n * 4850 && t.least == -99 && t.most == 99 && t.bits == 0xFFFFF && t.wrapped == n * 100U % 7);
    EXPECT(t.wide == (n * 100ULL << 33) && t.real == n * 50 && t.by_swaps == n * 200);
  }
}

__global__ void pass_through_heap(const int* in, int* out) {
  __shared__ int* kept;
  __shared__ int copy;
  __shared__ cuda::atomic<int, cuda::thread_scope_block> flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == 33) {
    __pipeline_memcpy_async(&copy, in, sizeof copy);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    kept = new int{copy};
    flag.store(1, cuda::memory_order_release);
  }
  while (flag.load(cuda::memory_order_acquire) == 0) {
  }
  cuda::atomic_ref<int, cuda::thread_scope_device>{* out} += *kept;
  __syncthreads();
  if (threadIdx.x == 0) delete kept;
}

TEST(libcu_atomics_and_the_heap) {
  const test::array<int> x{2};
  x[0] = 3;
  // clang-format off
  pass_through_heap << <2, 40 >> > (x.get(), x.get() + 1);
  // clang-format on
  EXPECT_EQ(x[1], 240);
}

__global__ void add_neighbours(int* __restrict__ values) {
  values[threadIdx.x] = threadIdx.x;
  for (int turn = 0; turn < 2; ++turn) {
    __syncthreads();
    const int other = values[threadIdx.x ^ 33];
    __syncthreads();
    values[threadIdx.x] += other;
  }
}

TEST(a_barrier_shows_what_others_wrote_through_restrict) {
  const test::array<int> values{64};
  add_neighbours<<<1, 64>>>(values.get());
  for (int t = 0; t < 64; ++t) EXPECT_EQ(values[t], 2 * (t + (t ^ 33)));
}

__global__ void print(const char* word) {
  printf("%d %.1f %s %llu %c\n", -1, 2.5f, word ? word : "three", 1ULL << 40, '5');
}

TEST(only_prints) {
  print<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
}
