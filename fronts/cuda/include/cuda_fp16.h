// __half and __half2.
#pragma once

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define _One __half
#define _Two __half2
#define HEDDLE_CUDA_FORMAT half
#define HEDDLE_CUDA_FIRST_WITH_ATOMICS 700
#include <heddle_cuda/float16.h>

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
