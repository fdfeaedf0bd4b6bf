// Pieces of error messages.
#pragma once

#include <heddle/host/buffer.hpp>
#include <sstream>
#include <string>

namespace heddle::detail {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// "4x32"
inline std::ostream& operator<<(std::ostream& out, const any_range& r) {
  for (int d = 3 - r.dimensions; d < 3; ++d) out << r.extents[d] << (d < 2 ? "x" : "");
  return out;
}

/// The kernel's type, cut from its `kernel_signature`, without any compiler's spelling of an unnamed namespace.
inline std::string kernel_name(std::string_view signature) {
  constexpr std::string_view marker = "Kernel = ";
  const std::size_t start = signature.find(marker);
  if (start == std::string_view::npos) return std::string{signature};
  signature.remove_prefix(start + marker.size());
  std::string name{signature.substr(0, signature.rfind(']'))};
  for (const std::string_view unnamed : {"{anonymous}::", "(anonymous namespace)::", "_GLOBAL__N_"}) {
    std::size_t at = 0, end = 0;
    while ((at = name.find(unnamed), end = name.find("::", at)) != std::string::npos) name.erase(at, end + 2 - at);
  }
  return name;
}

}  // namespace heddle::detail
