#pragma once

#include <sycl/host/exception.hpp>
#include <sycl/host/info.hpp>

namespace sycl {
namespace detail {
struct submission;
}

/// A command's progress. A default-made one is complete.
class event : public detail::handle<detail::submission> {
public:
  event() = default;

  backend get_backend() const noexcept { return backend::heddle; }
  std::vector<event> get_wait_list() const;

  void wait() const;
  void wait_and_throw() const;
  static void wait(const std::vector<event>& events);
  static void wait_and_throw(const std::vector<event>& events);

  /// A command that is running still counts as submitted.
  template <std::same_as<info::event::command_execution_status>>
  info::event_command_status get_info() const {
    return is_complete() ? info::event_command_status::complete : info::event_command_status::submitted;
  }
  /// Nanoseconds of the steady clock.
  template <class Descriptor>
  typename Descriptor::return_type get_profiling_info() const {
    return time_of(Descriptor::index);
  }

private:
  friend detail::inside;
  explicit event(std::shared_ptr<detail::submission> command) : handle{std::move(command)} {}

  bool is_complete() const;
  std::uint64_t time_of(int index) const;
};

}  // namespace sycl

template <>
struct std::hash<sycl::event> : sycl::detail::handle_hash {};
