// Where in the program something happened: kept as return addresses, and turned into lines only for a report.
#pragma once

#include "backend/check/symbols.hpp"

namespace heddle::detail::check {

/// Return addresses, the innermost first.
using trace = std::vector<std::uintptr_t>;

/// In a kernel's trace, it parts the kernel's calls from those of the host code that launched it.
inline constexpr std::uintptr_t launch_follows = 0;

/// The callers of host code.
trace host_trace();

/// The frames that are in neither heddle nor the standard library, the innermost first. Those of the launch stand in
/// for a kernel that has none. Only an empty trace gives no frame.
std::vector<frame> stack_of(const trace& calls);

/// Numbers the steps of call paths, so that a whole path fits in an integer. Path 0 is empty.
class path_table {
public:
  struct step {
    std::uintptr_t address;
    std::uint32_t caller;  ///< the path that led here
    std::uint32_t tag;     ///< the owner's to use

    bool operator==(const step&) const = default;
  };

  std::uint32_t number(const step& s) {
    const std::uint32_t found = recent_number(s);
    return found != 0 ? found : add(s);
  }
  /// 0 unless it was numbered lately. This and `[]` call nothing, so hooks may use them while the kernel is running.
  std::uint32_t recent_number(const step& s) const {
    const numbered_step& recent = recent_[hash(s) >> (64 - recent_bits)];
    return recent.is == s ? recent.number : 0;
  }
  const step& operator[](std::uint32_t path) const { return first_step_[path]; }
  /// `innermost`, then the calls along `path`.
  trace trace_of(std::uintptr_t innermost, std::uint32_t path) const;

private:
  static constexpr int recent_bits = 12;

  struct numbered_step {
    step is;
    std::uint32_t number;
  };

  static std::uint64_t hash(const step& s) {
    return (s.address + (std::uint64_t{s.caller} << 24) + s.tag) * 0x9E3779B97F4A7C15;
  }
  [[gnu::noinline]] std::uint32_t add(const step& s);
  std::uint32_t& slot_of(const step& s);
  std::uint32_t remember(const step& s, std::uint32_t path);

  std::vector<step> steps_{step{}};
  const step* first_step_ = steps_.data();
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1024);  ///< open addressing, at most a quarter full
  numbered_step recent_[1 << recent_bits]{};
};

/// The call paths of all kernels, and of the host code whose accesses are compared with theirs.
path_table& kernel_paths();

}  // namespace heddle::detail::check
