#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

namespace heddle::detail::cuda_runtime {

/// Launches by the driver's handle. The runtime's launch takes longer the longer a kernel's mangled name is.
class launch_shortcut {
public:
  /// The runtime has loaded `function` into the current context.
  explicit launch_shortcut(const void* function) {
    if (!driver().is_present() || driver().current_context(&context_) != CUDA_SUCCESS ||
        cudaGetFuncBySymbol(&function_, function) != cudaSuccess) {
      static_cast<void>(cudaGetLastError());
      function_ = nullptr;
    }
  }

  /// False leaves the launch to the runtime, which gives a new thread its context and a failure its status.
  bool launch(dim3 groups, dim3 items, void** arguments, std::size_t local_bytes, cudaStream_t stream) const {
    CUcontext current = nullptr;
    return function_ != nullptr && driver().current_context(&current) == CUDA_SUCCESS && current == context_ &&
           driver().launch_kernel(function_, groups.x, groups.y, groups.z, items.x, items.y, items.z,
                                  static_cast<unsigned>(local_bytes), stream, arguments, nullptr) == CUDA_SUCCESS;
  }

private:
  /// Found at run time, so that a program starts where there is no driver.
  struct driver_functions {
    bool is_present() const { return current_context != nullptr && launch_kernel != nullptr; }

    decltype(&cuCtxGetCurrent) current_context = find<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
    decltype(&cuLaunchKernel) launch_kernel = find<decltype(cuLaunchKernel)>("cuLaunchKernel");
  };

  static const driver_functions& driver() {
    static const driver_functions found;
    return found;
  }

  template <class Function>
  static Function* find(const char* name) {
    void* address = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableLegacyStream);
#else
    const cudaError_t status = cudaGetDriverEntryPoint(name, &address, cudaEnableLegacyStream);
#endif
    return status == cudaSuccess ? reinterpret_cast<Function*>(address) : nullptr;
  }

  CUcontext context_ = nullptr;
  CUfunction function_ = nullptr;
};

}  // namespace heddle::detail::cuda_runtime
