// CUDA's runtime API and, in a file that is compiled as CUDA, its language. heddle-c++ includes it there unasked.
#pragma once

#define __CUDA_RUNTIME_H__  // programs test for these guards, as the helpers of NVIDIA's samples do

#ifdef __CUDA__
#include <heddle_cuda/standard.h>

// What programs written for nvcc also find included.
#include <ctype.h>
#include <limits.h>
#include <stdint.h>

#include <utility>

// The language.
#include <heddle_cuda/atomics.h>
#include <heddle_cuda/packed.h>
#include <heddle_cuda/rounding.h>
#include <heddle_cuda/warp.h>
#endif

#include <cuda_runtime_api.h>
#ifdef __cplusplus
#include <heddle_cuda/left_out.h>
#include <heddle_cuda/typed_api.h>
#endif

// For Thrust, which calls a program's functors on the host. Being internal, a function is compiled there only if it is
// used there.
#ifdef HEDDLE_CUDA_HOST_RUNS_DEVICE_CODE
#pragma clang diagnostic ignored "-Wignored-attributes"  // variables have no use for `host`
#undef __device__
#define __device__ __attribute__((host, device, internal_linkage))
#endif
