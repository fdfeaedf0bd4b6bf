// Downloads of a few bytes, such as a reduction's result.
//
// A copy behind a kernel adds up to 8 µs, and a wait for the stream 2 more. Here a kernel writes the bytes to pinned
// memory and then raises a flag, which the host polls. It is last in the stream, so all earlier work has then ended.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <chrono>
#include <cstring>

#include "backend/gpu/recycler.hpp"

namespace heddle::detail::cuda_runtime {

struct mailbox {
  unsigned char bytes[1024];
  unsigned is_full;
};

static __global__ void fill_mailbox(mailbox* to, const unsigned char* from, unsigned bytes) {
  if (threadIdx.x < bytes) to->bytes[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence_system();
  *static_cast<volatile unsigned*>(&to->is_full) = 1;
}

/// One for each device, which is current during the calls.
class small_reader {
public:
  /// With the device's first queue. Later, loading a kernel could wait for a queue that a host task holds up.
  void load() {
    cudaFuncAttributes attributes{};
    if (!is_loaded_) is_loaded_ = succeeded(cudaFuncGetAttributes(&attributes, fill_mailbox));
  }

  /// Says whether it has copied the bytes. It calls `wait_for_stream` if they are long in coming.
  template <class Wait>
  bool read(void* to, const void* from, std::size_t bytes, cudaStream_t stream, const Wait& wait_for_stream) {
    if (!is_loaded_ || bytes > sizeof(mailbox::bytes)) return false;
    mailbox* box = idle_.take([](mailbox** made) {
      if (!succeeded(cudaMallocHost(made, sizeof(mailbox)))) *made = nullptr;
    });
    if (box == nullptr) return false;
    const std::atomic_ref is_full{box->is_full};
    is_full = 0;
    auto count = static_cast<unsigned>(bytes);
    void* arguments[] = {&box, &from, &count};
    const bool is_queued =
        succeeded(cudaLaunchKernel(reinterpret_cast<const void*>(fill_mailbox), 1, count, arguments, 0, stream));
    if (is_queued) {
      const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds{50};
      while (is_full == 0 && std::chrono::steady_clock::now() < deadline) {
      }
      if (is_full == 0) wait_for_stream();
      std::memcpy(to, box->bytes, bytes);
    }
    idle_.give_back(box);
    return is_queued;
  }

private:
  /// The ordinary copy that follows a failure reports it.
  static bool succeeded(cudaError_t status) {
    if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
    return status == cudaSuccess;
  }

  std::atomic<bool> is_loaded_{false};
  gpu::recycler<mailbox*> idle_;
};

}  // namespace heddle::detail::cuda_runtime
