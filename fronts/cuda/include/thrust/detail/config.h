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

/// Thrust then knows no streams, and reads device memory at once. So every call must be over when it returns, and the
/// checker must let the host touch that memory.
bool note_use_of_thrust();
inline const bool thrust_is_noted = note_use_of_thrust();

}  // namespace heddle::detail::cuda_front
