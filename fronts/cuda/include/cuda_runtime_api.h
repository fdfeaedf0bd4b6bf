// CUDA's runtime API, for C and C++.
#pragma once

#include <driver_types.h>

#define __CUDA_RUNTIME_API_H__

// The linker knows each call by another name than NVIDIA's, so that a program may also hold their runtime, as one does
// whose heddle was built for CUDA.
#define HEDDLE_CUDA_CALL(name, parameters) cudaError_t name parameters __asm__("heddle_" #name)
#ifdef __cplusplus
#define HEDDLE_CUDA_OR(value) = value
#else
#define HEDDLE_CUDA_OR(value)
#endif

// clang-format off

// Errors.
HEDDLE_CUDA_CALL(cudaGetLastError, (void));
HEDDLE_CUDA_CALL(cudaPeekAtLastError, (void));
const char* cudaGetErrorName(cudaError_t error) __asm__("heddle_cudaGetErrorName");
const char* cudaGetErrorString(cudaError_t error) __asm__("heddle_cudaGetErrorString");

// The one device.
HEDDLE_CUDA_CALL(cudaGetDeviceCount, (int* count));
HEDDLE_CUDA_CALL(cudaGetDevice, (int* device));
HEDDLE_CUDA_CALL(cudaSetDevice, (int device));
HEDDLE_CUDA_CALL(cudaChooseDevice, (int* device, const cudaDeviceProp* wanted));
HEDDLE_CUDA_CALL(cudaGetDeviceProperties, (cudaDeviceProp* properties, int device));
HEDDLE_CUDA_CALL(cudaDeviceGetAttribute, (int* value, cudaDeviceAttr attribute, int device));
HEDDLE_CUDA_CALL(cudaDeviceCanAccessPeer, (int* can, int device, int peer));
HEDDLE_CUDA_CALL(cudaDeviceEnablePeerAccess, (int peer, unsigned flags));
HEDDLE_CUDA_CALL(cudaDeviceDisablePeerAccess, (int peer));
HEDDLE_CUDA_CALL(cudaSetDeviceFlags, (unsigned flags));
HEDDLE_CUDA_CALL(cudaGetDeviceFlags, (unsigned* flags));
HEDDLE_CUDA_CALL(cudaDeviceSetLimit, (cudaLimit limit, size_t value));
HEDDLE_CUDA_CALL(cudaDeviceGetLimit, (size_t* value, cudaLimit limit));
HEDDLE_CUDA_CALL(cudaDriverGetVersion, (int* version));
HEDDLE_CUDA_CALL(cudaRuntimeGetVersion, (int* version));
HEDDLE_CUDA_CALL(cudaDeviceSynchronize, (void));
HEDDLE_CUDA_CALL(cudaDeviceReset, (void));
static inline cudaError_t cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
static inline cudaError_t cudaThreadExit(void) { return cudaDeviceReset(); }

// Allocation.
HEDDLE_CUDA_CALL(cudaMalloc, (void** pointer, size_t bytes));
HEDDLE_CUDA_CALL(cudaMallocManaged, (void** pointer, size_t bytes, unsigned flags HEDDLE_CUDA_OR(cudaMemAttachGlobal)));
HEDDLE_CUDA_CALL(cudaMallocAsync, (void** pointer, size_t bytes, cudaStream_t stream));
HEDDLE_CUDA_CALL(cudaDeviceGetDefaultMemPool, (cudaMemPool_t* pool, int device));
HEDDLE_CUDA_CALL(cudaMallocFromPoolAsync, (void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream));
HEDDLE_CUDA_CALL(cudaMallocPitch, (void** pointer, size_t* pitch, size_t width, size_t height));
HEDDLE_CUDA_CALL(cudaMalloc3D, (cudaPitchedPtr* pointer, cudaExtent extent));
HEDDLE_CUDA_CALL(cudaMallocHost, (void** pointer, size_t bytes, unsigned flags HEDDLE_CUDA_OR(0)));
HEDDLE_CUDA_CALL(cudaHostAlloc, (void** pointer, size_t bytes, unsigned flags));
HEDDLE_CUDA_CALL(cudaFree, (void* pointer));
HEDDLE_CUDA_CALL(cudaFreeAsync, (void* pointer, cudaStream_t stream));
HEDDLE_CUDA_CALL(cudaFreeHost, (void* pointer));
HEDDLE_CUDA_CALL(cudaHostRegister, (void* pointer, size_t bytes, unsigned flags));
HEDDLE_CUDA_CALL(cudaHostUnregister, (void* pointer));
HEDDLE_CUDA_CALL(cudaHostGetDevicePointer, (void** device, void* host, unsigned flags));
HEDDLE_CUDA_CALL(cudaPointerGetAttributes, (cudaPointerAttributes* attributes, const void* pointer));
HEDDLE_CUDA_CALL(cudaMemGetInfo, (size_t* free, size_t* total));
HEDDLE_CUDA_CALL(cudaGetSymbolAddress, (void** pointer, const void* symbol));
HEDDLE_CUDA_CALL(cudaGetSymbolSize, (size_t* bytes, const void* symbol));

// Copies and fills.
HEDDLE_CUDA_CALL(cudaMemcpy, (void* to, const void* from, size_t bytes, cudaMemcpyKind kind));
HEDDLE_CUDA_CALL(cudaMemcpyAsync, (void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                  cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaMemcpy2D, (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                  size_t height, cudaMemcpyKind kind));
HEDDLE_CUDA_CALL(cudaMemcpy2DAsync, (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                  size_t height, cudaMemcpyKind kind, cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaMemcpy3D, (const cudaMemcpy3DParms* copy));
HEDDLE_CUDA_CALL(cudaMemcpy3DAsync, (const cudaMemcpy3DParms* copy, cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaMemcpyPeer, (void* to, int to_device, const void* from, int from_device, size_t bytes));
HEDDLE_CUDA_CALL(cudaMemcpyPeerAsync, (void* to, int to_device, const void* from, int from_device, size_t bytes,
                  cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaMemcpyToSymbol, (const void* symbol, const void* from, size_t bytes,
                  size_t offset HEDDLE_CUDA_OR(0), cudaMemcpyKind kind HEDDLE_CUDA_OR(cudaMemcpyHostToDevice)));
HEDDLE_CUDA_CALL(cudaMemcpyToSymbolAsync, (const void* symbol, const void* from, size_t bytes,
                  size_t offset HEDDLE_CUDA_OR(0), cudaMemcpyKind kind HEDDLE_CUDA_OR(cudaMemcpyHostToDevice),
                  cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaMemcpyFromSymbol, (void* to, const void* symbol, size_t bytes, size_t offset HEDDLE_CUDA_OR(0),
                  cudaMemcpyKind kind HEDDLE_CUDA_OR(cudaMemcpyDeviceToHost)));
HEDDLE_CUDA_CALL(cudaMemcpyFromSymbolAsync, (void* to, const void* symbol, size_t bytes,
                  size_t offset HEDDLE_CUDA_OR(0), cudaMemcpyKind kind HEDDLE_CUDA_OR(cudaMemcpyDeviceToHost),
                  cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaMemset, (void* to, int value, size_t bytes));
HEDDLE_CUDA_CALL(cudaMemsetAsync, (void* to, int value, size_t bytes, cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaMemset2D, (void* to, size_t pitch, int value, size_t width, size_t height));
HEDDLE_CUDA_CALL(cudaMemset2DAsync, (void* to, size_t pitch, int value, size_t width, size_t height,
                  cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaMemset3D, (cudaPitchedPtr to, int value, cudaExtent extent));
HEDDLE_CUDA_CALL(cudaMemset3DAsync, (cudaPitchedPtr to, int value, cudaExtent extent,
                  cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));

// Streams and events.
HEDDLE_CUDA_CALL(cudaStreamCreate, (cudaStream_t* stream));
HEDDLE_CUDA_CALL(cudaStreamCreateWithFlags, (cudaStream_t* stream, unsigned flags));
HEDDLE_CUDA_CALL(cudaStreamCreateWithPriority, (cudaStream_t* stream, unsigned flags, int priority));
HEDDLE_CUDA_CALL(cudaStreamGetFlags, (cudaStream_t stream, unsigned* flags));
HEDDLE_CUDA_CALL(cudaStreamGetPriority, (cudaStream_t stream, int* priority));
HEDDLE_CUDA_CALL(cudaDeviceGetStreamPriorityRange, (int* least, int* greatest));
HEDDLE_CUDA_CALL(cudaStreamDestroy, (cudaStream_t stream));
HEDDLE_CUDA_CALL(cudaStreamSynchronize, (cudaStream_t stream));
HEDDLE_CUDA_CALL(cudaStreamQuery, (cudaStream_t stream));
HEDDLE_CUDA_CALL(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned flags HEDDLE_CUDA_OR(0)));
HEDDLE_CUDA_CALL(cudaStreamAddCallback, (cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                  unsigned flags));
HEDDLE_CUDA_CALL(cudaLaunchHostFunc, (cudaStream_t stream, cudaHostFn_t function, void* data));
HEDDLE_CUDA_CALL(cudaEventCreate, (cudaEvent_t* event, unsigned flags HEDDLE_CUDA_OR(cudaEventDefault)));
HEDDLE_CUDA_CALL(cudaEventCreateWithFlags, (cudaEvent_t* event, unsigned flags));
HEDDLE_CUDA_CALL(cudaEventDestroy, (cudaEvent_t event));
HEDDLE_CUDA_CALL(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaEventSynchronize, (cudaEvent_t event));
HEDDLE_CUDA_CALL(cudaEventQuery, (cudaEvent_t event));
HEDDLE_CUDA_CALL(cudaEventElapsedTime, (float* milliseconds, cudaEvent_t start, cudaEvent_t end));
HEDDLE_CUDA_CALL(cudaStreamBeginCapture, (cudaStream_t stream, cudaStreamCaptureMode mode));
HEDDLE_CUDA_CALL(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t* graph));
HEDDLE_CUDA_CALL(cudaStreamIsCapturing, (cudaStream_t stream, cudaStreamCaptureStatus* status));

// Graphs. A node runs after all that were added before it.
HEDDLE_CUDA_CALL(cudaGraphCreate, (cudaGraph_t* graph, unsigned flags));
HEDDLE_CUDA_CALL(cudaGraphClone, (cudaGraph_t* clone, cudaGraph_t graph));
HEDDLE_CUDA_CALL(cudaGraphGetNodes, (cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count));
HEDDLE_CUDA_CALL(cudaGraphAddEmptyNode, (cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                  size_t count));
HEDDLE_CUDA_CALL(cudaGraphAddKernelNode, (cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                  size_t count, const cudaKernelNodeParams* launch));
HEDDLE_CUDA_CALL(cudaGraphAddMemcpyNode, (cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                  size_t count, const cudaMemcpy3DParms* copy));
HEDDLE_CUDA_CALL(cudaGraphAddMemcpyNode1D, (cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                  size_t count, void* to, const void* from, size_t bytes, cudaMemcpyKind kind));
HEDDLE_CUDA_CALL(cudaGraphAddMemsetNode, (cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                  size_t count, const cudaMemsetParams* fill));
HEDDLE_CUDA_CALL(cudaGraphAddHostNode, (cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                  size_t count, const cudaHostNodeParams* host));
HEDDLE_CUDA_CALL(cudaGraphExecKernelNodeSetParams, (cudaGraphExec_t executable, cudaGraphNode_t node,
                  const cudaKernelNodeParams* launch));
HEDDLE_CUDA_CALL(cudaGraphExecUpdate, (cudaGraphExec_t executable, cudaGraph_t graph,
                  cudaGraphExecUpdateResultInfo* outcome));
HEDDLE_CUDA_CALL(cudaGraphInstantiate, (cudaGraphExec_t* executable, cudaGraph_t graph,
                  unsigned long long flags HEDDLE_CUDA_OR(0)));
HEDDLE_CUDA_CALL(cudaGraphLaunch, (cudaGraphExec_t executable, cudaStream_t stream));
HEDDLE_CUDA_CALL(cudaGraphExecDestroy, (cudaGraphExec_t executable));
HEDDLE_CUDA_CALL(cudaGraphDestroy, (cudaGraph_t graph));

// Kernels.
HEDDLE_CUDA_CALL(cudaLaunchKernel, (const void* kernel, dim3 grid, dim3 block, void** arguments,
                  size_t shared_bytes HEDDLE_CUDA_OR(0), cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaLaunchCooperativeKernel, (const void* kernel, dim3 grid, dim3 block, void** arguments,
                  size_t shared_bytes HEDDLE_CUDA_OR(0), cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaFuncGetAttributes, (cudaFuncAttributes* attributes, const void* kernel));
HEDDLE_CUDA_CALL(cudaFuncSetAttribute, (const void* kernel, cudaFuncAttribute attribute, int value));
HEDDLE_CUDA_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, (int* blocks, const void* kernel, int block_size,
                  size_t shared_bytes));
HEDDLE_CUDA_CALL(cudaOccupancyMaxPotentialBlockSize, (int* least_grid_size, int* block_size, const void* kernel,
                  size_t shared_bytes HEDDLE_CUDA_OR(0), int block_size_limit HEDDLE_CUDA_OR(0)));

// Hints. They change no result on a GPU either, and here only have their arguments checked.
HEDDLE_CUDA_CALL(cudaFuncSetCacheConfig, (const void* kernel, cudaFuncCache preference));
HEDDLE_CUDA_CALL(cudaFuncSetSharedMemConfig, (const void* kernel, cudaSharedMemConfig preference));
HEDDLE_CUDA_CALL(cudaDeviceSetCacheConfig, (cudaFuncCache preference));
HEDDLE_CUDA_CALL(cudaDeviceSetSharedMemConfig, (cudaSharedMemConfig preference));
HEDDLE_CUDA_CALL(cudaMemAdvise, (const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device));
HEDDLE_CUDA_CALL(cudaMemPrefetchAsync, (const void* pointer, size_t bytes, int device,
                  cudaStream_t stream HEDDLE_CUDA_OR(nullptr)));
HEDDLE_CUDA_CALL(cudaStreamAttachMemAsync, (cudaStream_t stream, void* pointer, size_t bytes HEDDLE_CUDA_OR(0),
                  unsigned flags HEDDLE_CUDA_OR(cudaMemAttachSingle)));
HEDDLE_CUDA_CALL(cudaMemPoolSetAttribute, (cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value));
HEDDLE_CUDA_CALL(cudaMemPoolTrimTo, (cudaMemPool_t pool, size_t bytes));
HEDDLE_CUDA_CALL(cudaGraphUpload, (cudaGraphExec_t executable, cudaStream_t stream));
HEDDLE_CUDA_CALL(cudaProfilerStart, (void));
HEDDLE_CUDA_CALL(cudaProfilerStop, (void));

// clang-format on

#ifdef __CUDA__
/// What `<<<>>>` calls before the kernel.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                cudaStream_t stream = nullptr);
#endif
