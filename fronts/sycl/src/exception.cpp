#include <cstdio>
#include <cstdlib>

#include "runtime.hpp"

namespace sycl {
namespace {

class category final : public std::error_category {
public:
  const char* name() const noexcept override { return "sycl"; }
  std::string message(int code) const override {
    static constexpr std::array names{"success",
                                      "runtime",
                                      "kernel",
                                      "accessor",
                                      "nd_range",
                                      "event",
                                      "kernel_argument",
                                      "build",
                                      "invalid",
                                      "memory_allocation",
                                      "platform",
                                      "profiling",
                                      "feature_not_supported",
                                      "kernel_not_supported",
                                      "backend_mismatch"};
    return code >= 0 && code < std::ssize(names) ? names[code] : "unknown";
  }
};

}  // namespace

const std::error_category& sycl_category() noexcept {
  static const category instance;
  return instance;
}

std::error_code make_error_code(errc e) noexcept { return {static_cast<int>(e), sycl_category()}; }

exception::exception(std::error_code code, const std::string& what)
    : code_{code}, what_{std::make_shared<std::string>(what.empty() ? code.message() : what)} {}

exception::exception(int value, const std::error_category& category, const std::string& what)
    : exception{std::error_code{value, category}, what} {}

exception::exception(const context& where, std::error_code code, const std::string& what) : exception{code, what} {
  context_ = std::make_shared<context>(where);
}

exception::exception(const context& where, int value, const std::error_category& category, const std::string& what)
    : exception{where, std::error_code{value, category}, what} {}

const char* exception::what() const noexcept { return what_ ? what_->c_str() : ""; }

context exception::get_context() const {
  if (!has_context()) detail::throw_error(errc::invalid, "this exception has no context");
  return *context_;
}

namespace detail {

void throw_error(errc code, const char* what) { throw exception{code, what}; }

exception to_sycl(const heddle::error& error) {
  switch (error.code()) {
    case heddle::errc::out_of_memory: return {errc::memory_allocation, error.what()};
    case heddle::errc::invalid_launch: return {errc::nd_range, error.what()};
    case heddle::errc::divergence:
    case heddle::errc::stack_overflow:
    case heddle::errc::kernel_fault: return {errc::kernel, error.what()};
    case heddle::errc::backend_failure: return {errc::runtime, error.what()};
    default: return {errc::invalid, error.what()};
  }
}

void report_and_terminate(const exception_list& errors) {
  constexpr int checker_status = 66;
  std::fflush(nullptr);
  for (const std::exception_ptr& error : errors) {
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& e) {
      const std::string_view text = e.what();  // the checker has printed its reports in full
      const std::string shown{program_is_checked ? text.substr(0, text.find('\n')) : text};
      std::fprintf(stderr, "heddle: nothing handled this asynchronous error: %s\n", shown.c_str());
    } catch (...) {
      std::fputs("heddle: nothing handled an asynchronous error, which is no std::exception\n", stderr);
    }
  }
  if (program_is_checked) std::exit(checker_status);  // by way of the checker's summary
  std::terminate();
}

void error_log::add(std::exception_ptr error) {
  const std::lock_guard lock{mutex_};
  inside::of(errors_).push_back(std::move(error));
}

exception_list error_log::take() {
  const std::lock_guard lock{mutex_};
  return std::exchange(errors_, {});
}

}  // namespace detail
}  // namespace sycl
