// The kernels that the program has, and their launches.
#include <cstring>
#include <functional>
#include <span>
#include <unordered_map>

#include "device/thread.hpp"
#include "runtime/streams.hpp"

namespace heddle::detail::cuda_front {
namespace {

constexpr std::size_t default_shared_bytes = 48 << 10, most_shared_bytes = 227 << 10;

struct registered_kernel {
  const char* name;
  kernel_body body;
  launcher own_launcher;
  std::uint32_t dimensions, static_shared_bytes, max_threads;
  bool spins;
  std::span<const parameter> parameters;
  std::size_t max_dynamic_bytes;
};

/// Guards `kernel_table`, to which a library may add while kernels are launched.
std::mutex kernel_mutex;

auto& kernel_table() {
  static auto* const instance = new std::unordered_map<const void*, registered_kernel>;
  return *instance;
}

registered_kernel kernel_at(const void* stub) {
  const std::lock_guard lock{kernel_mutex};
  const auto found = kernel_table().find(stub);
  require(found != kernel_table().end(), cudaErrorInvalidDeviceFunction);
  return found->second;
}

/// What stands between `<<<` and `>>>`. An argument of a launch may launch another kernel, so they form a stack.
struct configuration {
  dim3 grid, block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};
thread_local std::vector<configuration> configurations;

bool fits(dim3 extents, dim3 most) {
  return extents.x - 1 < most.x && extents.y - 1 < most.y && extents.z - 1 < most.z;
}

int multiprocessors() { return static_cast<int>(device::find("cpu").info().compute_units); }

void run_with_long_arguments(const queue& q, launcher run, const char* name, const launch& work,
                             const std::shared_ptr<std::vector<std::byte>>& packed) {
  buffer<std::byte> arguments{q, packed->size()};
  q.copy(arguments, *packed);
  q.host_task([packed] {});  // keeps the source of the copy
  const void* const address = arguments.data();
  launch with_address = work;
  std::memcpy(with_address.arguments, &address, sizeof address);
  run(q, name, with_address);
}

/// Blocks take turns only at grid.sync(), so those that spin need a core each, and the checker has one. Others may be
/// more than the occupancy promises, for programs that were written for a large GPU.
std::size_t most_cooperative_blocks(const registered_kernel& kernel) {
  if (kernel.spins) return is_checked_build() ? 1 : multiprocessors();
  return limits_of_device(device::find("cpu"), true).resident_groups;
}

/// Cooperative launches that spin run one at a time, or each might hold some cores and wait for the rest. The lock on
/// all streams guards `last`.
void run_in_turn(const queue& q, const std::function<void(const queue&)>& operation) {
  static auto* const last = new event;  // never destroyed, for kernels that run at exit
  q.wait_for(*last);
  operation(q);
  *last = q.record();
}

void start(const void* stub, const configuration& asked, void** arguments, bool is_cooperative) {
  const registered_kernel kernel = kernel_at(stub);
  require(volume(asked.grid) != 0 && volume(asked.block) != 0, cudaErrorInvalidConfiguration, "it has no threads");
  require(fits(asked.grid, {0x7FFFFFFF, 0xFFFF, 0xFFFF}), cudaErrorInvalidConfiguration,
          "a grid has at most 2^31 - 1 by 65535 by 65535 blocks");
  require(fits(asked.block, {1024, 1024, 64}) && volume(asked.block) <= max_group_items, cudaErrorInvalidConfiguration,
          "a block has at most 1024 threads, and 64 along z");
  require(volume(asked.block) <= kernel.max_threads, cudaErrorInvalidValue, "the block exceeds __launch_bounds__");
  require(asked.shared_bytes <= kernel.max_dynamic_bytes, cudaErrorInvalidValue,
          "more than 48 KiB of shared memory must be allowed by cudaFuncSetAttribute");
  require(!is_cooperative || volume(asked.grid) <= most_cooperative_blocks(kernel), cudaErrorCooperativeLaunchTooLarge);
  require(arguments != nullptr || kernel.parameters.empty());

  launch work;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  work.body = kernel.body;
  work.grid = asked.grid;
  work.block = asked.block;
  work.static_shared_bytes = kernel.static_shared_bytes;
  work.dynamic_shared_bytes = static_cast<std::uint32_t>(asked.shared_bytes);
  work.is_cooperative = is_cooperative;

  const std::uint32_t dimensions = asked.block.z > 1 ? 3 : asked.block.y > 1 ? 2 : 1;
  const bool is_scalar = volume(asked.block) == 1 && !is_checked_build();  // vectors would only slow it
  const launcher run = kernel.own_launcher != nullptr && dimensions <= kernel.dimensions && !is_scalar
                           ? kernel.own_launcher
                           : launch_as<3, body_by_pointer>;
  const auto pack = [&](std::byte* to) {
    for (const parameter& place : kernel.parameters) std::memcpy(to + place.offset, *arguments++, place.bytes);
  };
  const auto enqueue = [&](const auto& operation) {
    if (!is_cooperative || !kernel.spins || volume(asked.grid) == 1) submit(asked.stream, operation);
    else submit(asked.stream, [operation](const queue& q) { run_in_turn(q, operation); });
  };
  const std::size_t bytes =
      kernel.parameters.empty() ? 0 : kernel.parameters.back().offset + kernel.parameters.back().bytes;
  if (bytes <= launch::inline_bytes) {
    pack(work.arguments);
    return enqueue([=, name = kernel.name](const queue& q) { run(q, name, work); });
  }
  const auto packed = std::make_shared<std::vector<std::byte>>(bytes);
  pack(packed->data());
  enqueue([=, name = kernel.name](const queue& q) { run_with_long_arguments(q, run, name, work, packed); });
}

}  // namespace

void heddle_cuda_register_kernel(const void* stub, const char* name, kernel_body body, launcher own_launcher,
                                 std::uint32_t dimensions, std::uint32_t static_shared_bytes, std::uint32_t max_threads,
                                 bool spins, const parameter* parameters, std::uint32_t parameter_count) {
  const std::lock_guard lock{kernel_mutex};
  kernel_table()[stub] = {name,
                          body,
                          own_launcher,
                          dimensions,
                          static_shared_bytes,
                          max_threads,
                          spins,
                          {parameters, parameter_count},
                          default_shared_bytes - std::min<std::size_t>(static_shared_bytes, default_shared_bytes)};
}

}  // namespace heddle::detail::cuda_front

using namespace heddle::detail::cuda_front;

// The three calls that clang makes of `<<<>>>`. The lowering gives them these names, as NVIDIA's runtime has its own.
extern "C" {

unsigned heddle_cuda_push_configuration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}

unsigned heddle_cuda_pop_configuration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
  configuration last{0, 0, 0, nullptr};  // a kernel that is called as a function gets this, which fails
  if (!configurations.empty()) {
    last = configurations.back();
    configurations.pop_back();
  }
  *grid = last.grid;
  *block = last.block;
  *shared_bytes = last.shared_bytes;
  *stream = last.stream;
  return 0;
}

cudaError_t heddle_cuda_launch(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                               cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return call([&] { start(kernel, {grid, block, shared_bytes, stream}, arguments, false); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return call([&] { start(kernel, {grid, block, shared_bytes, stream}, arguments, true); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  return call([&] {
    const registered_kernel kernel = kernel_at(stub);
    result(attributes) = {};
    attributes->sharedSizeBytes = kernel.static_shared_bytes;
    attributes->maxThreadsPerBlock = static_cast<int>(kernel.max_threads);
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(kernel.max_dynamic_bytes);
    attributes->numRegs = 32;  // few enough for the largest block, in a program's own sums
    attributes->ptxVersion = attributes->binaryVersion = 75;
  });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return call([&] {
    const registered_kernel kernel = kernel_at(stub);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) return require(value >= -1 && value <= 100);
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize);
    require(value >= 0 && static_cast<size_t>(value) + kernel.static_shared_bytes <= most_shared_bytes);
    const std::lock_guard lock{kernel_mutex};
    kernel_table()[stub].max_dynamic_bytes = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache) {
  return call([&] { kernel_at(stub); });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* stub, cudaSharedMemConfig) {
  return call([&] { kernel_at(stub); });
}

/// A core runs one block at a time.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int block_size,
                                                          size_t shared_bytes) {
  return call([&] {
    const registered_kernel kernel = kernel_at(stub);
    require(block_size > 0);
    result(blocks) =
        static_cast<unsigned>(block_size) <= kernel.max_threads && shared_bytes <= kernel.max_dynamic_bytes;
  });
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int* least_grid_size, int* block_size, const void* stub, size_t,
                                               int block_size_limit) {
  return call([&] {
    const int most = static_cast<int>(kernel_at(stub).max_threads);
    result(block_size) = block_size_limit > 0 ? std::min(most, block_size_limit) : most;
    result(least_grid_size) = multiprocessors();
  });
}
