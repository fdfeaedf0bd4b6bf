// Reports that the user knows of, one rule a line: a kind of report, then a pattern. docs/checking.md has the format.
#pragma once

#include "backend/check/report.hpp"

namespace heddle::detail::check {

class suppressions {
public:
  /// Adds a file's rules. Throws errc::invalid_argument, with the file and the line, if it cannot.
  void read(const std::string& path);

  /// Whether any rule matches. Each that does counts as used.
  bool cover(const located_finding& found);
  /// "known.txt:3: data-race blur"
  std::vector<std::string> unused() const;

  /// The narrowest rule for a finding.
  static std::string line_for(const located_finding& found);

private:
  struct entry {
    const rule* kind;                   ///< null for all
    std::vector<std::string> patterns;  ///< one, or one for each of two accesses
    std::string source;
    bool is_used = false;

    bool covers(const located_finding& found) const;
  };

  static entry parse(std::string_view line, const std::string& place);

  std::vector<entry> entries_;
};

}  // namespace heddle::detail::check
