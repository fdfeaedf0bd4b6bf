#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>
#include <stdexcept>

#include "peers.hpp"

namespace bench {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

struct larger {
  __host__ __device__ float operator()(float a, float b) const { return a < b ? b : a; }
};

/// With 32-bit indices, and scratch that stays allocated.
template <class Op, class F>
void reduce(std::size_t n, float* out, Op op, F f) {
  constexpr std::size_t room = 1 << 20;
  static void* scratch = nullptr;
  if (scratch == nullptr) check(cudaMalloc(&scratch, room));
  std::size_t bytes = room;
  check(cub::DeviceReduce::TransformReduce(scratch, bytes, thrust::counting_iterator<int>{0}, out, static_cast<int>(n),
                                           op, f, 0.f));
  check(cudaStreamSynchronize(nullptr));
}

void dot(const float* a, const float* b, float*, std::size_t n, float* out) {
  reduce(n, out, cuda::std::plus<>{}, [=] __host__ __device__(int i) { return a[i] * b[i]; });
}

void update(const float* a, const float* b, float* c, std::size_t n, float* out) {
  reduce(n, out, cuda::std::plus<>{}, [=] __host__ __device__(int i) {
    const float residual = c[i] = a[i] - b[i] / 2;
    return residual * residual;
  });
}

void jacobi(const float* a, const float*, float* c, std::size_t n, float* out) {
  constexpr int w = jacobi_columns;
  reduce((n / w - 2) * (w - 2), out, larger{}, [=] __host__ __device__(int inside) {
    const int i = (inside / (w - 2) + 1) * w + inside % (w - 2) + 1;
    const float mean = (a[i - w] + a[i + w] + a[i - 1] + a[i + 1]) / 4, change = fabsf(mean - a[i]);
    c[i] = mean;
    return change;
  });
}

constexpr int softmax_threads = softmax_columns / 8;

__global__ void __launch_bounds__(softmax_threads) softmax_kernel(const uint4* in, uint4* out) {
  using block_reduce = cub::BlockReduce<float, softmax_threads>;
  __shared__ block_reduce::TempStorage storage;
  __shared__ float top, scale;
  const std::size_t i = std::size_t{blockIdx.x} * softmax_threads + threadIdx.x;
  uint4 packed = in[i];
  auto* const pairs = reinterpret_cast<__half2*>(&packed);
  float2 x[4];
  float largest = -INFINITY, sum = 0;
  for (int k = 0; k < 4; ++k) {
    x[k] = __half22float2(pairs[k]);
    largest = fmaxf(largest, fmaxf(x[k].x, x[k].y));
  }
  largest = block_reduce{storage}.Reduce(largest, larger{});
  if (threadIdx.x == 0) top = largest;
  __syncthreads();
  for (float2& pair : x) {
    pair = {expf(pair.x - top), expf(pair.y - top)};
    sum += pair.x + pair.y;
  }
  sum = block_reduce{storage}.Sum(sum);
  if (threadIdx.x == 0) scale = 1 / sum;
  __syncthreads();
  for (int k = 0; k < 4; ++k) pairs[k] = __floats2half2_rn(x[k].x * scale, x[k].y * scale);
  out[i] = packed;
}

}  // namespace

const fused_peer cub_fused{dot, update, jacobi};

void cuda_softmax_of_halves(const void* in, void* out, std::size_t rows) {
  softmax_kernel<<<rows, softmax_threads>>>(static_cast<const uint4*>(in), static_cast<uint4*>(out));
  check(cudaStreamSynchronize(nullptr));
}

}  // namespace bench
