// CUDA's runtime API and, in a file that is compiled as CUDA, its language. heddle-c++ includes it there unasked.
#pragma once

#ifdef __CUDA__
#include <heddle_cuda/standard.h>

// What programs written for nvcc also find included.
#include <ctype.h>
#include <limits.h>

// The language.
#include <heddle_cuda/atomics.h>
#include <heddle_cuda/packed.h>
#include <heddle_cuda/rounding.h>
#include <heddle_cuda/warp.h>
#endif

#include <cuda_runtime_api.h>
#include <heddle_cuda/left_out.h>
#include <heddle_cuda/typed_api.h>
