// From an address in the program's code to its source. libbacktrace does it where the compiler has that library, and
// addr2line elsewhere.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle::detail::check {

struct frame {
  std::string function;  ///< empty if unknown
  std::string file;
  int line = 0;  ///< 0 if unknown

  /// "main.cpp:12"
  std::string place() const { return line != 0 ? file + ':' + std::to_string(line) : file; }
};

/// An instruction, in memory and as the file that holds it counts.
struct code_address {
  std::uintptr_t loaded;
  std::string file;
  std::uintptr_t offset;
};

/// The instruction's line, then each call that it was inlined into. Names are mangled. One thread may call at a time.
std::vector<frame> symbolise(const code_address& instruction);

}  // namespace heddle::detail::check
