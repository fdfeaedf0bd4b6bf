// The one platform, its one device, which is heddle's CPU, and contexts and selectors for it.
#pragma once

#include <iosfwd>
#include <sycl/host/info.hpp>
#include <sycl/host/properties.hpp>

namespace sycl {
namespace detail {

struct context_state;

template <class F>
concept selector = std::is_invocable_r_v<int, const F&, const device&>;

struct with_info {
  backend get_backend() const noexcept { return backend::heddle; }
  template <class Descriptor>
  typename Descriptor::return_type get_info() const {
    return Descriptor::answer();
  }
};

const device& the_device();
/// Throws errc::runtime if a selector gave the device a negative score.
void require_selected(int score);

}  // namespace detail

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
}

class device : public detail::with_info {
public:
  device() = default;
  template <detail::selector Selector>
  explicit device(const Selector& select) {
    detail::require_selected(select(detail::the_device()));
  }

  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool is_host() const { return false; }
  bool has(aspect wanted) const;
  bool has_extension(const std::string&) const { return false; }
  platform get_platform() const;
  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

  template <info::partition_property, class How>
  std::vector<device> create_sub_devices(const How&) const {
    detail::throw_error(errc::feature_not_supported, "heddle has no sub-devices");
  }

  // A device is no peer of its own.
  bool ext_oneapi_can_access_peer(const device&, ext::oneapi::peer_access = {}) const { return false; }
  void ext_oneapi_enable_peer_access(const device&) const { refuse_peer(); }
  void ext_oneapi_disable_peer_access(const device&) const { refuse_peer(); }

  friend bool operator==(const device&, const device&) { return true; }

private:
  [[noreturn]] static void refuse_peer() { detail::throw_error(errc::invalid, "heddle's one device has no peer"); }
};

class platform : public detail::with_info {
public:
  platform() = default;
  template <detail::selector Selector>
  explicit platform(const Selector& select) {
    detail::require_selected(select(detail::the_device()));
  }

  bool has(aspect wanted) const { return device{}.has(wanted); }
  bool has_extension(const std::string&) const { return false; }
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  static std::vector<platform> get_platforms();
  context ext_oneapi_get_default_context() const;

  friend bool operator==(const platform&, const platform&) { return true; }
};

class context : public detail::handle<detail::context_state>, public detail::with_info, public detail::with_properties {
public:
  explicit context(const property_list& properties = {});
  explicit context(async_handler handler, const property_list& properties = {});
  explicit context(const device&, const property_list& properties = {}) : context{properties} {}
  explicit context(const device&, async_handler handler, const property_list& properties = {});
  explicit context(const platform&, const property_list& properties = {}) : context{properties} {}
  explicit context(const platform&, async_handler handler, const property_list& properties = {});
  explicit context(const std::vector<device>& devices, const property_list& properties = {});
  explicit context(const std::vector<device>& devices, async_handler handler, const property_list& properties = {});

  platform get_platform() const { return {}; }
  std::vector<device> get_devices() const;
};

inline int default_selector_v(const device&) { return 1; }
inline int cpu_selector_v(const device& d) { return d.is_cpu() ? 1 : -1; }
inline int gpu_selector_v(const device& d) { return d.is_gpu() ? 1 : -1; }
inline int accelerator_selector_v(const device& d) { return d.is_accelerator() ? 1 : -1; }

/// SYCL 1.2.1's selectors.
class device_selector {
public:
  virtual ~device_selector() = default;
  virtual int operator()(const device& d) const = 0;
  device select_device() const { return device{*this}; }
};

namespace detail {

template <int Score(const device&)>
struct selector_of : device_selector {
  int operator()(const device& d) const override { return Score(d); }
};

struct by_aspects {
  std::vector<aspect> wanted, refused;

  int operator()(const device& d) const;
};

}  // namespace detail

using default_selector = detail::selector_of<default_selector_v>;
using cpu_selector = detail::selector_of<cpu_selector_v>;
using host_selector = detail::selector_of<default_selector_v>;
using gpu_selector = detail::selector_of<gpu_selector_v>;
using accelerator_selector = detail::selector_of<accelerator_selector_v>;

detail::by_aspects aspect_selector(const std::vector<aspect>& wanted, const std::vector<aspect>& refused = {});
template <aspect... Constants, std::same_as<aspect>... Aspects>
detail::by_aspects aspect_selector(Aspects... wanted) {
  return {{Constants..., wanted...}, {}};
}

// Both give the answer that promises nothing. `device::has` gives the true one.
template <aspect>
struct any_device_has : std::true_type {};
template <aspect>
struct all_devices_have : std::false_type {};
template <aspect Aspect>
inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect>
inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

std::ostream& operator<<(std::ostream& out, backend which);

}  // namespace sycl

template <>
struct std::hash<sycl::context> : sycl::detail::handle_hash {};
template <>
struct std::hash<sycl::device> {
  std::size_t operator()(const sycl::device&) const { return 0; }
};
template <>
struct std::hash<sycl::platform> {
  std::size_t operator()(const sycl::platform&) const { return 0; }
};
