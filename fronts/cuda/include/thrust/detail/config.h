// Comes ahead of Thrust's own, and has its algorithms run on OpenMP's threads.
#pragma once

#include <cuda/__cccl_config>

#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_OMP
#endif

#include_next <thrust/detail/config.h>

#ifdef __CUDA_ARCH__  // this half is compiled before heddle-c++ knows that the other needs -fopenmp
#undef THRUST_DEVICE_COMPILER_IS_OMP_CAPABLE
#define THRUST_DEVICE_COMPILER_IS_OMP_CAPABLE THRUST_TRUE
#endif

namespace heddle::detail::cuda_front {

/// Thrust then knows no streams, and reads memory at once. So every call must be over when it returns.
bool make_launches_block();
inline const bool launches_block_for_thrust = make_launches_block();

}  // namespace heddle::detail::cuda_front
