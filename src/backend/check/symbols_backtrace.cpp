#include <backtrace.h>
#include <link.h>
#include <unistd.h>

#include <cstring>

#include "backend/check/symbols.hpp"

namespace heddle::detail::check {
namespace {

void ignore_error(void*, const char*, int) {}

/// A state knows only the libraries that were loaded at its first use.
backtrace_state* state_for_loaded_libraries() {
  static backtrace_state* state = nullptr;
  static unsigned long long known_loads = 0;
  const auto renew = [](dl_phdr_info* first, std::size_t, void*) {
    if (first->dlpi_adds != known_loads) state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
    known_loads = first->dlpi_adds;
    return 1;
  };
  dl_iterate_phdr(renew, nullptr);
  return state;
}

}  // namespace

std::vector<frame> symbolise(const code_address& instruction) {
  const auto add = [](void* frames, std::uintptr_t, const char* file, int line, const char* function) {
    if (file == nullptr) return 0;
    // For clang's DWARF 5, g++ 12's libbacktrace puts the working folder before a path that is absolute already.
    if (const char* const second = std::strstr(file, "//"); second != nullptr && ::access(file, F_OK) != 0)
      file = second + 1;
    static_cast<std::vector<frame>*>(frames)->push_back({function != nullptr ? function : "", file, line});
    return 0;
  };
  std::vector<frame> frames;
  backtrace_pcinfo(state_for_loaded_libraries(), instruction.loaded, add, ignore_error, &frames);
  return frames;
}

}  // namespace heddle::detail::check
