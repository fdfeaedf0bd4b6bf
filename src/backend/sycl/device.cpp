// Finds the SYCL devices that can run heddle's kernels.
#include <algorithm>
#include <sycl/usm/usm_pointer_info.hpp>

#include "backend/sycl/queue.hpp"

namespace heddle::detail {
namespace sycl_backend {
namespace {

device_info describe(const sycl::device& d, std::size_t index) {
  namespace info = sycl::info::device;
  device_info described{
      .id = "sycl:" + std::to_string(index),
      .name = d.get_info<info::name>(),
      .backend = "sycl",
      .memory = d.get_info<info::global_mem_size>(),
      .compute_units = d.get_info<info::max_compute_units>(),
      .max_group_size = static_cast<std::uint32_t>(std::min<std::size_t>(
          {d.get_info<info::max_work_group_size>(), d.get_info<info::max_work_item_sizes<3>>()[2], max_group_items})),
      .max_local_memory = d.get_info<info::local_mem_size>(),
      .sub_group_sizes = {},
      .default_sub_group_size = ext::default_width(d)};
  const auto offered = d.get_info<info::sub_group_sizes>();
  for (const std::uint32_t width : {4, 8, 16, 32, 64}) {
    if (std::ranges::count(offered, width) != 0) described.sub_group_sizes.push_back(width);
  }
  return described;
}

class sycl_device final : public device_impl {
public:
  sycl_device(const sycl::device& d, std::size_t index)
      : device_impl{gpu_traits("sycl"), describe(d, index)}, native_{d} {}

  std::unique_ptr<queue_impl> make_queue() override { return std::make_unique<sycl_queue>(*this, native_); }
  std::unique_ptr<queue_impl> adopt(void* native) override {
    const auto& users = *static_cast<const sycl::queue*>(native);
    if (users.get_device() != native_) return nullptr;
    if (!users.is_in_order()) {
      throw error{errc::invalid_argument, "adopt_sycl_queue: make the queue with sycl::property::queue::in_order"};
    }
    if (users.get_context() != context()) {
      throw error{
          errc::invalid_argument,
          "adopt_sycl_queue: heddle's memory is in the platform's default context: make the queue with that one"};
    }
    return std::make_unique<sycl_queue>(*this, users);
  }
  bool is_host_processor() const override { return native_.is_cpu(); }

  void free(void* data, memory_kind) noexcept override {
    try_quietly([&] { sycl::free(data, context()); });
  }
  std::size_t free_memory(memory_kind memory) override {
    if (memory == memory_kind::pinned || native_.is_cpu()) return device_impl::free_memory(memory);
    return ext::free_memory(native_);
  }
  bool holds(const void* address) override {
    return sycl::get_pointer_type(address, context()) == sycl::usm::alloc::device &&
           sycl::get_pointer_device(address, context()) == native_;
  }
  bool reaches(const void* address) override {
    return sycl::get_pointer_type(address, context()) != sycl::usm::alloc::unknown;
  }

private:
  sycl::context context() const { return ext::default_context(native_); }

  sycl::device native_;
};

bool is_usable(const sycl::device& d) {
  return d.has(sycl::aspect::usm_device_allocations) && d.has(sycl::aspect::usm_host_allocations) &&
         std::ranges::count(d.get_info<sycl::info::device::sub_group_sizes>(), ext::default_width(d)) != 0;
}

/// Lower is better. A GPU that both OpenCL and its vendor's own driver offer is better through the latter.
int rank(const sycl::device& d) { return (d.is_cpu() ? 2 : 0) + (d.get_backend() == sycl::backend::opencl ? 1 : 0); }

}  // namespace
}  // namespace sycl_backend

std::vector<device_impl*> gpu_devices() {
  std::vector<device_impl*> found;
  try {
    std::vector<sycl::device> present = sycl::device::get_devices();
    std::ranges::stable_sort(present, {}, sycl_backend::rank);
    for (const sycl::device& d : present) {
      if (sycl_backend::is_usable(d)) found.push_back(new sycl_backend::sycl_device{d, found.size()});
    }
  } catch (const sycl::exception&) {  // NOLINT(bugprone-empty-catch): a broken driver only shortens the list
  }
  return found;
}

}  // namespace heddle::detail
