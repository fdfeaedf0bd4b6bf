// All that the front's headers ask of heddle. fronts/cuda/device defines these functions, as bitcode that is linked
// into each file.
//
// clang compiles device code for a GPU's calling convention and these for the host's. The two agree on numbers and
// pointers, so nothing else may be passed.
#pragma once

#include <driver_types.h>
#include <heddle_cuda/qualifiers.h>

namespace heddle::detail::cuda_front {

/// The running thread's linear id in its block.
__device__ unsigned thread_rank();
__device__ bool is_shared(const void* address);

__device__ void block_barrier();
__device__ unsigned block_count(bool predicate);
/// Sorts the `count` indices at `order` by their `keys`, stably. It is a barrier before and after.
__device__ void block_sort(unsigned short* order, const unsigned long long* keys, unsigned count);
__device__ bool is_cooperative();
/// Fails unless the launch is.
__device__ void grid_barrier();

// The lanes of `mask` that have not returned take part. Masks name lanes, whichever of them are present.

__device__ void warp_barrier(unsigned mask);
__device__ unsigned warp_ballot(unsigned mask, bool predicate);
/// The value of lane `source`, or zero if that lane takes no part.
__device__ unsigned warp_shuffle(unsigned mask, unsigned value, unsigned source);
__device__ unsigned warp_match(unsigned mask, unsigned long long value);
/// The lanes that reach `site`, an address that only one call has, together. The lowering supplies it.
__device__ unsigned warp_active(const void* site);

enum class operation { add, min, max, bit_and, bit_or, bit_xor, exchange, increment, decrement };

template <operation Op, class T>
__device__ T warp_reduce(unsigned mask, T value);

/// For the host: queues a stable sort in place. The keys are unsigned integers of 2, 4 or 8 bytes, the values of 4
/// or 8.
template <class Key, class Value>
cudaError_t sort_by_key(Key* keys, Value* values, size_t count, cudaStream_t stream);

/// `any` is for an address that may be in shared memory, where the block's scope is enough and far cheaper.
enum class scope { block, device, any };

template <operation Op, class T>
__device__ T atomic_fetch(T* object, T operand, scope within);
template <class T>
__device__ T atomic_swap_if(T* object, T expected, T desired, scope within);
__device__ void fence(scope within);

/// Lets the block's other threads run.
__device__ void yield();
__device__ long long nanoseconds();
[[noreturn]] __device__ void trap();
[[noreturn]] __device__ void fail_assertion(const char* condition, const char* file, unsigned line,
                                            const char* function);

enum class float16_format { half, bfloat16 };

/// Rounds once, to nearest even. `T` is float or double.
template <float16_format Format, class T>
__host__ __device__ unsigned short to_float16(T value);
template <float16_format Format>
__host__ __device__ float from_float16(unsigned short bits);

enum class rounding { rn, rz, ru, rd };
enum class arithmetic { add, multiply, divide, sqrt, fma };

// These two switch the processor's rounding mode, and are in the runtime library.
template <class T>
[[gnu::const]] __device__ T rounded(rounding mode, arithmetic op, T a, T b, T c) noexcept;
template <class To, class From>
[[gnu::const]] __device__ To rounded(rounding mode, From value) noexcept;

template <class To, class From>
HEDDLE_CUDA_BOTH To bit_cast(const From& from) {
  return __builtin_bit_cast(To, from);
}

}  // namespace heddle::detail::cuda_front

namespace __heddle = heddle::detail::cuda_front;  // NOLINT(misc-unused-alias-decls)
