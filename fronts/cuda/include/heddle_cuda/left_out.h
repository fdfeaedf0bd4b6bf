// Names of features that the front lacks, declared so that their use fails with a line that says so.
#pragma once

#include <heddle_cuda/qualifiers.h>

#define HEDDLE_CUDA_NO_TYPE(name, what) \
  struct HEDDLE_CUDA_LEFT_OUT(what) name {};
#define HEDDLE_CUDA_NO_FUNCTION(name, what)         \
  template <class Result = int, class... Arguments> \
  HEDDLE_CUDA_LEFT_OUT(what)                        \
  __host__ __device__ Result name(Arguments...);

HEDDLE_CUDA_NO_TYPE(cudaTextureObject_t, "textures")
HEDDLE_CUDA_NO_TYPE(cudaTextureDesc, "textures")
HEDDLE_CUDA_NO_TYPE(cudaResourceDesc, "textures")
HEDDLE_CUDA_NO_TYPE(cudaChannelFormatDesc, "textures")
HEDDLE_CUDA_NO_TYPE(cudaArray, "textures and their arrays")
HEDDLE_CUDA_NO_TYPE(cudaArray_t, "textures and their arrays")
HEDDLE_CUDA_NO_TYPE(cudaSurfaceObject_t, "surfaces")
HEDDLE_CUDA_NO_FUNCTION(cudaCreateChannelDesc, "textures")
HEDDLE_CUDA_NO_FUNCTION(cudaBindTexture, "textures")
HEDDLE_CUDA_NO_FUNCTION(tex1Dfetch, "textures")
HEDDLE_CUDA_NO_FUNCTION(tex1D, "textures")
HEDDLE_CUDA_NO_FUNCTION(tex2D, "textures")
HEDDLE_CUDA_NO_FUNCTION(tex3D, "textures")

HEDDLE_CUDA_NO_TYPE(CUresult, "the driver API")
HEDDLE_CUDA_NO_TYPE(CUdevice, "the driver API")
HEDDLE_CUDA_NO_TYPE(CUcontext, "the driver API")
HEDDLE_CUDA_NO_TYPE(CUmodule, "the driver API")
HEDDLE_CUDA_NO_TYPE(CUdeviceptr, "the driver API")
HEDDLE_CUDA_NO_FUNCTION(cuInit, "the driver API")

HEDDLE_CUDA_NO_TYPE(cudaIpcMemHandle_t, "memory shared between processes")
HEDDLE_CUDA_NO_TYPE(cudaMemPoolProps, "memory pools besides the default one")
HEDDLE_CUDA_NO_TYPE(cudaStreamAttrValue, "access policies for the L2 cache")
HEDDLE_CUDA_NO_TYPE(cudaAccessPolicyWindow, "access policies for the L2 cache")
HEDDLE_CUDA_NO_TYPE(cudaLaunchConfig_t, "cudaLaunchKernelEx and clusters")
HEDDLE_CUDA_NO_TYPE(cudaMemAllocNodeParams, "graphs that allocate")
HEDDLE_CUDA_NO_TYPE(cudaGraphConditionalHandle, "conditional nodes of graphs")
HEDDLE_CUDA_NO_FUNCTION(cudaGraphAddDependencies, "dependencies that are added after their node")
