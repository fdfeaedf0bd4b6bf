// The one device: its properties and settings.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "runtime/memory.hpp"
#include "runtime/streams.hpp"

using namespace heddle::detail::cuda_front;

namespace {

std::atomic<unsigned> device_flags{0};
/// By `cudaLimit`. printf and malloc are the host's, and never run out sooner than these say.
std::atomic<size_t> device_limits[]{1 << 10, 1 << 20, 8 << 20};

void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

std::atomic<size_t>& limit_of(cudaLimit limit) {
  require(static_cast<size_t>(limit) < std::size(device_limits), cudaErrorUnsupportedLimit);
  return device_limits[limit];
}

cudaDeviceProp properties_of(int device) {
  require_device(device);
  const heddle::device_info& cpu = heddle::device::find("cpu").info();
  cudaDeviceProp all{};
  std::snprintf(all.name, sizeof all.name, "%s", cpu.name.c_str());
  all.totalGlobalMem = cpu.memory;
  std::ranges::copy(std::array{1024, 1024, 64}, all.maxThreadsDim);
  std::ranges::copy(std::array{0x7FFFFFFF, 0xFFFF, 0xFFFF}, all.maxGridSize);
#define HEDDLE_CUDA_SET(field, Type, attribute, value) all.field = static_cast<Type>(value);
  HEDDLE_CUDA_PROPERTIES(HEDDLE_CUDA_SET)
  return all;
}

int attribute_of(const cudaDeviceProp& all, cudaDeviceAttr wanted) {
#define HEDDLE_CUDA_GET(field, Type, attribute, value) \
  if (wanted == cudaDevAttr##attribute) return static_cast<int>(all.field);
  HEDDLE_CUDA_PROPERTIES(HEDDLE_CUDA_GET)
  require(wanted >= cudaDevAttrMaxBlockDimX && wanted <= cudaDevAttrMaxGridDimZ);
  return wanted < cudaDevAttrMaxGridDimX ? all.maxThreadsDim[wanted - cudaDevAttrMaxBlockDimX]
                                         : all.maxGridSize[wanted - cudaDevAttrMaxGridDimX];
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return query([&] { result(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return query([&] { result(device) = 0; });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return cudaGetDevice(device); }

cudaError_t cudaSetDevice(int device) {
  return query([&] { require_device(device); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return query([&] { result(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return query([&] { result(value) = attribute_of(properties_of(device), attribute); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return query([&] {
    require_device(device);
    require_device(peer);
    result(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) {
  return call([] { throw failure{cudaErrorInvalidDevice}; });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) { return cudaDeviceEnablePeerAccess(peer, 0); }

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return call([&] { device_flags = flags; });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return call([&] { result(flags) = device_flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return call([&] {
    // A host's frames are larger than a GPU's, and the C library needs room too.
    if (limit == cudaLimitStackSize) heddle::set_cpu_stack_size(std::max(heddle::cpu_stack_size(), 4 * value));
    limit_of(limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return call([&] { result(value) = limit_of(limit); });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return query([&] { result(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return call([&] {
    result(total) = properties_of(0).totalGlobalMem;
    result(free) = std::min(*total, static_cast<size_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE));
  });
}

cudaError_t cudaDeviceReset() {
  cudaDeviceSynchronize();
  return query([] {
    free_all_memory();
    clear_sticky_error();
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return call([&] { require(preference <= cudaFuncCachePreferEqual); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig preference) {
  return call([&] { require(preference <= cudaSharedMemBankSizeEightByte); });
}

// With no profiler attached, CUDA's do nothing either.
cudaError_t cudaProfilerStart() {
  return call([] {});
}

cudaError_t cudaProfilerStop() { return cudaProfilerStart(); }
