#pragma once

namespace bench {

/// Launches an empty kernel of one group of 256 that many times on a stream, in raw CUDA, and then waits.
void launch_empty_cuda_kernels(int count);

}  // namespace bench
