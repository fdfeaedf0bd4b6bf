#include "backend/check/settings.hpp"

#include <charconv>
#include <cstdlib>
#include <heddle/host/error.hpp>

#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

/// The number in `setting`, if that is `prefix` and nothing but digits.
std::optional<std::uint64_t> number_after(std::string_view prefix, std::string_view setting) {
  if (!setting.starts_with(prefix)) return std::nullopt;
  std::uint64_t number = 0;
  const char* const end = setting.data() + setting.size();
  const auto [rest, failure] = std::from_chars(setting.data() + prefix.size(), end, number);
  return failure == std::errc{} && rest == end ? std::optional{number} : std::nullopt;
}

/// The rest of `setting`, if that is `prefix` and more.
std::optional<std::string> text_after(std::string_view prefix, const std::string& setting) {
  if (!setting.starts_with(prefix) || setting == prefix) return std::nullopt;
  return setting.substr(prefix.size());
}

settings parse_settings(const char* variable) {
  settings parsed;
  std::istringstream list{variable != nullptr ? variable : ""};
  for (std::string setting; std::getline(list, setting, ',');) {
    if (setting == "width=32" || setting == "width=64") {
      parsed.width = setting == "width=64" ? 64 : 32;
    } else if (const auto seed = number_after("seed=", setting)) {
      parsed.seed = seed;
    } else if (const auto rules = text_after("suppress=", setting)) {
      parsed.suppression_files.push_back(*rules);
    } else if (const auto log = text_after("sarif=", setting)) {
      parsed.sarif_file = *log;
    } else if (setting == "keep_going") {
      parsed.keep_going = true;
    } else if (!setting.empty()) {  // as "$HEDDLE_CHECK,keep_going" may leave one
      throw error{errc::invalid_argument,
                  concat("HEDDLE_CHECK: \"", setting, "\" is not width=32, width=64, seed=<number>, suppress=<file>, ",
                         "sarif=<file> or keep_going; separate settings with a comma")};
    }
  }
  return parsed;
}

}  // namespace

const settings& settings::get() {
  static const auto* const parsed = new settings{parse_settings(std::getenv("HEDDLE_CHECK"))};  // needed at exit
  return *parsed;
}

}  // namespace heddle::detail::check
