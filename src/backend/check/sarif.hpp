// Reports as SARIF 2.1.0, which code review tools read.
#pragma once

#include "backend/check/report.hpp"

namespace heddle::detail::check {

/// The file is whole after each report, so it outlasts a program that crashes.
class sarif_file {
public:
  /// `%p` in the path stands for the process's id. Throws errc::invalid_argument if it cannot write there.
  explicit sarif_file(std::string path);

  void add(const located_finding& found);

private:
  /// What went wrong; empty if nothing.
  std::string write() const;

  std::string path_;
  std::vector<std::string> results_;
};

}  // namespace heddle::detail::check
