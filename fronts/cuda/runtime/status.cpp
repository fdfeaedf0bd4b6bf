#include "runtime/status.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <heddle/backend/cpu/runtime.hpp>
#include <heddle/backend/cpu/widened/markers.hpp>
#include <heddle/host/device.hpp>
#include <heddle/host/error.hpp>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "device/launch.hpp"
#include "host/text.hpp"

namespace heddle::detail::cuda_front {
namespace {

std::atomic<cudaError_t> first_fault{cudaSuccess};
thread_local cudaError_t last_error = cudaSuccess;
const checker_hooks* hooks_of_checker = nullptr;

thread_local dropped_result next_dropped;

/// The calls that failed with their result dropped. The program may yet ask for the last error, so they are reported at
/// exit.
class unread_errors {
public:
  static unread_errors& get() {
    static auto* const instance = new unread_errors;
    return *instance;
  }

  void add(const dropped_result& dropped, const failure& why) {
    const std::lock_guard lock{mutex_};
    texts_.try_emplace(dropped.caller, concat(dropped.call, " gave ", cudaGetErrorName(why.code), " (",
                                              why.cause != nullptr ? why.cause : cudaGetErrorString(why.code), ')'));
  }

  void forget() {
    const std::lock_guard lock{mutex_};
    texts_.clear();
  }

private:
  unread_errors() {
    device::find("cpu");  // starts the checker, if the program has not used it yet
    std::atexit([] {
      const std::lock_guard lock{get().mutex_};
      for (const auto& [caller, text] : get().texts_) checker()->report_failed_call(text.c_str(), caller);
    });
  }

  std::mutex mutex_;
  std::map<const void*, std::string> texts_;
};

failure failure_of_exception() {
  try {
    throw;
  } catch (const failure& refused) {
    return refused;
  } catch (const std::bad_alloc&) {
    return {cudaErrorMemoryAllocation};
  } catch (const error& e) {
    if (e.code() == errc::out_of_memory) return {cudaErrorMemoryAllocation};
    std::fprintf(stderr, "heddle: %s\n", e.what());  // a code alone would not say what to mend
    return {e.code() == errc::invalid_operation  ? cudaErrorNotPermitted
            : e.code() == errc::invalid_argument ? cudaErrorInvalidValue
                                                 : cudaErrorUnknown};
  }
}

}  // namespace

cudaError_t sticky_error() { return first_fault; }

void set_sticky_error(cudaError_t error) {
  cudaError_t none = cudaSuccess;
  first_fault.compare_exchange_strong(none, error);
}

void clear_sticky_error() { first_fault = last_error = cudaSuccess; }

[[gnu::noinline]] void heddle_cuda_drops_result(const char* call) {
  next_dropped = {call, __builtin_return_address(0)};
}

dropped_result take_dropped_result() { return std::exchange(next_dropped, {}); }

cudaError_t record_exception(const dropped_result& dropped) {
  const failure why = failure_of_exception();
  if (why.code != cudaErrorNotReady) last_error = why.code;
  if (dropped.call != nullptr && why.code != sticky_error()) unread_errors::get().add(dropped, why);
  return why.code;
}

void fail_kernel(cudaError_t error, const char* message) {
  set_sticky_error(error);
  cpu::fail(errc::kernel_fault, "%s", message);
}

void register_checker(const checker_hooks& hooks) { hooks_of_checker = &hooks; }

const checker_hooks* checker() { return hooks_of_checker; }

bool is_checked_build() { return checker() != nullptr; }

}  // namespace heddle::detail::cuda_front

using namespace heddle::detail::cuda_front;

void heddle::detail::cpu::heddle_fail_missed_meeting() {
  fail_kernel(cudaErrorLaunchFailure,
              "a warp function's mask names lanes that call it in another branch or turn of a loop, for which widened "
              "code cannot wait. Mend the mask, or declare the kernel __noinline__ to run it on fibers");
}

cudaError_t cudaPeekAtLastError() {
  if (last_error != cudaSuccess && is_checked_build()) unread_errors::get().forget();
  return sticky_error() != cudaSuccess ? sticky_error() : last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) {
#define HEDDLE_CUDA_NAME(name, value, text) \
  if (error == name) return #name;
  HEDDLE_CUDA_ERRORS(HEDDLE_CUDA_NAME)
  return "unrecognized error code";
}

const char* cudaGetErrorString(cudaError_t error) {
#define HEDDLE_CUDA_TEXT(name, value, text) \
  if (error == name) return text;
  HEDDLE_CUDA_ERRORS(HEDDLE_CUDA_TEXT)
  return "unrecognized error code";
}
