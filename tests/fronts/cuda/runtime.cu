// The runtime API.
#include <nvtx3/nvToolsExt.h>

#include <atomic>
#include <cassert>
#include <numeric>

#include "test.cuh"

#define OK(call) EXPECT_EQ(call, cudaSuccess)
/// The call fails, and its error is kept until it has been asked for once.
#define FAILS(call, error)                 \
  EXPECT_EQ(call, error);                  \
  EXPECT_EQ(cudaPeekAtLastError(), error); \
  EXPECT_EQ(cudaGetLastError(), error);    \
  OK(cudaGetLastError())

/// x = 10 x + digit, so the result tells the order.
__global__ void append(int* x, int digit) { *x = 10 * *x + digit; }

TEST(pitched_copies_and_fills) {
  std::vector<int> host(5 * 3 * 2), back(2 * 2);
  std::iota(host.begin(), host.end(), 0);
  cudaPitchedPtr volume;
  OK(cudaMalloc3D(&volume, make_cudaExtent(5 * sizeof(int), 3, 2)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host.data(), 5 * sizeof(int), 5, 3);
  copy.dstPtr = volume;
  copy.extent = make_cudaExtent(5 * sizeof(int), 3, 2);
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaMemcpy3D(&copy));
  char* const corner = static_cast<char*>(volume.ptr) + 4 * volume.pitch + 3 * sizeof(int);  // plane 1, row 1, column 3
  OK(cudaMemset2D(corner, volume.pitch, 0xFF, sizeof(int), 2));
  OK(cudaMemcpy2D(back.data(), 2 * sizeof(int), corner, volume.pitch, 2 * sizeof(int), 2, cudaMemcpyDeviceToHost));
  EXPECT(back == std::vector<int>{-1, 24, -1, 29});
  FAILS(cudaMemcpy2D(back.data(), 4, corner, volume.pitch, 8, 2, cudaMemcpyDeviceToHost), cudaErrorInvalidPitchValue);
  OK(cudaFree(volume.ptr));
}

TEST(kinds_of_memory) {
  int *device, *pinned, *mapped, *managed, plain = 0;
  OK(cudaMallocAsync(&device, 8, nullptr));
  OK(cudaHostAlloc(&pinned, 8, cudaHostAllocMapped));
  OK(cudaMallocManaged(&managed, 8));
  const auto type_of = [](const void* pointer) {
    cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
  };
  EXPECT(type_of(device + 1) == cudaMemoryTypeDevice && type_of(pinned) == cudaMemoryTypeHost);
  EXPECT(type_of(managed) == cudaMemoryTypeManaged && type_of(&plain) == cudaMemoryTypeUnregistered);
  *pinned = 4;
  OK(cudaHostGetDevicePointer(&mapped, pinned, 0));
  append<<<1, 1>>>(mapped, 2);
  OK(cudaMemcpyAsync(device, pinned, 4, cudaMemcpyDefault));
  OK(cudaMemcpy(&plain, device, 4, cudaMemcpyDeviceToHost));
  EXPECT_EQ(plain, 42);
  OK(cudaFreeAsync(device, nullptr));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
}

TEST(registered_memory_and_the_pool) {
  alignas(4096) static int page[1024] = {4};
  int *mapped, *pooled;
  cudaMemPool_t pool;
  nvtxRangePushA("a range");
  OK(cudaHostRegister(page, sizeof page, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&mapped, page, 0));
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMallocFromPoolAsync(&pooled, 4, pool, nullptr));
  append<<<1, 1>>>(mapped, 2);
  OK(cudaMemcpy(pooled, page, 4, cudaMemcpyHostToDevice));
  append<<<1, 1>>>(pooled, 3);
  OK(cudaMemcpy(page + 1, pooled, 4, cudaMemcpyDeviceToHost));
  OK(cudaFreeAsync(pooled, nullptr));
  OK(cudaHostUnregister(page));
  EXPECT(page[0] == 42 && page[1] == 423);
  nvtxRangePop();
}

TEST(mistakes_give_cudas_errors_and_nothing_else) {
  char* memory = nullptr;
  int plain = 0;
  FAILS(cudaMalloc(&memory, size_t{1} << 50), cudaErrorMemoryAllocation);
  OK(cudaMalloc(&memory, 1 << 21));
  FAILS(cudaMemset(memory, 0, 1 << 28), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(nullptr, &plain, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  FAILS(cudaMemcpy(memory, &plain, 4, static_cast<cudaMemcpyKind>(7)), cudaErrorInvalidMemcpyDirection);
  FAILS(cudaFree(&plain), cudaErrorInvalidValue);
  FAILS(cudaSetDevice(99), cudaErrorInvalidDevice);
  OK(cudaFree(memory));
  FAILS(cudaFree(memory), cudaErrorInvalidValue);
  OK(cudaFree(nullptr));
  EXPECT(std::strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue") == 0);
  EXPECT(std::strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory") == 0);
}

__global__ void __launch_bounds__(64) bounded(int* ran) {
  extern __shared__ char dynamic[];
  __shared__ int fixed[32];
  if (threadIdx.x == 0) *ran += (fixed[*ran] = dynamic[0] = 1);
}

TEST(launches_that_do_not_fit_are_refused) {
  const test::array<int> ran{1};
  const auto is_refused = [] {  // CUDA 13 gives the second where CUDA 12 gives the first
    const cudaError_t error = cudaGetLastError();
    return error == cudaErrorInvalidConfiguration || error == cudaErrorInvalidValue;
  };
  append<<<1, 1025>>>(ran.get(), 1);
  EXPECT(is_refused());
  append<<<0, 1>>>(ran.get(), 1);
  EXPECT(is_refused());
  append<<<dim3{1, 65536}, 1>>>(ran.get(), 1);
  EXPECT(is_refused());
  bounded<<<1, 65, 1>>>(ran.get());
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  bounded<<<1, 64, 60000>>>(ran.get());
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  bounded<<<1, 64, 60000>>>(ran.get());
  EXPECT_EQ(ran[0], 1);

  cudaFuncAttributes attributes;
  int blocks = 0, size = 0, lanes = 0;
  OK(cudaFuncGetAttributes(&attributes, bounded));
  OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &size, bounded));
  OK(cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0));
  EXPECT(attributes.maxThreadsPerBlock == 64 && blocks > 0 && size > 0 && size <= 64 && lanes == 32);
}

/// Holds a stream up until it is opened.
struct gate {
  void close(cudaStream_t stream) {
    const auto wait = [](void* self) {
      while (!static_cast<gate*>(self)->is_open) {
      }
    };
    OK(cudaLaunchHostFunc(stream, wait, this));
  }

  std::atomic<bool> is_open{false};
};

TEST(the_default_stream_orders_blocking_streams_alone) {
  const test::array<int> x{1}, y{1};
  append<<<1, 1>>>(y.get(), 0);  // a GPU loads a kernel at its first launch, and waits to
  cudaStream_t first, second, apart;
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreate(&second));
  OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  OK(cudaDeviceSynchronize());
  gate held;
  held.close(first);
  append<<<1, 1, 0, first>>>(x.get(), 1);
  append<<<1, 1>>>(x.get(), 2);
  append<<<1, 1, 0, second>>>(x.get(), 3);
  EXPECT_EQ(cudaStreamQuery(second), cudaErrorNotReady);
  OK(cudaStreamQuery(apart));
  held.is_open = true;
  EXPECT_EQ(x[0], 123);
  for (const cudaStream_t stream : {first, second, apart}) OK(cudaStreamDestroy(stream));
}

TEST(events_callbacks_and_graphs) {
  const test::array<int> x{1};
  cudaStream_t a, b;
  cudaEvent_t start, end, untimed;
  OK(cudaStreamCreate(&a));
  OK(cudaStreamCreate(&b));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  const auto fork_and_join = [&] {
    append<<<1, 1, 0, a>>>(x.get(), 1);
    OK(cudaEventRecord(untimed, a));
    OK(cudaStreamWaitEvent(b, untimed));
    append<<<1, 1, 0, b>>>(x.get(), 2);
    OK(cudaEventRecord(untimed, b));
    OK(cudaStreamWaitEvent(a, untimed));
  };
  OK(cudaEventRecord(start, a));
  fork_and_join();
  int called = 0;
  OK(cudaStreamAddCallback(
      a, [](cudaStream_t, cudaError_t status, void* n) { *static_cast<int*>(n) = 1 + status; }, &called, 0));
  OK(cudaEventRecord(end, a));
  OK(cudaEventSynchronize(end));
  float milliseconds = -1;
  OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(called == 1 && milliseconds > 0 && x[0] == 12);
  FAILS(cudaEventElapsedTime(&milliseconds, start, untimed), cudaErrorInvalidResourceHandle);

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  OK(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  fork_and_join();
  OK(cudaStreamEndCapture(a, &graph));
  EXPECT_EQ(x[0], 12);
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(executable, b));
  OK(cudaGraphLaunch(executable, b));
  EXPECT_EQ(x[0], 121212);
}

TEST(a_graph_built_node_by_node) {
  const test::array<int> x{2};
  int *first = x.get(), digit = 2, called = 0;
  void* arguments[] = {&first, &digit};
  const cudaMemsetParams fill{first, 0, 300, sizeof(int), 1, 1};
  const cudaKernelNodeParams launch{(void*)append, 1, 1, 0, arguments, nullptr};
  const cudaHostNodeParams host{[](void* n) { ++*static_cast<int*>(n); }, &called};
  cudaGraph_t graph;
  cudaGraphNode_t nodes[4];
  cudaGraphExec_t executable;
  size_t count = 0;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill));
  OK(cudaGraphAddKernelNode(&nodes[1], graph, &nodes[0], 1, &launch));
  OK(cudaGraphAddMemcpyNode1D(&nodes[2], graph, &nodes[1], 1, first + 1, first, sizeof(int), cudaMemcpyDefault));
  OK(cudaGraphAddHostNode(&nodes[3], graph, &nodes[2], 1, &host));
  OK(cudaGraphGetNodes(graph, nullptr, &count));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  digit = 7;
  OK(cudaGraphLaunch(executable, nullptr));
  EXPECT_EQ(x[1], 3002);
  OK(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &launch));
  OK(cudaGraphLaunch(executable, nullptr));
  EXPECT(x[1] == 3007 && called == 2 && count == 4);
}

__global__ void go_wrong(int how, int* nowhere) {
  __syncthreads();
  assert(how != 0 || threadIdx.x != 5);
  if (how == 1) __trap();
  if (how == 2) nowhere[threadIdx.x] = 1;
}

void expect_sticky(int how, cudaError_t error) {
  void* memory;
  go_wrong<<<2, 40>>>(how, nullptr);
  EXPECT_EQ(cudaDeviceSynchronize(), error);
  EXPECT_EQ(cudaGetLastError(), error);
  EXPECT_EQ(cudaMalloc(&memory, 8), error);
  EXPECT_EQ(cudaDeviceSynchronize(), error);
}

TEST(only_an_assertion) { expect_sticky(0, cudaErrorAssert); }
TEST(only_a_trap) { expect_sticky(1, cudaErrorLaunchFailure); }
TEST(only_an_illegal_address) { expect_sticky(2, cudaErrorIllegalAddress); }
