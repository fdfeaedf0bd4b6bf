#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heddle::detail::check {

/// What HEDDLE_CHECK says, as in "width=64,seed=7".
struct settings {
  std::uint32_t width = 32;
  std::optional<std::uint64_t> seed;  ///< without one, groups and items start in order
  std::vector<std::string> suppression_files;
  std::string sarif_file;
  bool keep_going = false;  ///< reports set the exit status, and are not thrown

  /// Reads the variable once. Throws errc::invalid_argument if it does not parse.
  static const settings& get();
};

}  // namespace heddle::detail::check
