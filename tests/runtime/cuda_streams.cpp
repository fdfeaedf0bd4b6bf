// heddle's work among a user's own CUDA calls.
#include <cuda_runtime_api.h>

#include <heddle/algorithm.hpp>
#include <heddle/interop/cuda.hpp>

#include "runtime/common.hpp"

#define CUDA_ONLY() \
  if (q.get_device().info().id != "cuda:0") GTEST_SKIP() << "not the current CUDA device"

namespace test {
namespace {

DEVICE_TEST(cuda_stream, an_adopted_one_orders_both_sides_work_and_stays_the_users) {
  CUDA_ONLY();
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  {
    const heddle::queue adopted = heddle::adopt_cuda_stream(stream);
    EXPECT_EQ(heddle::cuda_stream(adopted), stream);
    heddle::buffer<int> x{adopted, 1000};
    EXPECT_EQ(cudaMemsetAsync(x.data(), 0, 1000 * sizeof(int), stream), cudaSuccess);
    adopted.parallel_for(x.size(), add{}, x, x, 3);
    EXPECT_EQ(adopted.download(x), ints(1000, 3));
  }
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

DEVICE_TEST(cuda_stream, an_error_that_the_program_has_handled_stops_nothing) {
  CUDA_ONLY();
  heddle::buffer<int> sum{q, 1};
  const auto x = q.upload(ints(100'000, 1));
  void* data = nullptr;
  ASSERT_EQ(cudaMalloc(&data, std::size_t{1} << 50), cudaErrorMemoryAllocation);
  heddle::reduce(q, x, sum, 0, heddle::plus<>{});
  EXPECT_EQ(q.download(sum), ints{100'000});
}

DEVICE_TEST(cuda_stream, launches_are_captured_into_a_graph) {
  CUDA_ONLY();
  const cudaStream_t stream = heddle::cuda_stream(q);
  auto x = q.upload(ints(1000, 0));
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  q.parallel_for(x.size(), add{}, x, x, 1);
  heddle::adopt_cuda_stream(stream).parallel_for(x.size(), add{}, x, x, 10);
  EXPECT_TRUE(throws(errc::invalid_operation, {"captured"}, [&] { q.wait(); }));
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  EXPECT_EQ(q.download(x), ints(1000, 0));

  cudaGraphExec_t runnable = nullptr;
  ASSERT_EQ(cudaGraphInstantiateWithFlags(&runnable, graph, 0), cudaSuccess);
  for (int replay = 0; replay < 3; ++replay) EXPECT_EQ(cudaGraphLaunch(runnable, stream), cudaSuccess);
  EXPECT_EQ(q.download(x), ints(1000, 33));
  EXPECT_EQ(cudaGraphExecDestroy(runnable), cudaSuccess);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
}

}  // namespace
}  // namespace test
