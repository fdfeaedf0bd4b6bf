// The platform, the device and contexts.
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "runtime.hpp"

namespace sycl {

heddle::device detail::cpu_device() {
  try {
    return heddle::device::find("cpu");
  } catch (const heddle::error& error) {
    throw to_sycl(error);
  }
}

const heddle::queue& detail::memory_queue() {
  static const auto* const instance = new heddle::queue{cpu_device()};
  return *instance;
}

const device& detail::the_device() {
  static constexpr device instance;
  return instance;
}

void detail::require_selected(int score) {
  if (score >= 0) return;
  throw_error(errc::runtime,
              the_device().is_gpu()
                  ? "the selector refuses heddle's one device, which HEDDLE_SYCL_DEVICE_TYPE has pass for a GPU"
                  : "the selector refuses heddle's one device; HEDDLE_SYCL_DEVICE_TYPE=gpu has the CPU pass for a GPU");
}

bool device::has(aspect wanted) const {
  const std::vector<aspect> all = get_info<info::device::aspects>();
  return std::ranges::count(all, wanted) != 0;
}

platform device::get_platform() const { return {}; }

std::vector<device> device::get_devices(info::device_type type) {
  using enum info::device_type;
  return std::vector<device>(type == all || type == automatic || type == info::device::device_type::answer() ? 1 : 0);
}

std::vector<device> platform::get_devices(info::device_type type) const { return device::get_devices(type); }

std::vector<platform> platform::get_platforms() { return {platform{}}; }

context platform::ext_oneapi_get_default_context() const {
  static const auto* const instance = new context;
  return *instance;
}

context::context(const property_list& properties) : context{async_handler{}, properties} {}

context::context(async_handler handler, const property_list& properties)
    : handle{std::make_shared<detail::context_state>(detail::context_state{std::move(handler)})},
      with_properties{properties} {}

context::context(const device&, async_handler handler, const property_list& properties)
    : context{std::move(handler), properties} {}

context::context(const platform&, async_handler handler, const property_list& properties)
    : context{std::move(handler), properties} {}

context::context(const std::vector<device>& devices, const property_list& properties)
    : context{devices, nullptr, properties} {}

context::context(const std::vector<device>& devices, async_handler handler, const property_list& properties)
    : context{std::move(handler), properties} {
  if (devices.empty()) detail::throw_error(errc::invalid, "a context needs a device");
}

std::vector<device> context::get_devices() const { return device::get_devices(); }

int detail::by_aspects::operator()(const device& d) const {
  const auto has = [&](aspect a) { return d.has(a); };
  return std::ranges::all_of(wanted, has) && std::ranges::none_of(refused, has) ? 1 : -1;
}

detail::by_aspects aspect_selector(const std::vector<aspect>& wanted, const std::vector<aspect>& refused) {
  return {wanted, refused};
}

std::ostream& operator<<(std::ostream& out, backend which) {
  constexpr std::array names{"heddle", "opencl", "ext_oneapi_level_zero", "ext_oneapi_cuda", "ext_oneapi_hip"};
  return out << names.at(static_cast<std::size_t>(which));
}

std::vector<device> info::context::devices::answer() { return sycl::device::get_devices(); }

namespace info::device {

info::device_type device_type::answer() {
  const char* const setting = std::getenv("HEDDLE_SYCL_DEVICE_TYPE");
  const std::string type = setting != nullptr ? setting : "";
  if (type.empty() || type == "cpu") return info::device_type::cpu;
  if (type == "gpu") return info::device_type::gpu;
  throw exception{errc::invalid, "HEDDLE_SYCL_DEVICE_TYPE is \"" + type + "\", but must be cpu or gpu"};
}

std::vector<aspect> aspects::answer() {
  using enum aspect;
  std::vector all{device_type::answer() == info::device_type::gpu ? gpu : cpu,
                  host_debuggable,
                  fp16,
                  fp64,
                  atomic64,
                  aspect::queue_profiling,
                  usm_device_allocations,
                  usm_host_allocations,
                  usm_atomic_host_allocations,
                  usm_shared_allocations,
                  usm_atomic_shared_allocations,
                  ext_oneapi_ballot_group,
                  ext_oneapi_fixed_size_group,
                  ext_oneapi_opportunistic_group,
                  ext_oneapi_tangle_group,
                  ext_oneapi_limited_graph,
                  ext_oneapi_native_assert};
  if (!detail::program_is_checked) all.push_back(usm_system_allocations);
  return all;
}

std::uint32_t max_clock_frequency::answer() {
  std::ifstream cpuinfo{"/proc/cpuinfo"};
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("cpu MHz")) return static_cast<std::uint32_t>(std::stoul(line.substr(line.find(':') + 1)));
  }
  return 0;
}

std::string name::answer() { return detail::cpu_device().info().name; }
std::string vendor::answer() { return "heddle"; }
std::string version::answer() { return HEDDLE_VERSION_TEXT; }
std::string opencl_c_version::answer() {
  detail::throw_error(errc::invalid, "opencl_c_version is only for a device of OpenCL's");
}
std::string profile::answer() { return "FULL_PROFILE"; }
sycl::platform platform::answer() { return {}; }
sycl::device parent_device::answer() { detail::throw_error(errc::invalid, "this device is no sub-device"); }
std::vector<std::string> extensions::answer() { return {}; }
std::vector<execution_capability> execution_capabilities::answer() { return {execution_capability::exec_kernel}; }

std::uint32_t max_compute_units::answer() { return detail::cpu_device().info().compute_units; }
std::size_t max_work_group_size::answer() { return detail::cpu_device().info().max_group_size; }
std::vector<std::size_t> sub_group_sizes::answer() { return {4, 8, 16, detail::native_width}; }
std::uint32_t max_num_sub_groups::answer() { return detail::cpu_device().info().max_group_size / 4; }

std::uint64_t global_mem_size::answer() { return detail::cpu_device().info().memory; }
std::uint64_t global_mem_cache_size::answer() {
  return static_cast<std::uint64_t>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L));
}
std::uint64_t local_mem_size::answer() { return detail::cpu_device().info().max_local_memory; }

std::vector<fp_config> single_fp_config::answer() {
  using enum fp_config;
  return {denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma, correctly_rounded_divide_sqrt};
}

std::vector<memory_order> atomic_memory_order_capabilities::answer() {
  using enum memory_order;
  return {relaxed, acquire, release, acq_rel, seq_cst};
}

std::vector<memory_scope> atomic_memory_scope_capabilities::answer() {
  return {memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group, memory_scope::device,
          memory_scope::system};
}

std::vector<partition_property> partition_properties::answer() { return {}; }
std::vector<partition_affinity_domain> partition_affinity_domains::answer() { return {}; }

}  // namespace info::device
}  // namespace sycl
