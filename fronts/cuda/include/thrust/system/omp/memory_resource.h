// Comes ahead of Thrust's own, and has device_vector allocate through the runtime, so that the checker knows its
// memory.
#pragma once

#include <cuda_runtime_api.h>
#include <thrust/mr/fancy_pointer_resource.h>
#include <thrust/mr/new.h>
#include <thrust/system/omp/pointer.h>

THRUST_NAMESPACE_BEGIN
namespace mr {

class heddle_managed_resource final : public memory_resource<> {
public:
  void* do_allocate(std::size_t bytes, std::size_t) override {
    void* memory = nullptr;
    if (cudaMallocManaged(&memory, bytes) != cudaSuccess) throw std::bad_alloc{};
    return memory;
  }
  void do_deallocate(void* memory, std::size_t, std::size_t) override { cudaFree(memory); }
};

}  // namespace mr
THRUST_NAMESPACE_END

#define new_delete_resource heddle_managed_resource
#include_next <thrust/system/omp/memory_resource.h>
#undef new_delete_resource
