// What -Rpass=heddle and -Rpass-missed=heddle print. Each remark points at the user's line, and comes once for a
// kernel.
#pragma once

#include <set>

#include "ir.hpp"

namespace heddle::pass {

/// The first line of the user's that `f` runs.
DebugLoc first_line_of(const Function& f);

class remarks {
public:
  remarks(Function& item, DebugLoc kernel_line) : item_{item}, kernel_line_{std::move(kernel_line)} {}

  void widened(unsigned regions, unsigned of_regions);
  void left_in_plain_loop(const obstacle& why);
  void left_on_fibers(const obstacle& why);

private:
  template <class Remark>
  void say(StringRef name, const std::string& text, const DebugLoc& where);

  Function& item_;
  DebugLoc kernel_line_;
  std::set<std::pair<std::string, unsigned>> said_;
};

}  // namespace heddle::pass
