#include "runtime/memory.hpp"

#include "../../common/allocation_table.hpp"
#include "device/launch.hpp"
#include "runtime/streams.hpp"

namespace heddle::detail::cuda_front {
namespace {

/// A GPU rounds allocations up to this, and programs that overrun one by a little never notice there.
constexpr std::size_t granularity = 512;

using memory_table = allocation_table<known_memory>;

void* allocate(std::size_t bytes, origin from) {
  if (bytes == 0) return nullptr;
  const queue q = default_queue();
  require(bytes <= q.get_device().info().memory, cudaErrorMemoryAllocation);
  const memory_kind kind = from == origin::pinned                                             ? memory_kind::pinned
                           : from == origin::managed || (is_checked_build() && uses_thrust()) ? memory_kind::managed
                                                                                              : memory_kind::device;
  buffer<std::byte> owner{q, is_checked_build() ? bytes : bytes + granularity, kind};
  known_memory memory{nullptr, bytes, from};
  memory.begin = owner.data();
  memory_table::get().add(memory, std::move(owner));
  return memory.begin;
}

cudaError_t allocate_at(void** pointer, std::size_t bytes, origin from) {
  return call([&] {
    result(pointer) = nullptr;
    *pointer = allocate(bytes, from);
  });
}

/// Waits for the work that may use it, as CUDA does.
template <class Wait>
cudaError_t release(void* pointer, origin one, origin other, const Wait& wait) {
  return call([&] {
    if (pointer == nullptr) return;
    const auto memory = memory_at(pointer);
    require(memory && memory->begin == pointer && (memory->from == one || memory->from == other),
            one == origin::registered ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue,
            "no allocation of that kind starts there, or it was freed before");
    wait();
    memory_table::get().erase(pointer);
    if (one == origin::registered && is_checked_build()) checker()->remove_memory(pointer);
    if (is_checked_build()) default_queue().record().wait();  // the release takes its turn in that queue
  });
}

/// Stands for the one pool, which is heddle's cache of blocks.
cudaMemPool_t default_pool() { return reinterpret_cast<cudaMemPool_t>(&memory_table::get()); }

void require_managed(const void* pointer, std::size_t bytes) {
  const auto memory = memory_at(pointer);
  require(memory && (memory->from == origin::managed || memory->from == origin::variable));
  require(bytes <= memory->bytes_from(pointer));
}

}  // namespace

std::optional<known_memory> memory_at(const void* address) { return memory_table::get().find(address); }

known_memory variable_at(const void* symbol) {
  const auto memory = memory_at(symbol);
  require(memory && memory->from == origin::variable && memory->begin == symbol, cudaErrorInvalidSymbol,
          "a symbol is a __device__ or __constant__ variable itself, and not its address or its name");
  return *memory;
}

void register_variable(void* address, std::size_t bytes) {
  memory_table::get().add({static_cast<std::byte*>(address), bytes, origin::variable});
}

void free_all_memory() {
  memory_table::get().erase_if([](const known_memory& memory) {
    if (memory.from == origin::registered && is_checked_build()) checker()->remove_memory(memory.begin);
    return memory.from != origin::variable;
  });
}

}  // namespace heddle::detail::cuda_front

using namespace heddle::detail::cuda_front;

cudaError_t cudaMalloc(void** pointer, size_t bytes) { return allocate_at(pointer, bytes, origin::device); }

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned) {
  return allocate_at(pointer, bytes, origin::managed);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes, unsigned) {
  return allocate_at(pointer, bytes, origin::pinned);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return cudaMallocHost(pointer, bytes, flags);
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t) { return cudaMalloc(pointer, bytes); }

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return call([&] {
    require(device == 0, cudaErrorInvalidDevice);
    result(pool) = default_pool();
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocAsync(pool == default_pool() ? pointer : nullptr, bytes, stream);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return call([&] {
    const size_t pitch = heddle::ceil_div(extent.width, granularity) * granularity;
    size_t bytes = 0;
    require(pitch >= extent.width && !__builtin_mul_overflow(pitch, extent.height, &bytes) &&
                !__builtin_mul_overflow(bytes, extent.depth, &bytes),
            cudaErrorMemoryAllocation);
    require(pointer != nullptr);
    *pointer = {allocate(bytes, origin::device), pitch, extent.width, extent.height};
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  cudaPitchedPtr rows{};
  const cudaError_t error = cudaMalloc3D(pointer != nullptr && pitch != nullptr ? &rows : nullptr, {width, height, 1});
  if (error != cudaSuccess) return error;
  *pointer = rows.ptr;
  *pitch = rows.pitch;
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) { return release(pointer, origin::device, origin::managed, synchronize_device); }

cudaError_t cudaFreeHost(void* pointer) { return release(pointer, origin::pinned, origin::pinned, synchronize_device); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return release(pointer, origin::device, origin::device, [&] { synchronize(stream); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
  return call([&] {
    require(pointer != nullptr && bytes != 0);
    require(!memory_table::get().find(pointer, bytes), cudaErrorHostMemoryAlreadyRegistered);
    memory_table::get().add({static_cast<std::byte*>(pointer), bytes, origin::registered});
    if (const checker_hooks* const hooks = checker()) hooks->add_memory(pointer, bytes);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return release(pointer, origin::registered, origin::registered, synchronize_device);
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
  return call([&] {
    const auto memory = memory_at(host);
    require(flags == 0 && memory && (memory->from == origin::pinned || memory->from == origin::registered));
    result(device) = host;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call([&] {
    void* const address = const_cast<void*>(pointer);
    const auto memory = memory_at(pointer);
    if (!memory) result(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    else if (memory->from == origin::managed) result(attributes) = {cudaMemoryTypeManaged, 0, address, address};
    else if (memory->from == origin::device || memory->from == origin::variable)
      result(attributes) = {cudaMemoryTypeDevice, 0, address, nullptr};
    else result(attributes) = {cudaMemoryTypeHost, 0, address, address};
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call([&] { result(pointer) = variable_at(symbol).begin; });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return call([&] { result(bytes) = variable_at(symbol).bytes; });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise, int) {
  return call([&] { require_managed(pointer, bytes); });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int, cudaStream_t) {
  return call([&] { require_managed(pointer, bytes); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void* pointer, size_t bytes, unsigned) {
  return call([&] { require_managed(pointer, bytes); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call(
      [&] { require(pool == default_pool() && attribute == cudaMemPoolAttrReleaseThreshold && value != nullptr); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  return call([&] { require(pool == default_pool()); });
}
