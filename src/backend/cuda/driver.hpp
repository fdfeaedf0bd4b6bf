// The two things that heddle asks of CUDA's driver, as its runtime does them worse: contexts and launches.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <heddle/host/error.hpp>
#include <optional>
#include <string>

namespace heddle::detail::cuda_runtime {

/// Found at run time, so that a program starts where there is no driver. Only code that has a device uses them.
class driver_functions {
  template <class Function>
  static Function* find(const char* name) {
    void* address = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableLegacyStream);
#else
    const cudaError_t status = cudaGetDriverEntryPoint(name, &address, cudaEnableLegacyStream);
#endif
    if (status != cudaSuccess || address == nullptr) {
      throw error{errc::backend_failure, std::string{"cuda: the driver lacks "} + name};
    }
    return reinterpret_cast<Function*>(address);
  }

public:
  decltype(&cuCtxGetCurrent) get_context = find<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxSetCurrent) set_context = find<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  decltype(&cuDeviceGet) get_device = find<decltype(cuDeviceGet)>("cuDeviceGet");
  decltype(&cuDevicePrimaryCtxRetain) retain_context =
      find<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(&cuLaunchKernel) launch_kernel = find<decltype(cuLaunchKernel)>("cuLaunchKernel");
};

inline const driver_functions& driver() {
  static const driver_functions found{};
  return found;
}

/// A thread may have none. `cudaSetDevice` cannot give it that state back: it would make a context on GPU 0, which
/// takes hundreds of megabytes there and fails if another process has that GPU to itself.
using context = CUcontext;

inline context current_context() {
  context current = nullptr;
  driver().get_context(&current);
  return current;
}
inline void set_context(context wanted) { driver().set_context(wanted); }

/// The one that the runtime uses too. It is kept until the process ends.
inline std::optional<context> context_of(int index) {
  CUdevice device{};
  context primary = nullptr;
  if (driver().get_device(&device, index) != CUDA_SUCCESS || driver().retain_context(&primary, device) != CUDA_SUCCESS)
    return std::nullopt;
  return primary;
}

/// Launches by the driver's handle. The runtime's launch takes longer the longer a kernel's mangled name is.
class launch_shortcut {
public:
  /// The runtime has loaded `function` into the current context.
  explicit launch_shortcut(const void* function) {
    if (cudaGetFuncBySymbol(&function_, function) != cudaSuccess) {
      static_cast<void>(cudaGetLastError());
      function_ = nullptr;
    }
  }

  /// False leaves the launch to the runtime, which gives a new thread its context and a failure its status.
  bool launch(dim3 groups, dim3 items, void** arguments, std::size_t local_bytes, cudaStream_t stream) const {
    return function_ != nullptr && current_context() == context_ &&
           driver().launch_kernel(function_, groups.x, groups.y, groups.z, items.x, items.y, items.z,
                                  static_cast<unsigned>(local_bytes), stream, arguments, nullptr) == CUDA_SUCCESS;
  }

private:
  context context_ = current_context();
  CUfunction function_ = nullptr;
};

}  // namespace heddle::detail::cuda_runtime
