// The runtime API's overloads for typed pointers, for kernels and variables by name, and for its other versions.
#pragma once

#include <cuda_runtime_api.h>

// Each calls the function of cuda_runtime_api.h with `arguments`, where T makes the only difference.
#define HEDDLE_CUDA_TYPED(name, parameters, arguments) \
  template <class T>                                   \
  cudaError_t name parameters {                        \
    return ::name arguments;                           \
  }
#define HEDDLE_CUDA_SYMBOL (const void*)__builtin_addressof(symbol)

// clang-format off
HEDDLE_CUDA_TYPED(cudaMalloc, (T** p, size_t bytes), ((void**)p, bytes))
HEDDLE_CUDA_TYPED(cudaMallocManaged, (T** p, size_t bytes, unsigned flags = cudaMemAttachGlobal), ((void**)p, bytes, flags))
HEDDLE_CUDA_TYPED(cudaMallocAsync, (T** p, size_t bytes, cudaStream_t stream), ((void**)p, bytes, stream))
HEDDLE_CUDA_TYPED(cudaMallocFromPoolAsync, (T** p, size_t bytes, cudaMemPool_t pool, cudaStream_t stream),
                  ((void**)p, bytes, pool, stream))
HEDDLE_CUDA_TYPED(cudaMallocPitch, (T** p, size_t* pitch, size_t width, size_t height), ((void**)p, pitch, width, height))
HEDDLE_CUDA_TYPED(cudaMallocHost, (T** p, size_t bytes, unsigned flags = 0), ((void**)p, bytes, flags))
HEDDLE_CUDA_TYPED(cudaHostAlloc, (T** p, size_t bytes, unsigned flags), ((void**)p, bytes, flags))
HEDDLE_CUDA_TYPED(cudaHostGetDevicePointer, (T** p, void* host, unsigned flags), ((void**)p, host, flags))

HEDDLE_CUDA_TYPED(cudaGetSymbolAddress, (void** p, const T& symbol), (p, HEDDLE_CUDA_SYMBOL))
HEDDLE_CUDA_TYPED(cudaGetSymbolSize, (size_t* bytes, const T& symbol), (bytes, HEDDLE_CUDA_SYMBOL))
HEDDLE_CUDA_TYPED(cudaMemcpyToSymbol,
                  (const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                   cudaMemcpyKind kind = cudaMemcpyHostToDevice),
                  (HEDDLE_CUDA_SYMBOL, from, bytes, offset, kind))
HEDDLE_CUDA_TYPED(cudaMemcpyToSymbolAsync,
                  (const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                   cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr),
                  (HEDDLE_CUDA_SYMBOL, from, bytes, offset, kind, stream))
HEDDLE_CUDA_TYPED(cudaMemcpyFromSymbol,
                  (void* to, const T& symbol, size_t bytes, size_t offset = 0,
                   cudaMemcpyKind kind = cudaMemcpyDeviceToHost),
                  (to, HEDDLE_CUDA_SYMBOL, bytes, offset, kind))
HEDDLE_CUDA_TYPED(cudaMemcpyFromSymbolAsync,
                  (void* to, const T& symbol, size_t bytes, size_t offset = 0,
                   cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = nullptr),
                  (to, HEDDLE_CUDA_SYMBOL, bytes, offset, kind, stream))

HEDDLE_CUDA_TYPED(cudaLaunchKernel,
                  (T* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0, cudaStream_t stream = nullptr),
                  ((const void*)kernel, grid, block, arguments, shared, stream))
HEDDLE_CUDA_TYPED(cudaLaunchCooperativeKernel,
                  (T* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0, cudaStream_t stream = nullptr),
                  ((const void*)kernel, grid, block, arguments, shared, stream))
HEDDLE_CUDA_TYPED(cudaFuncGetAttributes, (cudaFuncAttributes* attributes, T* kernel), (attributes, (const void*)kernel))
HEDDLE_CUDA_TYPED(cudaFuncSetAttribute, (T* kernel, cudaFuncAttribute attribute, int value),
                  ((const void*)kernel, attribute, value))
HEDDLE_CUDA_TYPED(cudaFuncSetCacheConfig, (T* kernel, cudaFuncCache preference), ((const void*)kernel, preference))
HEDDLE_CUDA_TYPED(cudaFuncSetSharedMemConfig, (T* kernel, cudaSharedMemConfig preference), ((const void*)kernel, preference))
HEDDLE_CUDA_TYPED(cudaOccupancyMaxActiveBlocksPerMultiprocessor, (int* blocks, T* kernel, int size, size_t shared),
                  (blocks, (const void*)kernel, size, shared))
HEDDLE_CUDA_TYPED(cudaOccupancyMaxPotentialBlockSize, (int* grid, int* size, T* kernel, size_t shared = 0, int limit = 0),
                  (grid, size, (const void*)kernel, shared, limit))
// clang-format on

#undef HEDDLE_CUDA_TYPED
#undef HEDDLE_CUDA_SYMBOL

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, cudaGraphNode_t*, char*,
                                        size_t) {
  return cudaGraphInstantiate(executable, graph);
}
inline cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                                 unsigned long long flags = 0) {
  return cudaGraphInstantiate(executable, graph, flags);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t*,
                                       cudaGraphExecUpdateResult* outcome) {
  const cudaError_t error = cudaGraphExecUpdate(executable, graph, nullptr);
  if (outcome != nullptr) *outcome = error == cudaSuccess ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateError;
  return error;
}
template <class T>
cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(pointer, bytes, pool, stream);
}
/// The largest block whose `shared_bytes_for(size)` fit.
template <class T, class F>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* size, T* kernel, F shared_bytes_for,
                                                           int limit = 0) {
  cudaError_t error = cudaOccupancyMaxPotentialBlockSize(grid, size, kernel, 0, limit);
  for (int blocks = 0; error == cudaSuccess && *size > 0; *size = (*size - 1) / 32 * 32) {
    error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, *size, shared_bytes_for(*size));
    if (blocks != 0) break;
  }
  return error;
}
inline cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream = nullptr, unsigned = 0) {
  return cudaEventRecord(event, stream);
}
inline cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return cudaDeviceGetDefaultMemPool(pool, device);
}
template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, T* kernel, int size, size_t shared,
                                                                   unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, size, shared);
}
inline cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation where) {
  return cudaMemAdvise(pointer, bytes, advice, where.id);
}
inline cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation where, unsigned,
                                        cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(pointer, bytes, where.id, stream);
}
