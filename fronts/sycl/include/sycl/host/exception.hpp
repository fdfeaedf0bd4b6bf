#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <sycl/core/index.hpp>
#include <system_error>
#include <vector>

namespace sycl {

class context;

enum class errc {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch
};

const std::error_category& sycl_category() noexcept;
std::error_code make_error_code(errc e) noexcept;

}  // namespace sycl

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

class exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string& what = {});
  exception(int value, const std::error_category& category, const std::string& what = {});
  exception(const context& where, std::error_code code, const std::string& what = {});
  exception(const context& where, int value, const std::error_category& category, const std::string& what = {});

  const std::error_code& code() const noexcept { return code_; }
  const std::error_category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override;
  bool has_context() const noexcept { return context_ != nullptr; }
  context get_context() const;

private:
  std::error_code code_;
  std::shared_ptr<const std::string> what_;
  std::shared_ptr<const context> context_;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = const value_type*;
  using const_iterator = iterator;

  size_type size() const { return impl_.size(); }
  iterator begin() const { return impl_.data(); }
  iterator end() const { return begin() + size(); }

private:
  friend detail::inside;

  std::vector<std::exception_ptr> impl_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

[[noreturn]] void throw_error(errc code, const char* what);

/// The base of the classes whose copies share one state.
template <class State>
class handle {
public:
  friend bool operator==(const handle&, const handle&) = default;

protected:
  friend inside;
  handle() = default;
  explicit handle(std::shared_ptr<State> state) : impl_{std::move(state)} {}

  std::shared_ptr<State> impl_;
};

struct handle_hash {
  template <class State>
  std::size_t operator()(const handle<State>& h) const {
    return std::hash<const void*>{}(inside::of(h).get());
  }
};

}  // namespace detail
}  // namespace sycl
