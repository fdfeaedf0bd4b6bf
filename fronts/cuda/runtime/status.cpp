#include "runtime/status.hpp"

#include <atomic>
#include <cstdio>
#include <heddle/backend/cpu/runtime.hpp>
#include <heddle/host/error.hpp>
#include <utility>

#include "device/launch.hpp"

namespace heddle::detail::cuda_front {
namespace {

std::atomic<cudaError_t> first_fault{cudaSuccess};
thread_local cudaError_t last_error = cudaSuccess;
const checker_hooks* hooks_of_checker = nullptr;

cudaError_t code_of_exception() {
  try {
    throw;
  } catch (const failure& refused) {
    return refused.code;
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  } catch (const error& e) {
    if (e.code() == errc::out_of_memory) return cudaErrorMemoryAllocation;
    std::fprintf(stderr, "heddle: %s\n", e.what());  // a code alone would not say what to mend
    return e.code() == errc::invalid_operation  ? cudaErrorNotPermitted
           : e.code() == errc::invalid_argument ? cudaErrorInvalidValue
                                                : cudaErrorUnknown;
  }
}

}  // namespace

cudaError_t sticky_error() { return first_fault; }

void set_sticky_error(cudaError_t error) {
  cudaError_t none = cudaSuccess;
  first_fault.compare_exchange_strong(none, error);
}

void clear_sticky_error() { first_fault = last_error = cudaSuccess; }

cudaError_t record_exception() {
  const cudaError_t code = code_of_exception();
  if (code != cudaErrorNotReady) last_error = code;
  return code;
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

cudaError_t cudaPeekAtLastError() { return sticky_error() != cudaSuccess ? sticky_error() : last_error; }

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
