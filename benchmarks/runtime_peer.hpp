#pragma once

#include <cstddef>

namespace bench {

/// Launches an empty kernel of one group of 256 that many times on a stream, in raw CUDA, and then waits.
void launch_empty_cuda_kernels(int count);

/// Launches a CUDA graph of `graph_kernels` kernels, each of which adds 1 to `x[0]` to `x[1023]`, and then waits. The
/// first call captures it, so `x` must stay the same.
void replay_cuda_graph(int* x);
inline constexpr int graph_kernels = 100;

/// A plain `cudaMemcpy`.
void copy_by_cuda(void* to, const void* from, std::size_t bytes);

}  // namespace bench
