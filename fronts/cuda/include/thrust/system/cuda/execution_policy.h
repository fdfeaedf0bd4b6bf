// thrust::cuda::par, on OpenMP's threads. All earlier work is done by then, so a stream has nothing to order.
#pragma once

#include <cuda_runtime_api.h>
#include <thrust/system/omp/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace cuda {

struct par_t : omp::execution_policy<par_t> {
  constexpr par_t on(cudaStream_t) const { return {}; }
};
inline constexpr par_t par{}, par_nosync{};

}  // namespace cuda
THRUST_NAMESPACE_END
