#include <cublas_v2.h>

#include <heddle/interop/cuda.hpp>
#include <stdexcept>

#include "matmul_peers.hpp"

namespace {

constexpr float one = 1, zero = 0;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error{cublasGetStatusString(status)};
}

cublasHandle_t handle_on(const heddle::queue& q) {
  static cublasHandle_t handle = nullptr;
  static cudaStream_t stream = nullptr;
  if (handle == nullptr) check(cublasCreate(&handle));
  if (stream != heddle::cuda_stream(q)) {
    stream = heddle::cuda_stream(q);
    check(cublasSetStream(handle, stream));
  }
  return handle;
}

}  // namespace

// cuBLAS is column-major, so to it b times a is our a times b.

void bench::with_cublas(const heddle::queue& q, int n, const heddle::half* a, const heddle::half* b, float* c) {
  check(cublasGemmEx(handle_on(q), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, CUDA_R_16F, n, a, CUDA_R_16F, n, &zero,
                     c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

void bench::with_cublas(const heddle::queue& q, int n, const float* a, const float* b, float* c) {
  check(cublasSgemm(handle_on(q), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n, &zero, c, n));
}
