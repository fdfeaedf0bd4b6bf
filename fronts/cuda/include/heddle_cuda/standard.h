// The part of the C and C++ libraries that device code has. It must come before any of their headers.
#pragma once

#include <assert.h>
#include <heddle_cuda/primitives.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes) noexcept;
__device__ void free(void* address) noexcept;
}

HEDDLE_CUDA_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
HEDDLE_CUDA_DEVICE void* memset(void* to, int value, size_t bytes) { return __builtin_memset(to, value, bytes); }

// As on a GPU, the least number is its own absolute value.
HEDDLE_CUDA_DEVICE int abs(int x) { return x < 0 ? 0U - x : x; }
HEDDLE_CUDA_DEVICE long long llabs(long long x) { return x < 0 ? 0ULL - x : x; }
HEDDLE_CUDA_DEVICE long labs(long x) { return llabs(x); }
HEDDLE_CUDA_DEVICE long long abs(long long x) { return llabs(x); }
HEDDLE_CUDA_DEVICE long abs(long x) { return llabs(x); }

namespace std {
using ::abs, ::free, ::labs, ::llabs, ::malloc;
}

/// What `assert` calls.
[[noreturn]] HEDDLE_CUDA_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                                   const char* function) {
  __heddle::fail_assertion(condition, file, line, function);
}

// All of <math.h> is declared for both sides. What it includes besides must stay the host's, and so comes first.
#include <bits/stl_algobase.h>

#include <limits>
#include <new>
#pragma clang force_cuda_host_device begin
#include <math.h>
#pragma clang force_cuda_host_device end
