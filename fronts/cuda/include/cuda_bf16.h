// __nv_bfloat16 and __nv_bfloat162.
#pragma once

#include <cuda_fp16.h>

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#define _One __nv_bfloat16
#define _Two __nv_bfloat162
#define HEDDLE_CUDA_FORMAT bfloat16
#define HEDDLE_CUDA_FIRST_WITH_ATOMICS 0
#include <heddle_cuda/float16.h>

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
