// What a program can ask about the device.
#pragma once

#include <stddef.h>

// X(field of cudaDeviceProp, its type, its cudaDevAttr, its value). The limits are an H100's. `cpu` is heddle's
// device_info.
#define HEDDLE_CUDA_PROPERTIES(X)                                                           \
  X(major, int, ComputeCapabilityMajor, 7)                                                  \
  X(minor, int, ComputeCapabilityMinor, 5)                                                  \
  X(multiProcessorCount, int, MultiProcessorCount, cpu.compute_units)                       \
  X(warpSize, int, WarpSize, 32)                                                            \
  X(maxThreadsPerBlock, int, MaxThreadsPerBlock, 1024)                                      \
  X(maxThreadsPerMultiProcessor, int, MaxThreadsPerMultiProcessor, 1024)                    \
  X(maxBlocksPerMultiProcessor, int, MaxBlocksPerMultiprocessor, 1)                         \
  X(sharedMemPerBlock, size_t, MaxSharedMemoryPerBlock, 48 << 10)                           \
  X(sharedMemPerBlockOptin, size_t, MaxSharedMemoryPerBlockOptin, 227 << 10)                \
  X(sharedMemPerMultiprocessor, size_t, MaxSharedMemoryPerMultiprocessor, 228 << 10)        \
  X(reservedSharedMemPerBlock, size_t, ReservedSharedMemoryPerBlock, 0)                     \
  X(totalConstMem, size_t, TotalConstantMemory, 64 << 10)                                   \
  X(regsPerBlock, int, MaxRegistersPerBlock, 64 << 10)                                      \
  X(regsPerMultiprocessor, int, MaxRegistersPerMultiprocessor, 64 << 10)                    \
  X(memPitch, size_t, MaxPitch, 0x7FFFFFFF)                                                 \
  X(textureAlignment, size_t, TextureAlignment, 256)                                        \
  X(clockRate, int, ClockRate, 1000000) /* in kHz: clock64() counts nanoseconds */          \
  X(memoryClockRate, int, MemoryClockRate, 1000000)                                         \
  X(memoryBusWidth, int, GlobalMemoryBusWidth, 128)                                         \
  X(l2CacheSize, int, L2CacheSize, 1 << 20)                                                 \
  X(computeMode, int, ComputeMode, 0)                                                       \
  X(integrated, int, Integrated, 0)                                                         \
  X(ECCEnabled, int, EccEnabled, 0)                                                         \
  X(tccDriver, int, TccDriver, 0)                                                           \
  X(isMultiGpuBoard, int, IsMultiGpuBoard, 0)                                               \
  X(kernelExecTimeoutEnabled, int, KernelExecTimeout, 0)                                    \
  X(pciBusID, int, PciBusId, 0)                                                             \
  X(pciDeviceID, int, PciDeviceId, 0)                                                       \
  X(pciDomainID, int, PciDomainId, 0)                                                       \
  X(deviceOverlap, int, GpuOverlap, 1)                                                      \
  X(asyncEngineCount, int, AsyncEngineCount, 1)                                             \
  X(concurrentKernels, int, ConcurrentKernels, 1)                                           \
  X(streamPrioritiesSupported, int, StreamPrioritiesSupported, 0)                           \
  X(canMapHostMemory, int, CanMapHostMemory, 1)                                             \
  X(unifiedAddressing, int, UnifiedAddressing, 1)                                           \
  X(managedMemory, int, ManagedMemory, 1)                                                   \
  X(concurrentManagedAccess, int, ConcurrentManagedAccess, 1)                               \
  X(pageableMemoryAccess, int, PageableMemoryAccess, 0)                                     \
  X(pageableMemoryAccessUsesHostPageTables, int, PageableMemoryAccessUsesHostPageTables, 0) \
  X(directManagedMemAccessFromHost, int, DirectManagedMemAccessFromHost, 1)                 \
  X(hostRegisterSupported, int, HostRegisterSupported, 1)                                   \
  X(canUseHostPointerForRegisteredMem, int, CanUseHostPointerForRegisteredMem, 1)           \
  X(globalL1CacheSupported, int, GlobalL1CacheSupported, 1)                                 \
  X(localL1CacheSupported, int, LocalL1CacheSupported, 1)                                   \
  X(persistingL2CacheMaxSize, int, MaxPersistingL2CacheSize, 0)                             \
  X(accessPolicyMaxWindowSize, int, MaxAccessPolicyWindowSize, 0)                           \
  X(computePreemptionSupported, int, ComputePreemptionSupported, 0)                         \
  X(singleToDoublePrecisionPerfRatio, int, SingleToDoublePrecisionPerfRatio, 2)             \
  X(cooperativeMultiDeviceLaunch, int, CooperativeMultiDeviceLaunch, 0)                     \
  X(clusterLaunch, int, ClusterLaunch, 0)                                                   \
  X(multiGpuBoardGroupID, int, MultiGpuBoardGroupID, 0)                                     \
  X(texturePitchAlignment, size_t, TexturePitchAlignment, 32)                               \
  X(surfaceAlignment, size_t, SurfaceAlignment, 256)                                        \
  X(maxTexture1D, int, MaxTexture1DWidth, 0)                                                \
  X(maxTexture1DLinear, int, MaxTexture1DLinearWidth, 0)                                    \
  X(hostNativeAtomicSupported, int, HostNativeAtomicSupported, 1)                           \
  X(memoryPoolsSupported, int, MemoryPoolsSupported, 1)                                     \
  X(cooperativeLaunch, int, CooperativeLaunch, 1)

typedef struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem;
  int maxThreadsDim[3];
  int maxGridSize[3];
  int maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];  // all zero
#define HEDDLE_CUDA_FIELD(field, Type, attribute, value) Type field;
  HEDDLE_CUDA_PROPERTIES(HEDDLE_CUDA_FIELD)
#undef HEDDLE_CUDA_FIELD
} cudaDeviceProp;

typedef enum cudaDeviceAttr {
  cudaDevAttrMaxBlockDimX = 1,
  cudaDevAttrMaxBlockDimY,
  cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxGridDimX,
  cudaDevAttrMaxGridDimY,
  cudaDevAttrMaxGridDimZ,
#define HEDDLE_CUDA_ATTRIBUTE(field, Type, attribute, value) cudaDevAttr##attribute,
  HEDDLE_CUDA_PROPERTIES(HEDDLE_CUDA_ATTRIBUTE)
#undef HEDDLE_CUDA_ATTRIBUTE
} cudaDeviceAttr;

typedef enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
} cudaComputeMode;
