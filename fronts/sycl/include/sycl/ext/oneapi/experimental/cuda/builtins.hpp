// sycl_ext_oneapi_cuda_tex_cache_read. On any device but NVIDIA's it is a plain load.
#pragma once

#define SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ 1

namespace sycl::ext::oneapi::experimental::cuda {

template <class T>
T ldg(const T* address) {
  return *address;
}

}  // namespace sycl::ext::oneapi::experimental::cuda
