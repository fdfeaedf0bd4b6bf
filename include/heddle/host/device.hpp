#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {
namespace detail {
class device_impl;
struct access;
}  // namespace detail

/// What a device is, and its limits.
struct device_info {
  std::string id;                    ///< what `device::find` and HEDDLE_DEVICE call it: "cpu", "cuda:0"
  std::string name;                  ///< the vendor's name for it
  std::string backend;               ///< "cpu", "cuda", "hip" or "sycl"
  std::size_t memory = 0;            ///< bytes
  std::uint32_t compute_units = 0;   ///< multiprocessors, or the threads that run kernels on a CPU
  std::uint32_t max_group_size = 0;  ///< items
  std::size_t max_local_memory = 0;  ///< bytes a group
  std::vector<std::uint32_t> sub_group_sizes;
  std::uint32_t default_sub_group_size = 0;
};

/// A handle to a processor that runs kernels. Devices last as long as the program.
class device {
public:
  /// The device that HEDDLE_DEVICE names, or else the first of `devices()`.
  device();

  /// Finds "cpu", "cuda" (the first of them) or "cuda:1". If it is absent, the error lists those present.
  static device find(std::string_view id);

#pragma GCC diagnostic push
#if __GNUC__ >= 13 && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wdangling-reference"  // the result outlives a temporary handle
#endif
  const device_info& info() const;
#pragma GCC diagnostic pop

  bool operator==(const device&) const = default;

private:
  friend detail::access;
  explicit device(detail::device_impl* impl) : impl_{impl} {}

  detail::device_impl* impl_;
};

/// The devices present, best first. The CPU is always among them.
const std::vector<device>& devices();

/// Sets how many threads run kernels on the CPU. Call it before any device or queue is made.
/// The default is HEDDLE_CPU_THREADS, or as many as OpenMP or oneTBB would use.
void set_cpu_threads(std::uint32_t count);

/// Sets the stack of each item of an item-form kernel on the CPU, for the launches that follow.
/// The default is HEDDLE_CPU_STACK_SIZE, or 128 KiB. Only the pages that an item touches take memory.
void set_cpu_stack_size(std::size_t bytes);
std::size_t cpu_stack_size();

namespace detail {

/// The library's own way between a public handle and what it holds.
struct access {
  template <class Handle>
  static auto& impl(const Handle& handle) {
    return handle.impl_;
  }
  template <class Handle, class Impl>
  static Handle make(Impl impl) {
    return Handle{std::move(impl)};
  }
};

}  // namespace detail
}  // namespace heddle
