// Comes ahead of Thrust's own, which under nvcc also declares thrust::cuda::par.
#pragma once

#include_next <thrust/execution_policy.h>
#include <thrust/system/cuda/execution_policy.h>
